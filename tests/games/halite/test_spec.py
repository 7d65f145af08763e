import re
import shlex
from pathlib import Path

SPEC = (Path(__file__).parents[3] / "spec/halite.md").read_text()


def test_the_example_transcript_is_a_real_match(cli, tmp_path):
    lines = SPEC.partition("## Example")[2].splitlines()
    sent, replies = ([line[3:] for line in lines if line.startswith(mark)] for mark in ("<< ", ">> "))
    (tmp_path / "replies").write_text("".join(f"{reply}\n" for reply in replies))
    arguments = shlex.split(re.search(r"`arena (run BOT .*?)`", SPEC)[1])
    arguments[1] = "cat replies; cat > received; true"
    done = cli(*arguments, "--no-timeout", "--json")
    assert [line.rstrip() for line in (tmp_path / "received").read_text().splitlines()] == sent
    assert f'"score":{re.search(r"ends with ([0-9]+)", SPEC)[1]},"fault":null' in done.stdout
