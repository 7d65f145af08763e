import gc
import tracemalloc
from itertools import pairwise


def growth(work, times):
    """The bytes that a call leaves allocated, once as many calls have warmed it up.

    A leak shows in every round. A table that grows once, or another thread's work, does not.
    """
    levels = []
    tracemalloc.start()
    try:
        for _ in range(4):
            for _ in range(times):
                work()
            gc.collect()
            levels.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    return min(after - before for before, after in pairwise(levels)) / times
