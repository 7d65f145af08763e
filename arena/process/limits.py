"""What a bot's processes may use."""

from msgspec import Struct


class Limits(Struct, frozen=True):
    """`memory_mb` bounds a bot's whole tree, resident. `cpus`, if any, are the cores that it may run on.

    `runtimes` are further folders that a bot in the sandbox may read.
    """

    memory_mb: int | None = 4096
    sandbox: bool = False
    runtimes: tuple[str, ...] = ()
    cpus: tuple[int, ...] = ()
