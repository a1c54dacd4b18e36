import asyncio
import threading
from concurrent import futures

import pytest
from django.db import OperationalError, connection

from lobby.models import Room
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


async def test_callers_that_wait_behind_an_overdue_query_do_not_stand_aside_too(monkeypatch):
    let_through, waited_for = threading.Event(), []

    def stand_aside(jobs, seconds):
        waited_for.extend(jobs)
        if len(waited_for) == 5:
            let_through.set()

    monkeypatch.setattr(database, "wait", stand_aside)
    monkeypatch.setattr(database, "OVERDUE", 0.001)
    thread = database.Database(on_outage=None)
    await asyncio.gather(*(thread.run(let_through.wait, 30) for _ in range(3)))
    await thread.close()
    assert len(set(waited_for[:5])) == 1


async def test_an_outage_is_told_before_the_query_has_cleared_up_after_it(transactional_db):
    told, told_in_time = threading.Event(), []

    def refuse(*statement):
        raise OperationalError("server closed the connection unexpectedly")

    def query():
        try:
            with connection.execute_wrapper(refuse):
                Room.objects.count()
        finally:
            told_in_time.append(told.wait(30))

    thread = database.Database(told.set)
    with pytest.raises(OperationalError):
        await thread.run(query)
    await thread.close()
    assert told_in_time == [True]
