"""What can be wrong with a bot, and how to put it right."""

from enum import Enum


class Defect(Enum):
    """Each value is a headline and a fix."""

    UNFLUSHED = (
        "Its output is never flushed",
        "Flush stdout after every line: print(..., flush=True), std::endl or System.out.flush(). "
        "Read the input line by line, not all at once.",
    )
    NO_NEWLINE = ("A line has no newline", "End every line with \\n, and flush.")
    DEBUG_TEXT = (
        "It writes debug text to stdout",
        "Stdout carries only the name and one reply a turn. Write anything else to stderr or a file.",
    )
    NO_NAME = (
        "It sends no name",
        "Read the config line and the setup, and no further; then print one line with the name, and flush.",
    )
    NO_REPLY = (
        "It sends no reply",
        "Print one line for every frame, even with nothing to do, and flush. Read no further than the frame.",
    )
    FRAME_NOT_READ = (
        "It does not read the whole frame",
        "Read every line of the setup and of each frame, also those that it does not use, before it replies.",
    )
    READS_AHEAD = (
        "It reads past the end of the frame",
        'Reply as soon as the last line is in. In C, scanf("%d\\n") waits for the next word: write "%d".',
    )
    EXTRA_LINES = (
        "It sends too many reply lines",
        "Send exactly one line a turn, with all of the turn's commands on it.",
    )
    SLOW_START = (
        "It starts too slowly",
        "Build it beforehand and shorten its warm-up, or play with a longer --init-timeout.",
    )
    SLOW_TURN = (
        "It replies too slowly",
        "Watch the clock in its search, or play with a longer --turn-timeout.",
    )
    NO_EXIT = (
        "It does not exit at end of file",
        "Exit when a read of stdin returns nothing. Otherwise it is killed, and its files may be cut short.",
    )
    UNREPEATABLE = (
        "It makes different moves on the same input",
        "Seed its random numbers from the config line, and do not depend on the time or on hash order. "
        "Otherwise `arena debug` cannot reproduce a match.",
    )
    UNREADABLE = (
        "A reply is unreadable",
        "Hold it against the game's page in spec/. Debug text goes to stderr.",
    )
    ILLEGAL = ("A move is against the rules", "Check each move against the frame before sending it.")
    CRASH = ("It crashes", "Its stderr is above, if it wrote any. `arena run --trace` shows what it is sent.")
    MEMORY = ("It uses too much memory", "Use less, or play with a larger --memory.")


class Diagnosis(Exception):
    """A defect, with what was seen."""

    def __init__(self, defect: Defect, evidence: str) -> None:
        self.defect = defect
        self.evidence = evidence
