import asyncio
from contextlib import suppress

from games.net.tasks import keep_running


async def test_a_job_that_swallows_its_cancellation_still_stops():
    runs, started = [], asyncio.Event()

    async def job():
        runs.append(started.set())
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(60 if len(runs) == 1 else 0)
        if len(runs) > 1:
            raise asyncio.CancelledError

    task = keep_running(job)
    await started.wait()
    task.cancel()
    await asyncio.wait([task])
    assert len(runs) == 1
