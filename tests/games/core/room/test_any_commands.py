"""Whatever people do and whenever, the table holds together."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.core.bot import RandomBot
from games.core.room.commands import AbortMatch, RemoveUser
from tests.games.tables import GAMES, IDLE_MS, Room

NAMES = ["ada", "bo", "cy", "stranger"]
VERBS = ["sit", "ready", "act"] * 4 + ["enter", "exit", "stand", "resign", "wait", "crash", "stop"]
VERBS += ["add_bot", "remove_bot", "chat", "remove", "abort", "expel", "start", "hold", "lock"]
VERBS += ["offer", "offer", "accept", "decline"]
steps = st.lists(
    st.tuples(st.sampled_from(VERBS), st.sampled_from(NAMES), st.integers(0, 70_000)),
    min_size=10,
    max_size=60,
)


def perform(room, verb, name, number):
    if verb == "wait":
        room.wait(number if number % 4 == 0 else number % 4000)
    elif verb in ("crash", "stop"):
        if verb == "stop":
            room.suspend()
        room.restart()
    elif verb == "abort":
        room.handle(AbortMatch(match=next(reversed(room.store.opened), None)))
    elif verb == "expel":
        room.handle(RemoveUser(user=number % 4))
    elif verb == "exit":
        room.exit(name)
    elif verb == "enter" or name not in room.listening:
        room.enter(name)
    elif verb == "act":
        frame = room.last(name, "frame") or {}
        actions = frame.get("legal") or ["n", "e", "s", "w", "nonsense"]
        action = actions[number % len(actions)]
        room.send(name, "act", action=action, turn=frame.get("turn", 0), seq=number)
    else:
        fields = {"seat": number % 4, "on": bool(number % 2), "name": NAMES[number % 4]}
        room.send(name, verb, text="hello", kind=("draw", "takeback")[number % 2], **fields)


@pytest.mark.parametrize("rules", GAMES)
@settings(max_examples=40)
@given(begun=st.booleans(), steps=steps)
def test_every_match_gets_one_result_and_seats_stay_sound(rules, begun, steps):
    room = Room(rules, **({"seconds": 30} if "seconds" in rules.choices else {}))
    room.bot = RandomBot
    if begun:
        room.start("ada", "bo")
    for step in steps:
        if not room.store.closed:
            perform(room, *step)
    for name in NAMES:
        room.exit(name)
    room.wait(70_000 + IDLE_MS)

    assert room.faults == []
    assert room.store.results.keys() == room.store.opened.keys()
    assert room.store.seats == []
    for name in NAMES:
        for state in room.all(name, "room"):
            assert len(state["seats"]) <= state["capacity"]
            assert state["spectators"] >= 0
            for field in ("seat", "name", "colour"):
                assert len({seat[field] for seat in state["seats"]}) == len(state["seats"])
        assert all(
            each["stored"] == (each["match"] in room.store.results)
            for each in room.all(name, "result")
        )
