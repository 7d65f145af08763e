"""`python -m bench.starts FOLDER confined|free COUNT` prints the ms of each start, in a fresh process.

`cat` stands for the bot, and a start lasts until its first answer.
"""

import sys
import time

from arena.process.exchange import ask
from arena.process.launch import Launch
from arena.process.launcher import Launcher
from arena.process.limits import Limits


def main(folder: str, how: str, count: str) -> None:
    launch = Launch(("/bin/cat",), folder, {}, folder, how == "confined")
    with Launcher(Limits()) as launcher:
        for _ in range(int(count)):
            started = time.perf_counter()
            child = launcher.start(launch, lambda _: None)
            line = ask(child, b"name\n", 60).line
            print((time.perf_counter() - started) * 1000)
            launcher.stop([child])
            assert line == b"name", line


if __name__ == "__main__":
    main(*sys.argv[1:])
