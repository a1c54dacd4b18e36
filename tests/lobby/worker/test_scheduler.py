import asyncio

from games.net.tasks import now_ms
from lobby.worker.scheduler import MAX_STALE_TIMES, Scheduler


async def test_rooms_wake_once_in_order_and_never_early():
    woken = asyncio.Queue()
    scheduler = Scheduler(lambda room: woken.put_nowait((room, now_ms())))
    start = now_ms()
    for room, delay in [("moved up", 25), ("last", 30), ("middle", 20), ("moved up", 10)]:
        scheduler.plan(room, start + delay)
    scheduler.plan("never", None)
    for room, delay in [("moved up", 10), ("middle", 20), ("last", 30)]:
        name, now = await woken.get()
        assert name == room
        assert now >= start + delay


async def test_plans_that_were_replaced_do_not_pile_up():
    woken = asyncio.Queue()
    scheduler = Scheduler(woken.put_nowait)
    later = now_ms() + 3_600_000
    for earlier in range(5 * MAX_STALE_TIMES):
        scheduler.plan("room", later - earlier)
    assert len(scheduler._times) == len(scheduler._rooms_at) < 2 * MAX_STALE_TIMES
    scheduler.plan("room", now_ms())
    assert await woken.get() == "room"
    scheduler.clear()
