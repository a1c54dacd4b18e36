import asyncio
import json
import threading

import pytest
from asgiref.sync import sync_to_async
from django.db import OperationalError
from psycopg.errors import DiskFull

from games.builtin.reversi.rules import Reversi
from games.core.match import replay
from games.core.room import state
from games.core.room.commands import UnseatUser
from games.core.room.publisher import Publisher
from games.core.room.records import PageWritten, SeatsChanged
from lobby.models import JournalPage, Match, Replay, ReplayChunk, Result, Room, User
from lobby.rooms.creating import create_room
from lobby.worker import leases, loading, store, worker
from tests.lobby.worker.rig import Socket
from tests.site import eventually


def at_turn(turn):
    return lambda frame: frame["turn"] == turn


async def test_nobody_sees_a_turn_until_it_is_committed(rig, monkeypatch):
    _, (black, white) = await rig.start_match("reversi")
    committing, may_commit, commit = threading.Event(), threading.Event(), store.commit

    def slow_commit(work):
        committing.set()
        may_commit.wait()
        return commit(work)

    monkeypatch.setattr(store, "commit", slow_commit)
    black.send("act", action="d3", turn=0)
    try:
        await asyncio.to_thread(committing.wait)
        latecomer = Socket(rig.relay, black.room, None)
        for _ in range(2):  # all that the worker was going to send has now arrived
            await rig.relay.hear_a_worker()
        assert [each.last("frame")["turn"] for each in (black, white)] == [0, 0]
        assert latecomer.received == []
    finally:
        may_commit.set()
    await white.until("frame", at_turn(1))
    await latecomer.until("frame", at_turn(1))


async def test_a_move_whose_commit_failed_is_played_once_the_database_is_back(rig, monkeypatch):
    _, (black, white) = await rig.start_match("reversi")
    commit = store.commit

    def fail_once(work):
        monkeypatch.setattr(store, "commit", commit)
        raise OperationalError("disk I/O error")

    monkeypatch.setattr(store, "commit", fail_once)
    black.send("act", action="d3", turn=0)
    await white.until("frame", at_turn(1))
    pages = b"".join([bytes(page.entries) async for page in JournalPage.objects.all()])
    assert pages.count(b'"d3"') == 1


async def test_a_worker_that_lost_its_lease_can_neither_write_nor_publish(rig):
    room, (black, white) = await rig.start_match("reversi")
    await sync_to_async(leases.renew)("rival")
    await Room.objects.filter(pk=room.pk).aupdate(worker="rival", epoch=7)
    pages = await JournalPage.objects.acount()
    black.send("act", action="d3", turn=0)
    await rig.start_match("reversi")  # which is committed no sooner than that move would be
    assert white.last("frame")["turn"] == 0
    assert await JournalPage.objects.filter(match__room=room).acount() == pages


async def test_another_worker_takes_over_under_open_sockets(rig):
    _, (black, white) = await rig.start_match("reversi")
    await rig.add_worker()
    await rig.stop_worker(rig.workers[0])
    black.send("act", action="d3", turn=0)
    assert (await white.until("frame", at_turn(1)))["legal"] == ["c3", "e3", "c5"]


async def test_the_first_query_that_fails_pauses_the_rooms(rig, monkeypatch):
    _, (black, _) = await rig.start_match("reversi")
    commands_for = loading.commands_for

    def fail_once(worker):
        monkeypatch.setattr(loading, "commands_for", commands_for)
        raise OperationalError("server closed the connection unexpectedly")

    black.received.clear()
    monkeypatch.setattr(loading, "commands_for", fail_once)
    await black.until("frame")  # from the table that was rebuilt


def lose_the_next_commits_answer(monkeypatch):
    commit = store.commit

    def store_and_fail(work):
        if any(isinstance(each, SeatsChanged) for records in work.values() for each in records):
            monkeypatch.setattr(store, "commit", commit)
            commit(work)
            raise OperationalError("server closed the connection unexpectedly")
        return commit(work)

    monkeypatch.setattr(store, "commit", store_and_fail)


async def seated_in_a_new_room(rig, *names):
    users = [await User.objects.acreate(username=name) for name in names]
    room = await sync_to_async(create_room)(users[0], "arena", {}, private=False)
    sockets = [Socket(rig.relay, room.code, user) for user in users]
    for socket in sockets:
        socket.send("sit")
    await sockets[0].until("room", lambda state: len(state["seats"]) == len(names))
    return sockets


async def test_a_request_whose_commit_went_unanswered_is_carried_out_once(rig, monkeypatch):
    (ada,) = await seated_in_a_new_room(rig, "ada")
    lose_the_next_commits_answer(monkeypatch)
    ada.send("add_bot")
    await ada.until("room", lambda state: len(state["seats"]) > 1)
    ada.send("chat", text="last")
    await ada.until("chat")
    assert [seat["bot"] for seat in ada.last("room")["seats"]] == [False, True]


async def test_a_worker_that_lost_its_connection_twice_takes_rooms_at_once(rig, monkeypatch):
    monkeypatch.setattr("lobby.worker.worker.REST_MS", 3_600_000)
    (ada,) = await seated_in_a_new_room(rig, "ada")
    for seats in 2, 3:
        lose_the_next_commits_answer(monkeypatch)
        ada.send("add_bot", level="easy")
        await ada.until("room", lambda state, seats=seats: len(state["seats"]) == seats)


async def test_a_removal_whose_commit_went_unanswered_still_closes_the_socket(rig, monkeypatch):
    ada, bo = await seated_in_a_new_room(rig, "ada", "bo")
    lose_the_next_commits_answer(monkeypatch)
    ada.send("remove", name="bo")
    assert (await bo.until("closed"))["code"] == 4003


async def test_players_are_told_when_the_database_grants_leases_but_refuses_pages(rig, monkeypatch):
    _, (black, white) = await rig.start_match("reversi")
    commit = store.commit

    def refuse_pages(work):
        if any(isinstance(each, PageWritten) for records in work.values() for each in records):
            raise OperationalError("could not extend file") from DiskFull()
        return commit(work)

    monkeypatch.setattr(store, "commit", refuse_pages)
    black.send("act", action="d3", turn=0)
    await white.until("outage")
    monkeypatch.setattr(store, "commit", commit)
    await white.until("frame", at_turn(1))


async def test_a_worker_that_hears_no_web_process_pauses_its_rooms_until_it_does(rig, caplog):
    _, (ada, _) = await rig.start_match("snake")
    rig.layer.loss = 1
    await ada.until("outage")
    await asyncio.to_thread(eventually, lambda: "hears no web process" in caplog.text)
    rig.layer.loss = 0
    await ada.until("room", lambda state: state["phase"] == "countdown")


async def test_a_fault_in_the_rules_aborts_that_match_alone(rig, monkeypatch, caplog):
    _, (black, _) = await rig.start_match("reversi")
    _, (first, second) = await rig.start_match("duel")
    monkeypatch.setattr(Reversi, "apply", lambda *arguments: 1 / 0)
    black.send("act", action="d3", turn=0)
    first.send("act", action="auto", turn=0)
    assert (await black.until("result"))["reason"] == "aborted"
    await second.until("frame", at_turn(1))
    assert {m.game: m.reason async for m in Match.objects.all()} == {
        "reversi": "aborted",
        "duel": "",
    }
    assert "ZeroDivisionError" in caplog.text


async def test_a_result_that_cannot_be_stored_costs_only_its_own_match(rig, monkeypatch):
    _, (black, _) = await rig.start_match("reversi")
    _, (first, second) = await rig.start_match("duel")
    bulk_create = Result.objects.bulk_create

    def refuse_ranks(results, **options):
        assert not any(result.rank for result in results)
        return bulk_create(results, **options)

    monkeypatch.setattr(Result.objects, "bulk_create", refuse_ranks)
    black.send("resign")
    first.send("act", action="auto", turn=0)
    await second.until("frame", at_turn(1))
    assert (await black.until("result"))["reason"] == "aborted"


async def test_a_result_is_kept_when_a_player_was_deleted_meanwhile(rig):
    room, (black, white) = await rig.start_match("reversi")
    await User.objects.filter(pk=room.owner_id).adelete()
    black.send("resign")
    await white.until("result")
    stored = [(each.rank, each.user_id is None) async for each in Result.objects.order_by("rank")]
    assert stored == [(1, False), (2, True)]


async def test_a_private_rooms_match_is_private(rig):
    room, players = await rig.start_match("reversi")
    await Room.objects.filter(pk=room.pk).aupdate(private=True)
    players[0].send("resign")
    for player in players:
        player.send("ready")
    await players[0].until("room", lambda state: state["seats"][0]["name"] != room.owner.username)
    assert [match.private async for match in Match.objects.order_by("started_at")] == [False, True]


@pytest.mark.parametrize("change", ["closed", "deleted"])
async def test_sockets_are_told_when_their_room_has_gone(rig, change):
    room, (black, _) = await rig.start_match("reversi")
    rooms = Room.objects.filter(pk=room.pk)
    await (rooms.adelete() if change == "deleted" else rooms.aupdate(closed_at=room.created_at))
    assert (await black.until("closed"))["code"] == 4004
    assert black.last("error")["code"] == "no_such_room"


async def stored_frames():
    rows = [
        *[each async for each in ReplayChunk.objects.order_by("pk")],
        await Replay.objects.aget(),
    ]
    return replay.read_recording(b"".join(row.data for row in rows)).frames


async def test_a_replay_is_made_of_the_chunks_of_two_workers(rig, monkeypatch):
    monkeypatch.setattr(state, "COUNTDOWN_MS", 0)
    monkeypatch.setattr(replay, "MEMBER_BYTES", 1)
    monkeypatch.setattr(replay, "CHUNK_BYTES", 1)
    _, (ada, _) = await rig.start_match("arena")
    await ada.until("frame", lambda frame: frame["tick"] > 6)
    await rig.stop_worker(rig.workers[0])
    assert await ReplayChunk.objects.aexists()
    await rig.add_worker()
    tick = ada.last("frame")["tick"]
    await ada.until("frame", lambda frame: frame["tick"] > tick + 6)
    ada.send("resign")
    await ada.until("result")
    frames = await stored_frames()
    ticks = [json.loads(bytes(frame))["tick"] for frame in frames]
    assert ticks == list(range(0, ada.last("frame")["tick"] + 1, 3))


async def test_a_takeback_that_another_worker_grants_replaces_the_stored_chunks(rig, monkeypatch):
    monkeypatch.setattr(replay, "MEMBER_BYTES", 1)
    monkeypatch.setattr(replay, "CHUNK_BYTES", 1)
    _, (black, white) = await rig.start_match("reversi")
    black.send("act", action="d3", turn=0)
    black.send("offer", kind="takeback")
    await white.until("room", lambda room: room["proposals"]["takeback"]["state"] == "open")
    await rig.stop_worker(rig.workers[0])
    await rig.add_worker()
    white.send("accept", kind="takeback")
    black.send("act", action="c4", turn=2)
    for socket in (black, white):
        socket.send("offer", kind="draw")
    await black.until("result")
    stored = await stored_frames()
    frames = [json.loads(bytes(frame)) for frame in stored]
    line = [(frame["turn"], frame["view"]["transcript"]) for frame in frames]
    assert line == [(0, ""), (1, "c4"), (1, "c4")]
    assert (await Match.objects.aget()).reason == "agreed"


async def test_a_move_does_not_wait_for_the_next_commit_as_a_change_of_seats_does(rig, monkeypatch):
    _, (black, white) = await rig.start_match("reversi")
    (ada,) = await seated_in_a_new_room(rig, "ada")
    monkeypatch.setattr(worker, "COMMIT_SPACING_MS", 10**9)
    black.send("act", action="d3", turn=0)
    await white.until("frame", at_turn(1))
    ada.send("stand")
    for _ in range(3):
        await rig.relay.hear_a_worker()
    assert ada.last("room")["seats"]
    white.send("act", action="c3", turn=1)
    await ada.until("room", lambda state: not state["seats"])


async def test_a_command_that_this_version_does_not_know_is_not_carried_out(rig, caplog):
    room, (black, white) = await rig.start_match("reversi")
    match = black.last("frame")["match"]
    await room.commands.acreate(data={"type": "pause_match", "match": match})
    await room.commands.acreate(data={"type": "abort_match", "match": match, "only_if": "idle"})
    await sync_to_async(room.send)(UnseatUser(room.owner_id))
    assert (await white.until("result"))["reason"] == "resigned"
    assert await room.commands.acount() == 2
    assert caplog.text.count("is unknown to this version") == 2


async def test_a_request_that_makes_the_server_fail_costs_nobody_the_match(rig, monkeypatch):
    _, (black, white) = await rig.start_match("reversi")
    monkeypatch.setattr(Publisher, "publish_chat", lambda *arguments: 1 / 0)
    for text in "abcd":
        white.send("chat", text=text)
    black.send("act", action="d3", turn=0)
    await white.until("frame", at_turn(1))
    assert (await Match.objects.aget()).ended_at is None


async def test_a_result_and_its_board_are_shown_again_by_the_next_worker(rig):
    room, (black, white) = await rig.start_match("reversi")
    black.send("act", action="d3", turn=0)
    black.send("stand")
    result = await white.until("result")
    await rig.stop_worker(rig.workers[0])
    await rig.add_worker()
    assert await Socket(rig.relay, room.code, None).until("result") == result


async def test_a_journal_page_that_is_missing_is_noticed(rig):
    _, (black, white) = await rig.start_match("reversi")
    black.send("act", action="d3", turn=0)
    await white.until("frame", at_turn(1))
    await rig.stop_worker(rig.workers[0])
    await (await JournalPage.objects.alatest("pk")).adelete()
    await rig.add_worker()
    assert (await white.until("result"))["detail_key"] == "journal_damaged"


async def test_a_round_that_nobody_played_leaves_no_match(rig):
    _, players = await rig.start_match("snake")
    for player in players:
        player.send("stand")
    await players[0].until("result")
    assert not await Match.objects.aexists()


async def test_what_an_owner_decides_outlasts_the_worker(rig):
    (ada,) = await seated_in_a_new_room(rig, "ada")
    for kind in ("hold", "lock"):
        ada.send(kind)
    await ada.until("room", lambda state: state["locked"])
    await rig.stop_worker(rig.workers[0])
    await rig.add_worker()
    state = await Socket(rig.relay, ada.room, None).until("room")
    assert (state["held"], state["locked"], (await Room.objects.aget()).locked) == (True,) * 3
