import gc
import tracemalloc


def growth(work, times):
    """The bytes that a call leaves allocated, once as many calls have warmed it up."""
    levels = []
    tracemalloc.start()
    try:
        for _ in range(2):
            for _ in range(times):
                work()
            gc.collect()
            levels.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    return (levels[1] - levels[0]) / times
