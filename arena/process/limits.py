"""What a bot's processes may use."""

from msgspec import Struct


class Limits(Struct, frozen=True):
    """`memory_mb` bounds a bot's whole tree, resident. `cpus`, if any, are the cores that it may run on.

    The rest hold in the sandbox: `runtimes` are further folders that it may read, `scratch_mb` is what it may
    write, and `processes` counts its threads too.
    """

    memory_mb: int | None = 4096
    sandbox: bool = False
    runtimes: tuple[str, ...] = ()
    cpus: tuple[int, ...] = ()
    scratch_mb: int = 64
    processes: int = 256
