"""The rules of the duel, classic and clash."""

from math import sqrt

import pytest

from games import Result, Rng, TimeControl
from games.builtin.duel.rules import Duel
from tests.games.builtin.duel.stacked import stacked

both_rules = pytest.mark.parametrize("rules", ["classic", "clash"])


def dealt(rules, seed=0):
    return Duel([0, 1], {"rules": rules}, Rng(seed.to_bytes(32)))


def hand(game, seat):
    return game.secret(seat)["hand"]


def play(game, *cards):
    for card in cards:
        seat = game.waiting_on()[0]
        assert f"play:{card}" in game.legal(seat)
        game.apply(seat, f"play:{card}")


def test_two_play_and_one_classic_duel_is_the_default():
    assert list(Duel.players) == [2]
    assert Duel.choices == {"rules": ("classic", "clash"), "wins": (1, 2, 3)}


@both_rules
def test_each_has_15_health_and_an_own_shuffled_deck_of_one_to_ten(rules):
    games = [dealt(rules, seed) for seed in range(20)]
    decks = [(*side.hand, *side.deck) for game in games for side in game.sides]
    assert all(sorted(deck) == list(range(1, 11)) for deck in decks)
    assert len(set(decks)) == 40
    assert (games[0].score(0), games[0].score(1)) == (15, 15)


def test_classic_opens_with_one_card_each_and_a_draw_for_seat_0():
    game = stacked("classic", [4, 9], [6])
    assert game.view() == {
        "health": [15, 15],
        "hands": [2, 1],
        "decks": [8, 9],
        "face_down": [False, False],
        "played": [[], []],
        "missed": [0, 0],
        "last": None,
    }
    assert game.secret(0) == {"hand": [4, 9], "chosen": None}
    assert game.secret(1) == {"hand": [6], "chosen": None}
    assert game.waiting_on() == [0]


def test_only_the_movers_own_cards_and_auto_are_legal():
    game = stacked("classic", [4, 9], [6])
    assert game.legal(0) == ["play:4", "play:9", "auto"]
    assert game.legal(1) == []


def test_a_classic_card_takes_its_number_off_the_opponent_whose_turn_opens_with_a_draw():
    game = stacked("classic", [4, 9], [6, 2])
    play(game, 4)
    view = game.view()
    assert (view["health"], view["played"]) == ([15, 11], [[4], []])
    assert view["last"] == {"target": 1, "damage": 4, "turned": False}
    assert (hand(game, 0), hand(game, 1), game.waiting_on()) == ([9], [6, 2], [1])


@pytest.mark.parametrize("blow", [5, 9], ids=["exactly 0", "below 0"])
def test_at_no_health_the_opponent_has_lost_and_scores_0(blow):
    game = stacked("classic", [10, blow], [3])
    play(game, 10, 3, blow)
    assert game.outcome() == {0: Result(1, 12), 1: Result(2, 0)}
    assert game.waiting_on() == game.legal(0) == game.legal(1) == []
    assert game.view()["hands"] == [1, 1]


def test_one_health_is_enough_to_play_on():
    game = stacked("classic", [10, 4], [3])
    play(game, 10, 3, 4)
    assert (game.outcome(), game.waiting_on()) == (None, [1])


def test_seat_0_wins_70_9_percent_of_classic_duels_when_both_play_their_highest():
    matches, expected, wins = 10_000, 11483 / 16200, 0
    for seed in range(matches):
        game = dealt("classic", seed)
        while not game.outcome():
            [seat] = game.waiting_on()
            game.apply(seat, f"play:{max(hand(game, seat))}")
        wins += game.outcome()[0].rank == 1
    error = sqrt(expected * (1 - expected) / matches)
    assert wins / matches == pytest.approx(expected, abs=3 * error)


def test_clash_opens_with_three_cards_each_and_both_deciding():
    game = stacked("clash", [4, 9, 1], [6, 2, 7])
    assert game.waiting_on() == [0, 1]
    assert game.legal(0) == ["play:4", "play:9", "play:1", "auto"]
    assert game.legal(1) == ["play:6", "play:2", "play:7", "auto"]
    assert (game.view()["hands"], game.view()["decks"]) == ([3, 3], [7, 7])


def test_a_chosen_card_lies_face_down_and_cannot_be_changed():
    game = stacked("clash", [4, 9, 1], [6, 2, 7])
    game.apply(1, "play:2")
    view = game.view()
    assert (view["face_down"], view["played"], view["last"]) == ([False, True], [[], []], None)
    assert game.secret(1) == {"hand": [6, 7], "chosen": 2}
    assert (game.waiting_on(), game.legal(1)) == ([0], [])


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize(
    ("cards", "health", "last"),
    [
        ((9, 6), [15, 6], {"target": 1, "damage": 9, "turned": False}),
        ((9, 2), [6, 15], {"target": 0, "damage": 9, "turned": True}),
        ((4, 4), [15, 15], {"target": None, "damage": 0, "turned": False}),
    ],
    ids=["higher hits", "turned back", "equal"],
)
def test_once_both_have_chosen_the_cards_are_shown_and_hands_refilled(order, cards, health, last):
    game = stacked("clash", [4, 9, 1, 5], [6, 2, 4, 10])
    for seat in order:
        game.apply(seat, f"play:{cards[seat]}")
    view = game.view()
    assert (view["health"], view["last"]) == (health, last)
    assert (view["played"], view["face_down"]) == ([[cards[0]], [cards[1]]], [False, False])
    assert (view["hands"], hand(game, 0)[-1], hand(game, 1)[-1]) == ([3, 3], 5, 10)
    assert game.waiting_on() == [0, 1]


def test_a_player_can_lose_a_clash_to_their_own_cards():
    game = stacked("clash", [10, 8], [1, 2])
    play(game, 10, 1, 8, 2)
    assert game.outcome() == {0: Result(2, 0), 1: Result(1, 15)}
    assert game.waiting_on() == []


@pytest.mark.parametrize(
    ("second", "outcome"),
    [
        ([1, 2, 3], {0: Result(1, 15), 1: Result(1, 15)}),
        ([2, 3, 1], {0: Result(2, 10), 1: Result(1, 12)}),
    ],
    ids=["draw", "more health"],
)
def test_when_the_cards_run_out_more_health_wins(second, outcome):
    game = stacked("clash", [], second)
    sizes = []
    while not game.outcome():
        sizes.append(game.view()["hands"][0])
        play(game, hand(game, 0)[0], hand(game, 1)[0])
    assert sizes == [3] * 8 + [2, 1]
    assert game.outcome() == outcome


@both_rules
def test_auto_plays_the_newest_card(rules):
    game = stacked(rules, [9, 4] if rules == "classic" else [9, 1, 4], [])
    game.apply(0, "auto")
    game.apply(1, "auto")
    assert game.view()["played"][0] == [4]


@both_rules
def test_a_move_has_30_seconds(rules):
    assert Duel.time_control({"rules": rules}) == TimeControl(30_000, 0, per_move=True, shown=True)


@both_rules
def test_the_clock_plays_auto_twice_and_the_third_time_in_a_row_forfeits(rules):
    late, prompt = stacked(rules, [], []), stacked(rules, [], [])
    for missed in (1, 2):
        late.timeout(0)
        prompt.apply(0, "auto")
        assert late.view() == prompt.view() | {"missed": [missed, 0]}
        late.apply(1, "auto")
        prompt.apply(1, "auto")
    assert late.left == []
    late.timeout(0)
    assert late.left == [0]
    assert late.view() == prompt.view() | {"missed": [3, 0]}


@both_rules
def test_a_move_of_ones_own_starts_the_count_of_missed_moves_again(rules):
    game = stacked(rules, [5, 1, 2, 3, 4], [5, 1, 2, 3, 4])
    for late in (True, True, False, True):
        if late:
            game.timeout(0)
        else:
            game.apply(0, "auto")
        game.apply(1, "auto")
    assert (game.left, game.view()["missed"]) == ([], [1, 0])
