"""Sets a long-running process's allocator and collector for many small objects that live long."""

import ctypes
import gc
import platform

M_ARENA_MAX = -8  # from glibc's malloc.h


def share_one_heap() -> None:
    """Stops glibc from giving each thread a heap whose free memory no other thread can use.

    Separate heaps let threads allocate in parallel, which Python's threads seldom do.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def tune_garbage_collector() -> None:
    """Keeps collections short, because each one pauses every match."""
    gc.collect()
    gc.freeze()  # What is loaded by now lives for ever, so no collection needs to visit it.
    gc.set_threshold(10_000, 1, 40)  # Only a rare full collection visits over 30,000 objects.
