"""Whole matches over a layer that loses one message in ten."""

import asyncio

import pytest

from games.builtin.snake.rules import Snake
from games.core.match.journal import Acted, read_pages
from games.core.room import state
from lobby.models import JournalPage, Match, Result

WIPE_OUT = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"]  # the shortest game of Reversi


@pytest.fixture
def rig(rig):
    rig.layer.loss = 0.1
    return rig


def at_turn(turn):
    return lambda frame: frame["turn"] == turn


async def standings(players, reason):
    """Both players must have been shown what is stored, and no error."""
    stored = Result.objects.order_by("rank", "seat").values("seat", "name", "rank", "score")
    for player in players:
        result = await player.until("result")
        assert result["reason"] == reason
        assert result["standings"] == [each async for each in stored.all()]
        assert player.last("error") is None
    return result["standings"]


async def test_reversi(rig):
    _, players = await rig.start_match("reversi")
    for turn, square in enumerate(WIPE_OUT):
        mover = players[turn % 2]
        assert square in (await mover.until("frame", at_turn(turn)))["legal"]
        mover.send("act", action=square, turn=turn)
    winner, loser = await standings(players, "finished")
    assert (winner["seat"], winner["score"], loser["score"]) == (0, 13, 0)


async def test_the_duel(rig):
    _, players = await rig.start_match("duel", rules="clash")
    async with asyncio.TaskGroup() as group:
        rounds = group.create_task(play_rounds(players))
        result = await players[0].until("result")  # the last frame may be lost, but never this
        rounds.cancel()
    scores = {each["seat"]: each["score"] for each in await standings(players, "finished")}
    assert scores == dict(enumerate(result["view"]["health"]))


async def play_rounds(players):
    turn = 0
    while (await players[0].until("frame", at_turn(turn)))["waiting_on"]:
        for player in players:
            player.send("act", action="auto", turn=turn)
        turn += 2


async def test_the_arena(rig, monkeypatch):
    monkeypatch.setattr(state, "COUNTDOWN_MS", 100)
    _, (first, second) = await rig.start_match("arena")
    for seq in range(1, 21):
        first.send("act", action="ne"[seq % 2], seq=seq)
        await second.until("frame", lambda frame, seq=seq: [0, seq] in acks(frame))
    first.send("resign")
    assert [each["seat"] for each in await standings([first, second], "resigned")] == [1, 0]
    journal = read_pages([bytes(page.entries) async for page in JournalPage.objects.order_by("pk")])
    assert [entry.seq for entry in journal if isinstance(entry, Acted)] == list(range(1, 21))


def acks(frame):
    return [ack[:2] for ack in frame["acks"]]


async def test_snake(rig, monkeypatch):
    monkeypatch.setitem(Snake.choices, "seconds", (2,))
    _, players = await rig.start_match("snake")
    both_sit = await players[0].until("room", lambda room: len(room["seats"]) == 2)
    for player in players:
        player.send("act", action="e", seq=1)
    for player in players:
        await player.until("frame", lambda frame: sum(bool(s[3]) for s in frame["view"]["s"]) == 2)
    await players[0].until("room", lambda room: room["match"] != both_sit["match"])
    assert (await Match.objects.aget(pk=both_sit["match"])).reason == "finished"
    assert await Result.objects.filter(match=both_sit["match"]).acount() == 2
