"""The duel as a series, to two or three wins."""

import pytest

from games import Result
from games.builtin.duel.rules import PAUSE_MS, Duel
from games.search.stepping import pass_deadline
from tests.games.bots import RandomPlayer, new_game, play, seeded
from tests.games.builtin.duel.stacked import stacked
from tests.games.tables import Room

both_rules = pytest.mark.parametrize("rules", ["classic", "clash"])
# These are the tops of the decks with which each seat wins a clash, or with which it is drawn.
DECKS = {0: ([10, 9], [4, 5]), 1: ([4, 5], [10, 9]), None: ([], [])}


def play_duel(game):
    """Each seat plays its oldest card until the duel ends."""
    while game.waiting_on():
        seat = game.waiting_on()[0]
        game.apply(seat, game.legal(seat)[0])


def paused_room():
    room = Room(Duel, rules="clash", wins=2).start("ada", "bo")
    while waiting := room.last("ada", "frame")["waiting_on"]:
        room.move(("ada", "bo")[waiting[0]])
    return room


@pytest.mark.parametrize(
    ("wins", "winners", "outcome"),
    [
        (2, [1, 1], [(2, 0), (1, 2)]),
        (2, [0, 1, 0], [(1, 2), (2, 1)]),
        (3, [0, 0, 1, 1, 1], [(2, 2), (1, 3)]),
        (2, [None, 0, None, 1, 1], [(2, 1), (1, 2)]),
        (2, [None, None, None], [(1, 0), (1, 0)]),
        (3, [None, 1, None, None], [(2, 0), (1, 1)]),
    ],
)
def test_a_series_ends_with_enough_wins_or_the_third_draw_and_scores_wins(wins, winners, outcome):
    game = stacked("clash", *(top for winner in winners for top in DECKS[winner]), wins=wins)
    for _ in winners[1:]:
        play_duel(game)
        assert game.outcome() is None
        pass_deadline(game)
    play_duel(game)
    assert game.outcome() == {seat: Result(*each) for seat, each in enumerate(outcome)}
    scores = [score for _, score in outcome]
    assert game.view()["series"] == {"duel": len(winners), "wins": scores, "winners": winners}
    assert game.phase_deadline is None


@both_rules
def test_a_single_duel_is_the_same_with_the_option_and_without(rules):
    named = new_game(Duel, rules=rules, wins=1)
    unnamed = Duel([0, 1], {"rules": rules}, seeded(0, "rules"))
    for game in (named, unnamed):
        play(game, [RandomPlayer(seeded(seat)) for seat in game.seats])
    assert (named.view(), named.outcome()) == (unnamed.view(), unnamed.outcome())
    assert "series" not in named.view()


def test_the_first_move_of_classic_alternates_whoever_won():
    for seed in range(10):
        game, first_movers = new_game(Duel, seed=seed, rules="classic", wins=3), []
        for _ in range(3):
            first_movers += game.waiting_on()
            assert game.view()["hands"][first_movers[-1]] == 2
            play_duel(game)
            if not game.outcome():
                pass_deadline(game)
        assert first_movers == [0, 1, 0]


def test_an_ended_duel_stays_on_the_table_and_then_everything_is_dealt_anew():
    room = paused_room()
    ended = room.last("ada", "frame")
    assert (ended["deadline"], ended["legal"]) == (PAUSE_MS, [])
    assert min(ended["view"]["health"]) == 0
    room.wait(PAUSE_MS - 1)
    assert room.last("ada", "frame") == ended
    room.wait(1)
    dealt, first = room.last("ada", "frame"), room.all("ada", "frame")[0]
    assert dealt["view"] == first["view"] | {"series": ended["view"]["series"] | {"duel": 2}}
    assert (dealt["clocks"], dealt["waiting_on"]) == ([30_000, 30_000], [0, 1])
    assert dealt["secret"] != first["secret"]


def test_a_move_that_was_sent_before_the_new_deal_plays_no_card():
    room = paused_room()
    turn = room.last("ada", "frame")["turn"]
    assert room.send("ada", "act", action="auto", turn=turn)
    room.wait(PAUSE_MS)
    assert room.send("ada", "act", action="auto", turn=turn)
    assert room.last("ada", "frame")["view"]["face_down"] == [False, False]
    assert room.move("ada", "auto") is None


def test_a_crash_between_two_duels_changes_neither_the_score_nor_the_next_deal():
    steady, crashed = paused_room(), paused_room()
    crashed.restart()
    for name in ("ada", "bo"):
        crashed.enter(name)
    for room in (steady, crashed):
        room.wait(PAUSE_MS)
    assert crashed.last("bo", "frame")["view"]["series"]["duel"] == 2
    assert crashed.last("bo", "frame") == steady.last("bo", "frame")


def test_a_leader_who_resigns_between_two_duels_loses_the_match():
    room = paused_room()
    [winner] = room.last("ada", "frame")["view"]["series"]["winners"]
    leader, other = ("ada", "bo") if winner == 0 else ("bo", "ada")
    room.send(leader, "resign")
    room.wait(PAUSE_MS)
    assert room.ranks(other) == ("resigned", {other: 1, leader: 2})
    assert [each["score"] for each in room.last(other, "result")["standings"]] == [0, 1]
    assert "deadline" not in room.last(other, "frame")


def test_missed_moves_in_a_row_are_counted_across_duels():
    game = stacked("clash", [1, 4, 5, 6], [10, 9], [], [], wins=2)
    for card in (10, 9):
        game.timeout(0)
        game.apply(1, f"play:{card}")
    pass_deadline(game)
    assert (game.view()["series"]["duel"], game.view()["missed"]) == (2, [2, 0])
    game.timeout(0)
    assert game.left == [0]
