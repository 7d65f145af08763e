"""A bot that runs in the arena's process."""

from arena.games.graphwar.board import Board


class Player:
    """The base class of Graphwar players. Subclass it, and pass an instance wherever a BOT is taken."""

    def start(self, seed: int) -> None:
        """A match begins. `seed` is for the bot's own use."""

    def choose(self, board: Board) -> str:
        """The reply, such as `0.3x; jump 4 20`."""
        raise NotImplementedError

    def serve(self) -> None:
        """Be a bot over stdin and stdout."""
        from arena.games.serving import serve_stdio

        serve_stdio(self, "graphwar")
