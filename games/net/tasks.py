"""Time and background tasks for what runs on the event loop."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context
from functools import cache
from typing import TypeVar

from games.core.contract import GAME_FAULTS

logger = logging.getLogger(__name__)

T = TypeVar("T")

PAUSE_AFTER_FAILURE = 0.5


def now_ms() -> int:
    return time.monotonic_ns() // 1_000_000


def keep_running(job: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
    """Do a job again and again until cancelled. One failure must not stop every room."""

    async def repeat() -> None:
        while not task.cancelling():  # Redis's client can swallow the CancelledError itself.
            try:
                await job()
            except GAME_FAULTS:
                logger.exception("%s failed", job.__qualname__)
                await asyncio.sleep(PAUSE_AFTER_FAILURE)

    # With the caller's context, the task would keep alive the request that happened to start it.
    task = asyncio.create_task(repeat(), name=job.__qualname__, context=Context())
    return task


def per_loop(make: Callable[[], T]) -> Callable[[], T]:
    """Return a function that gives the running loop's one instance, and makes it on first use."""
    instance_on = cache(lambda loop: make())
    return lambda: instance_on(asyncio.get_running_loop())


async def wait_and_clear(event: asyncio.Event, seconds: float | None) -> bool:
    """Wait for the event and clear it. Return False if the seconds passed first."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    was_set = event.is_set()
    event.clear()
    return was_set


async def cancel_all_tasks() -> None:
    """Cancel again until they have gone, as a task inside a timeout may miss a cancellation."""
    while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=0.1)
