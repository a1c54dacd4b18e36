import threading
from concurrent import futures

from lobby.worker import database


async def test_the_loop_stands_aside_only_for_a_query_that_is_overdue(monkeypatch):
    let_through = threading.Event()

    def stand_aside(jobs, seconds):
        let_through.set()
        futures.wait(jobs, seconds)

    monkeypatch.setattr(database, "wait", stand_aside)
    thread = database.Database(on_outage=None)
    monkeypatch.setattr(database, "OVERDUE", 60)
    assert await thread.run(let_through.is_set) is False
    assert not let_through.is_set()
    monkeypatch.setattr(database, "OVERDUE", 0.001)
    assert await thread.run(let_through.wait, 30)
    await thread.close()
