"""Rules that go wrong."""

import pytest

from tests.games.tables import Arena, Reversi, Room, Snake


def fail(*arguments):
    raise ZeroDivisionError


def broken(rules, **methods):
    return type("Broken", (rules,), methods)


TURN_METHODS = ["__init__", "legal", "apply", "view", "secret", "outcome", "waiting_on", "leave"]


@pytest.mark.parametrize(
    "rules",
    [
        *(broken(Reversi, **{name: fail}) for name in [*TURN_METHODS, "score", "time_control"]),
        broken(Reversi, view=lambda self: {"not json": object()}),
        broken(Reversi, waiting_on=lambda self: []),
        broken(Reversi, score=lambda self, seat: "many"),
        broken(Reversi, outcome=lambda self: {}),
    ],
)
def test_a_fault_in_a_turn_game_aborts_the_match_and_keeps_the_room(rules):
    room = Room(rules).start("ada", "bo")
    room.send("ada", "act", action="d3", turn=0)
    room.send("bo", "resign")
    assert room.ranks("ada") == ("aborted", {})
    assert len(room.faults) == len(room.store.results) == 1
    assert room.names("ada") == ["ada", "bo"]


@pytest.mark.parametrize("method", ["__init__", "tick", "view", "let_go"])
def test_a_fault_in_a_ticked_game_aborts_the_match(method):
    room = Room(broken(Arena, **{method: fail})).start("ada", "bo")
    room.wait(100)
    room.exit("bo")
    assert room.ranks("ada") == ("aborted", {})
    assert [type(fault) for fault in room.faults] == [ZeroDivisionError]


@pytest.mark.parametrize("method", ["__init__", "tick", "join", "keep"])
def test_faulty_drop_in_rules_do_not_restart_for_ever(method):
    room = Room(broken(Snake, **{method: fail}), seconds=30).sit("ada", "bo")
    room.wait(120_000)
    assert room.ranks("ada") == ("aborted", {})
    assert len(room.store.results) <= 2


def test_a_fault_while_rebuilding_aborts_the_match():
    room = Room(Reversi).start("ada", "bo")
    room.move("ada")
    room.rules = broken(Reversi, apply=fail)
    room.restart()
    room.enter("ada")
    assert room.ranks("ada") == ("aborted", {})


def test_players_are_not_shown_the_exception():
    def leak(self, seat, action):
        raise ValueError("the ace of spades")

    room = Room(broken(Reversi, apply=leak)).start("ada", "bo")
    room.move("ada")
    assert "spades" not in str(room.inbox)
    assert "fault" in room.last("bo", "result")["detail"]


def test_a_score_that_no_database_holds_is_a_fault_of_the_rules():
    class Lavish(Reversi):
        def score(self, seat):
            return 2**63

    room = Room(Lavish).start("ada", "bo")
    room.send("ada", "resign")
    assert room.last("bo", "result")["reason"] == "aborted"
    assert "too large" in str(room.faults[0])
