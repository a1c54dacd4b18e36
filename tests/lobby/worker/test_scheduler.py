import asyncio

import pytest

from games.net.tasks import now_ms
from lobby.worker.scheduler import MAX_STALE_TIMES, ROOMS_A_TURN, TAKE_TURNS_FOR_MS, Scheduler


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


@pytest.mark.parametrize("is_late", [False, True])
async def test_rooms_that_are_due_together_take_turns_unless_they_are_late(monkeypatch, is_late):
    monkeypatch.setattr("lobby.worker.scheduler.now_ms", lambda: is_late * TAKE_TURNS_FOR_MS)
    rooms, events = [f"room{number}" for number in range(3 * ROOMS_A_TURN)], asyncio.Queue()

    def wake(room):
        events.put_nowait(room)
        if room == rooms[0]:
            asyncio.get_running_loop().call_soon(events.put_nowait, "its frame is sent")

    scheduler = Scheduler(wake, in_turns=True)
    for room in rooms:
        scheduler.plan(room, 0)
    rooms_first = len(rooms) if is_late else ROOMS_A_TURN
    expected = [*rooms[:rooms_first], "its frame is sent", *rooms[rooms_first:]]
    assert [await events.get() for _ in expected] == expected
