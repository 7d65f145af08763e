"""The frames of every small game, as in spec/small.md: what a seat sees, and the moves that it may make."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would double a bot's start-up time
if TYPE_CHECKING:
    from collections.abc import Sequence

WIRE = "small"


class View:
    """What a seat knows when it is asked to move.

    `board` is the text that everyone sees, and `private` what only this seat does. `played` has the seat and
    the move of all that was played since it was last asked, unless the game hides something. `moves` are the
    legal moves. A game that can be learned adds its `observation`, and in `actions` each legal move's number.
    """

    def __init__(
        self,
        board: str = "",
        private: str = "",
        played: Sequence[tuple[int, str]] = (),
        moves: Sequence[str] = (),
        observation: Sequence[float] = (),
        actions: Sequence[int] = (),
    ) -> None:
        self.board, self.private, self.played, self.moves = board, private, played, moves
        self.actions = actions
        self._observation: Sequence[float] | str = observation

    @property
    def observation(self) -> Sequence[float]:
        if isinstance(self._observation, str):  # it can be most of a frame, and few bots read it
            self._observation = [*map(float, self._observation.split())]
        return self._observation

    def read_frame(self, lines: Sequence[bytes]) -> None:
        moves: list[str] = []
        board, private, played = [], [], []
        self._observation = self.actions = ()
        for line in b"".join(lines).decode().split("\n"):
            key, _, rest = line.partition(" ")
            if key == "move":
                moves.append(rest)
            elif key == "board":
                board.append(rest)
            elif key == "private":
                private.append(rest)
            elif key == "played":
                seat, _, move = rest.partition(" ")
                played.append((int(seat), move))
            elif key == "observation":
                self._observation = rest
            elif key == "actions":
                self.actions = [*map(int, rest.split())]
        self.board, self.private, self.played, self.moves = (
            "\n".join(board),
            "\n".join(private),
            played,
            moves,
        )


def frame(
    board: str,
    private: str,
    played: Sequence[tuple[int, str]],
    moves: Sequence[str],
    observation: str = "",
    actions: Sequence[int] = (),
) -> bytes:
    """A whole block. `observation` is its numbers with spaces between."""
    text = "board " + board.replace("\n", "\nboard ") + "\n" if board else ""
    if private:
        text += "private " + private.replace("\n", "\nprivate ") + "\n"
    for seat, move in played:
        text += f"played {seat} {move}\n"
    text += "move " + "\nmove ".join(moves) + "\n"
    if observation:
        text += f"observation {observation}\nactions {' '.join(map(str, actions))}\n"
    data = text.encode()
    return b"%d\n%b" % (data.count(b"\n"), data)
