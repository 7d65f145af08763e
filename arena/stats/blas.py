"""Keeping NumPy's linear algebra to one thread."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """Our matrices are small, and BLAS's threads would spin on the cores that bots are using."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit
