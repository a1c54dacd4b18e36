"""What holds for every game under random legal play."""

import json
import random

import pytest

from games import TickGame
from games.check import check_game
from games.core.match.replay import read_recording
from tests.games.tables import Arena, Duel, Reversi, Room, Snake

KINDS = {
    "arena": (Arena, {"seconds": 30, "seats": 8}, 2),
    "arena with the dash": (Arena, {"seconds": 30, "seats": 8, "dash": "on"}, 1),
    "snake": (Snake, {"seconds": 30}, 1),
    "snake with food": (Snake, {"seconds": 30, "food": "on"}, 1),
    "snake for points": (Snake, {"seconds": 30, "food": "points"}, 1),
    "reversi": (Reversi, {}, 3),
    "classic duel": (Duel, {}, 10),
    "clash duel": (Duel, {"rules": "clash"}, 10),
    "series of duels": (Duel, {"rules": "clash", "wins": 2}, 5),
}


def play_turns(room, names, dice):
    for _ in range(200):
        if room.store.results:
            return
        if pause := room.last(names[0], "frame").get("deadline"):
            room.wait(pause)
        name = dice.choice([name for name in names if room.last(name, "frame")["legal"]])
        assert room.move(name, dice.choice(room.last(name, "frame")["legal"])) is None
        room.wait(dice.choice([0, 10, 900, 3000, 31_000 if room.rules is Duel else 0]))


def play_ticks(room, names, dice):
    """Plays two matches, as a drop-in game's second round starts from what the first kept."""
    actions = ["n", "e", "s", "w"] + (["ne", "sw", "stop"] if room.rules is Arena else [])
    actions += ["dash"] * (room.last("stranger", "room")["options"].get("dash") == "on")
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


@pytest.mark.parametrize(("rules", "matches"), [(Arena, 7), (Snake, 6), (Reversi, 30), (Duel, 100)])
def test_the_checker_finds_no_fault_and_leaves_nothing_unchecked(rules, matches):
    assert check_game(rules, matches=matches).warnings == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_replays_frames_are_what_a_spectator_was_sent(kind):
    for room in played(kind):
        assert room.faults == []
        replays = map(read_recording, room.store.replays.values())
        frames = [json.loads(bytes(frame)) for replay in replays for frame in replay.frames]
        last_result = room.inbox["stranger"].index(room.last("stranger", "result"))
        assert frames == [m for m in room.inbox["stranger"][:last_result] if m["type"] == "frame"]
