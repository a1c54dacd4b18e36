"""What holds for every game under random legal play."""

import json
import os
import pickle
import random
import subprocess
import sys
from functools import cache

import pytest

from games import TickGame
from games.core.replay import read_recording
from tests.games.tables import Arena, Duel, Reversi, Room, Snake
from tests.site import ROOT

KINDS = {
    "arena": (Arena, {"seconds": 30, "seats": 8}, 4),
    "snake": (Snake, {"seconds": 30}, 3),
    "snake with food": (Snake, {"seconds": 30, "food": "on"}, 3),
    "reversi": (Reversi, {}, 15),
    "classic duel": (Duel, {}, 40),
    "clash duel": (Duel, {"rules": "clash"}, 40),
}


def play_turns(room, names, dice):
    for _ in range(200):
        if room.store.results:
            return
        name = dice.choice([name for name in names if room.last(name, "frame")["legal"]])
        assert room.move(name, dice.choice(room.last(name, "frame")["legal"])) is None
        room.wait(dice.choice([0, 10, 900, 3000, 31_000 if room.rules is Duel else 0]))


def play_ticks(room, names, dice):
    """Two matches, so that a drop-in game's second round starts from what the first kept."""
    actions = ["n", "e", "s", "w"] + (["ne", "sw", "stop"] if room.rules is Arena else [])
    for seq in range(1, 10_000):
        if len(room.store.results) == 2:
            return
        name = dice.choice(names)
        room.send(name, "act", action=dice.choice(actions), seq=seq)
        room.wait(dice.randrange(60))
        if room.last("stranger", "room")["phase"] == "finished":
            for each in names:
                room.send(each, "ready")
        elif dice.randrange(100) == 0:
            room.exit(name)
            room.enter(name)
        elif dice.randrange(200) == 0 and name not in names[:2]:
            room.send(name, "stand")
            room.send(name, "sit")


@cache
def played(kind):
    rules, options, matches = KINDS[kind]
    rooms = []
    for seed in range(matches):
        dice = random.Random(seed)
        names = [f"p{n}" for n in range(dice.choice([n for n in rules.players if n > 1]))]
        rooms.append(room := Room(rules, seed, **options))
        room.enter("stranger")
        room.start(*names)
        (play_ticks if issubclass(rules, TickGame) else play_turns)(room, names, dice)
    return rooms


@pytest.mark.parametrize("kind", KINDS)
def test_random_legal_play_ends_with_sound_standings(kind):
    for room in played(kind):
        assert room.faults == []
        assert room.store.results
        for result in room.all("stranger", "result"):
            ranks = [standing["rank"] for standing in result["standings"]]
            assert ranks == [1 + sum(other < rank for other in ranks) for rank in sorted(ranks)]
            assert sorted(each["seat"] for each in result["standings"]) == list(range(len(ranks)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_the_journal_rebuilds_the_same_frames_under_another_hash_seed(kind, hash_seed):
    ended = [(room, match) for room in played(kind) for match in room.store.results]
    jobs = [(r.rules, r.store.opened[m].setup, r.store.pages[m]) for r, m in ended]
    output = subprocess.check_output(
        [sys.executable, "-m", "tests.games.rebuild"],
        input=pickle.dumps(jobs),
        env={**os.environ, "PYTHONHASHSEED": hash_seed},
        cwd=ROOT,
    )
    rebuilt = dict(zip(ended, pickle.loads(output), strict=True))
    for room in played(kind):
        frames = [frame for match in room.store.results for frame in rebuilt[room, match][0]]
        seen = room.all("stranger", "frame")
        assert [json.loads(frame.public) for frame in frames] == seen[: len(frames)]
        assert [rebuilt[room, m][1] for m in room.store.results] == [*room.store.results.values()]
        if not issubclass(room.rules, TickGame):
            assert [json.loads(frame.own[0]) for frame in frames] == room.all("p0", "frame")


@pytest.mark.parametrize("kind", KINDS)
def test_a_replays_frames_are_what_a_spectator_was_sent(kind):
    for room in played(kind):
        replays = map(read_recording, room.store.replays.values())
        frames = [json.loads(bytes(frame)) for replay in replays for frame in replay.frames]
        last_result = room.inbox["stranger"].index(room.last("stranger", "result"))
        assert frames == [m for m in room.inbox["stranger"][:last_result] if m["type"] == "frame"]
