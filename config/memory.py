"""Sets a long-running process's allocator and collector for many small objects that live long."""

import ctypes
import gc
import platform

M_ARENA_MAX = -8  # from glibc's malloc.h


def share_one_heap() -> None:
    """glibc gives each thread its own, and what one frees is no use to the others.

    That is to let them allocate at once, which Python's threads seldom can.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def tune_garbage_collector() -> None:
    """Its passes stop every match. What is loaded by now lives for ever, and needs none."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 1, 40)  # no pass but a full one, which is rare, sees over 30,000
