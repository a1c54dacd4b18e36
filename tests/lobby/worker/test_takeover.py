import asyncio
import json
import threading
from contextlib import contextmanager

import pytest
from asgiref.sync import sync_to_async
from django.db import OperationalError

from games.builtin.reversi.rules import Reversi
from games.core.protocol import encode
from games.core.room.table import Table
from games.net import tasks
from lobby.models import Match, Room
from lobby.rooms.creating import create_room
from lobby.worker import leases, loading, store, worker
from tests.lobby.worker.rig import Socket, claim
from tests.site import PATIENCE, eventually


async def test_rooms_that_people_wait_for_are_taken_over_before_empty_ones(rig, monkeypatch):
    await rig.stop_worker(rig.workers[0])
    for _ in range(20):
        await sync_to_async(create_room)(None, "snake", {}, private=False)
    claiming, may_claim, claim, claimed = threading.Event(), threading.Event(), leases.claim, []

    def slow_claim(worker, codes):
        claimed.extend(codes)
        claiming.set()
        may_claim.wait()
        return claim(worker, codes)

    monkeypatch.setattr(worker, "CLAIM_AT_A_TIME", 2)
    monkeypatch.setattr(leases, "claim", slow_claim)
    await rig.add_worker()
    try:
        await asyncio.to_thread(claiming.wait)
        room = await Room.objects.exclude(code__in=claimed).alast()
        visitor = Socket(rig.relay, room.code, None)
        for _ in range(2):  # the worker has now heard of the visitor
            await rig.relay.hear_a_worker()
    finally:
        may_claim.set()
    await visitor.until("room")
    assert claimed[2] == room.code


async def stopped_matches(rig, number):
    """Each room, with its players, who have been sent nothing since."""
    matches = [await rig.start_match("reversi") for _ in range(number)]
    await rig.stop_worker(rig.workers[0])
    for _, players in matches:
        for player in players:
            player.received.clear()
    return matches


@sync_to_async
def load_in_as_many_queries_as_one(codes, assert_num_queries):
    leases.renew("next")
    claimed = [claim("next", code) for code in codes]
    with assert_num_queries(99, exact=False) as for_one:
        loading.load(claimed[:1])
    with assert_num_queries(len(for_one)):
        return loading.load(claimed)


async def test_matches_are_read_back_in_as_many_queries_as_one(rig, django_assert_num_queries):
    codes = [room.code for room, _ in await stopped_matches(rig, 3)]
    rooms = await load_in_as_many_queries_as_one(codes, django_assert_num_queries)
    stored = {code: pk async for code, pk in Match.objects.values_list("room__code", "pk")}
    assert {room.lease.code: room.saved.live.setup.id for room in rooms} == stored


async def test_last_results_are_read_back_in_as_many_queries_as_one(rig, django_assert_num_queries):
    matches = [await rig.start_match("reversi") for _ in range(3)]
    for _, (black, white) in matches:
        black.send("resign")
        await white.until("result")
    _, (black, white) = matches[0]
    first = white.last("result")["match"]
    black.send("ready")
    white.send("ready")
    await white.until("frame", lambda frame: frame["match"] != first)
    white.send("resign")
    await white.until("result", lambda result: result["match"] != first)
    await rig.stop_worker(rig.workers[0])

    codes = [room.code for room, _ in matches]
    rooms = await load_in_as_many_queries_as_one(codes, django_assert_num_queries)
    shown = [white.last("result") for _, (_, white) in matches]
    assert [json.loads(encode(room.saved.last_result)) for room in rooms] == shown


async def test_matches_that_were_being_rebuilt_when_a_worker_died_are_tried_one_by_one(
    rig, monkeypatch
):
    matches = await stopped_matches(rig, 3)
    await Match.objects.aupdate(tries=1)
    set_tries, at_each_try = store.set_tries, []

    def watch(tries):
        set_tries(tries)
        if any(tries.values()):
            at_each_try.append(sorted(Match.objects.values_list("tries", flat=True)))

    monkeypatch.setattr(store, "set_tries", watch)
    await rig.add_worker()
    for _, (black, _) in matches:
        await black.until("frame")
    assert at_each_try == [[1, 1, 2], [0, 1, 2], [0, 0, 2]]


async def test_outages_while_a_match_is_rebuilt_do_not_count_against_it(rig, monkeypatch):
    ((_, (black, _)),) = await stopped_matches(rig, 1)
    set_tries, outages = store.set_tries, [OperationalError("closed")] * 4

    def store_and_fail(tries):
        set_tries(tries)
        if any(tries.values()) and outages:
            raise outages.pop()

    monkeypatch.setattr(store, "set_tries", store_and_fail)
    monkeypatch.setattr(worker, "POLL_EVERY_SECONDS", 0.3)
    monkeypatch.setattr(tasks, "PAUSE_AFTER_FAILURE", 0)
    await rig.add_worker()
    assert (await black.until("room"))["phase"] == "playing"


@contextmanager
def slow_rebuilds(monkeypatch):
    """Gives something to await until one has begun. They end with the block."""
    begun, may_end, restore = threading.Event(), threading.Event(), Table.__init__

    def slow_restore(table, rules, saved, *rest, **named):
        begun.set()
        may_end.wait()
        restore(table, rules, saved, *rest, **named)

    monkeypatch.setattr(Table, "__init__", slow_restore)
    try:
        yield asyncio.to_thread(begun.wait, PATIENCE)
    finally:
        may_end.set()


async def test_a_clean_stop_while_a_match_is_rebuilt_does_not_count_against_it(rig, monkeypatch):
    await stopped_matches(rig, 1)
    with slow_rebuilds(monkeypatch) as rebuilding:
        await rig.add_worker()
        await rebuilding
        assert (await Match.objects.aget()).tries == 1
        await rig.stop_worker(rig.workers[0])
    assert (await Match.objects.aget()).tries == 0


async def test_a_table_that_was_rebuilt_across_a_pause_is_never_run(rig, monkeypatch):
    ((_, (black, _)),) = await stopped_matches(rig, 1)
    with slow_rebuilds(monkeypatch) as rebuilding:
        paused = await rig.add_worker()
        await rebuilding
        epoch = (await Room.objects.aget()).epoch
        paused.drop_all_rooms("its leases ran out")
    await black.until("frame")
    assert (await Room.objects.aget()).epoch > epoch


async def test_a_room_that_no_table_can_be_made_for_is_closed(rig, monkeypatch):
    ((_, (black, _)),) = await stopped_matches(rig, 1)
    monkeypatch.setattr(Reversi, "capacity", lambda options: 1 / 0)
    await rig.add_worker()
    assert (await black.until("closed"))["code"] == 4004
    match = await Match.objects.aget()
    assert (match.reason, match.detail) == ("aborted", "The room could not be rebuilt.")
    assert await match.results.acount() == 2


@pytest.mark.parametrize(("tries", "told"), [(2, "frame"), (3, "result")])
async def test_a_match_has_three_tries(rig, tries, told):
    ((_, (black, _)),) = await stopped_matches(rig, 1)
    await Match.objects.aupdate(tries=tries)
    await rig.add_worker()
    await black.until(told)
    assert (await Match.objects.aget()).reason == ("aborted" if told == "result" else "")


async def test_a_room_that_cannot_be_rebuilt_holds_up_no_other(rig, monkeypatch, caplog):
    (broken, _), *others = await stopped_matches(rig, 3)
    match, restore = await Match.objects.aget(room=broken), Table.__init__

    def restore_all_but_one(table, rules, saved, *rest, **named):
        if saved.live.setup.id == match.id:
            raise MemoryError
        restore(table, rules, saved, *rest, **named)

    monkeypatch.setattr(Table, "__init__", restore_all_but_one)
    await rig.add_worker()
    for _, (black, _) in others:
        await black.until("frame")
    await asyncio.to_thread(eventually, lambda: "could not be rebuilt" in caplog.text)
