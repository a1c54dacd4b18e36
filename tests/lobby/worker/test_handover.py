"""A stopping worker plays on while the others take its rooms."""

import asyncio
import threading

import pytest
from asgiref.sync import sync_to_async

from games.core.room import state
from lobby.models import Room, Worker
from lobby.rooms.creating import create_room
from lobby.worker import handover, leases, loading, room_runner, store
from tests.lobby.worker.rig import Socket
from tests.site import PATIENCE


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(state, "COUNTDOWN_MS", 50)
    monkeypatch.setattr(handover, "WAIT_FOR_CLAIM_MS", PATIENCE * 1000)


@pytest.fixture
def releases(monkeypatch):
    """How many rooms the worker kept at each release of a batch."""
    kept, release = [], leases.release_all_but

    def note(worker, codes):
        kept.append(len(codes))
        release(worker, codes)

    monkeypatch.setattr(leases, "release_all_but", note)
    return kept


async def arena_players(rig, rooms):
    players = [(await rig.start_match("arena"))[1][0] for _ in range(rooms)]
    await all_play_on(players)
    return players


async def all_play_on(players, ticks=6):
    for player in players:
        tick = player.last("frame")["tick"]
        await player.until("frame", lambda frame, tick=tick: frame["tick"] > tick + ticks)


async def second_worker(rig):
    worker = await rig.add_worker()
    async with asyncio.timeout(PATIENCE):
        while not await Worker.objects.filter(name=worker.name).aexists():
            await rig.relay.hear_a_worker()
    return worker


async def test_matches_play_on_until_the_next_worker_is_ready_for_them(rig, monkeypatch, releases):
    monkeypatch.setattr(handover, "TICKS_AT_A_TIME", 1)
    players, old = await arena_players(rig, 5), rig.workers[0]
    new, may_load, load = await second_worker(rig), threading.Event(), loading.load
    monkeypatch.setattr(loading, "load", lambda rooms: may_load.wait() and load(rooms))
    stopping = asyncio.create_task(rig.stop_worker(old))
    try:
        async with asyncio.timeout(PATIENCE):
            while len(releases) < 2:
                await all_play_on(players[:1])
        await all_play_on(players[:3])  # The oldest go last.
        assert releases == [4, 3]  # One is being rebuilt, and one is next.
    finally:
        may_load.set()
        await stopping
    await all_play_on(players)
    assert releases == [4, 3, 2, 1, 0]
    assert await Room.objects.filter(worker=new.name).acount() == 5
    for player in players:
        ticks = [each["tick"] for each in player.received if each["type"] == "frame"]
        assert ticks == sorted(ticks)


async def test_a_real_time_match_moves_before_idle_rooms_and_without_them(rig, releases):
    for _ in range(3):
        idle = await sync_to_async(create_room)(None, "reversi", {}, private=False)
        await Socket(rig.relay, idle.code, None).until("room")
    await arena_players(rig, 1)
    await second_worker(rig)
    await rig.stop_worker(rig.workers[0])
    assert releases == [3, 0]


async def test_a_paused_batch_does_not_wait_for_the_records_of_other_rooms(rig, monkeypatch):
    monkeypatch.setattr(handover, "ROOMS_AT_A_TIME", 1)
    players = await arena_players(rig, 2)
    await second_worker(rig)
    monkeypatch.setattr("lobby.worker.worker.BACKGROUND_DELAY_MS", PATIENCE * 1000)
    monkeypatch.setattr(room_runner, "BACKGROUND_LIMIT_MS", PATIENCE * 1000)
    await all_play_on(players[:1], ticks=75)  # Each match now has a page that is not stored.
    commits, commit = [], store.commit
    monkeypatch.setattr(store, "commit", lambda work: commits.append(work) or commit(work))
    await rig.stop_worker(rig.workers[0])
    assert len(commits[0]) == 1
    await all_play_on(players)
    for player in players:
        ticks = [each["tick"] for each in player.received if each["type"] == "frame"]
        assert ticks == sorted(ticks)


async def test_a_move_that_is_sent_during_a_handover_is_played_once(rig, monkeypatch):
    monkeypatch.setattr(handover, "ROOMS_AT_A_TIME", 1)
    matches = [await rig.start_match("reversi") for _ in range(3)]
    await second_worker(rig)
    stopping = asyncio.create_task(rig.stop_worker(rig.workers[0]))
    for turn, action in enumerate(["d3", "c3", "c4"]):
        for _, players in matches:
            players[turn % 2].send("act", action=action, turn=turn)
            await players[1 - turn % 2].until("frame", lambda f, turn=turn: f["turn"] == turn + 1)
    await stopping
    assert not any(player.last("error") for _, players in matches for player in players)


@pytest.mark.parametrize("others", ["none", "stopping", "too slow"])
async def test_rooms_are_released_together_if_waiting_is_no_use(rig, monkeypatch, releases, others):
    await rig.start_match("reversi")
    if others != "none":
        await sync_to_async(leases.renew)("other")
    if others == "stopping":
        await sync_to_async(leases.mark_stopping)("other")
    if others == "too slow":
        monkeypatch.setattr(handover, "LIMIT_MS", 0)
    await rig.stop_worker(rig.workers[0])
    assert releases == []
    assert (await Room.objects.aget()).worker_id is None


async def test_a_batch_that_nobody_takes_does_not_keep_the_worker(rig, monkeypatch, releases):
    monkeypatch.setattr(handover, "ROOMS_AT_A_TIME", 1)
    monkeypatch.setattr(handover, "WAIT_FOR_CLAIM_MS", 20)
    for _ in range(2):
        await rig.start_match("reversi")
    await sync_to_async(leases.renew)("one that lacks the game")
    await rig.stop_worker(rig.workers[0])
    assert releases == [1, 0]
