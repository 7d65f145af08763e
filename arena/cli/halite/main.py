"""The entry point of `halite`."""

import gc

from arena.cli.main import start


def main() -> None:
    # One match makes many objects and almost no cycles; frozen ones are not walked again at exit.
    gc.disable()
    try:
        start("arena.cli.halite.app")
    finally:
        gc.freeze()
