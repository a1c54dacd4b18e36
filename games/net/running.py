"""Time and background tasks for what runs on the event loop."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextvars import Context

logger = logging.getLogger(__name__)

PAUSE_AFTER_FAILURE = 0.5


def now_ms() -> int:
    return time.monotonic_ns() // 1_000_000


def keep_running(job: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
    """Do a job again and again until cancelled. One failure must not stop every room."""

    async def repeat() -> None:
        while True:
            try:
                await job()
            except Exception:
                logger.exception("%s failed", job.__qualname__)
                await asyncio.sleep(PAUSE_AFTER_FAILURE)

    # A context of its own, or it would hold on to the request that happened to start it.
    return asyncio.create_task(repeat(), name=job.__qualname__, context=Context())
