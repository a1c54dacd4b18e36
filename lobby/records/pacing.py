"""Keeps imports to half of a process's time, as a busy thread holds up every live match."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_running: set[object] = set()


def paced(steps: Iterable[T]) -> Iterator[T]:
    """Rest for as long as a step and its caller's work took, or longer beside other imports."""
    _running.add(token := object())
    try:
        began = time.thread_time()
        for step in steps:
            time.sleep((time.thread_time() - began) * (2 * len(_running) - 1))
            began = time.thread_time()
            yield step
    finally:
        _running.discard(token)
