"""The rules of snake."""

from itertools import permutations
from typing import NamedTuple

import pytest

from games import Result, Rng
from games.builtin.snake.body import WAITING, Body, neighbour
from games.builtin.snake.rules import ACTIONS, HEADINGS, Kind, Snake
from games.core.protocol import TickFrame, encode


def snake(players=1, seed=0, **options):
    options = {"seconds": 180, "food": "off", **options}
    return Snake(range(players), options, Rng(seed.to_bytes(32)))


def cell(x, y):
    return y * 64 + x


def laid(x, y, trail="", heading="", to_grow=0):
    """A snake with its head at x, y, whose body follows the ways in `trail`."""
    cells = [cell(x, y)]
    for way in trail:
        cells.append(neighbour(cells[-1], HEADINGS[way]))
    body = Body(cells, HEADINGS.get(heading, WAITING))
    if heading:
        body.length = len(cells) + to_grow
    return body


def staged(*bodies, **options):
    game = snake(len(bodies), **options)
    game.bodies = dict(enumerate(bodies))
    game.solid = {
        place: seat for seat, body in enumerate(bodies) if body.heading for place in body.cells
    }
    return game


def run(game, ticks):
    for _ in range(ticks):
        game.tick()


def head(game, seat=0):
    return divmod(game.bodies[seat].cells[0], 64)[::-1]


def events(game):
    return [(Kind(kind), seat, other) for _, kind, seat, other, _ in game.view()["e"]]


def play_at_random(game, hands):
    for seat in game.seats:
        if hands.below(3) == 0:
            game.apply(seat, hands.choice(ACTIONS))
    game.tick()


def test_a_new_snake_waits_on_one_cell_until_steered():
    game = snake()
    before = game.view()["s"]
    run(game, 20)
    assert game.view()["s"] == before == [[0, 0, game.bodies[0].cells[0], 0, 5]]


@pytest.mark.parametrize(
    ("action", "after"), [("n", (20, 12)), ("e", (28, 20)), ("s", (20, 28)), ("w", (12, 20))]
)
def test_once_steered_it_keeps_going_and_unrolls_to_six_cells(action, after):
    game = staged(laid(20, 20))
    game.apply(0, action)
    lengths = []
    for _ in range(8):
        game.tick()
        lengths.append(len(game.bodies[0].cells))
    assert (lengths, head(game)) == ([2, 3, 4, 5, 6, 6, 6, 6], after)


@pytest.mark.parametrize(
    ("start", "action", "after", "trail"),
    [
        ((63, 5), "e", (0, 5), 4),
        ((0, 5), "w", (63, 5), 2),
        ((5, 0), "n", (5, 47), 3),
        ((5, 47), "s", (5, 0), 1),
    ],
)
def test_leaving_one_edge_enters_at_the_opposite_one_in_the_same_tick(start, action, after, trail):
    game = staged(laid(*start))
    game.apply(0, action)
    game.tick()
    assert (head(game), game.bodies[0].trail()) == (after, [trail])


@pytest.mark.parametrize(
    ("actions", "heads"),
    [
        ("w", [(21, 20), (22, 20)]),
        ("nw", [(20, 19), (19, 19)]),
        ("ns", [(20, 19), (20, 18)]),
        ("wn", [(20, 19), (20, 18)]),
        ("eenne", [(20, 19), (21, 19)]),
        ("nenenene", [(20, 19), (21, 19), (21, 18), (21, 17)]),
    ],
)
def test_turns_within_one_tick_are_played_one_a_tick_and_never_reverse(actions, heads):
    game = staged(laid(20, 20, "wwwww", "e"))
    for action in actions:
        assert action in game.legal(0)
        game.apply(0, action)
    for expected in heads:
        game.tick()
        assert head(game) == expected
    assert events(game) == []


class Meeting(NamedTuple):
    snakes: list  # the arguments of `laid`, then the action if there is one
    dead: str  # an x for each snake that dies
    scores: list


MEETINGS = {
    "a head enters a body": Meeting(
        [(10, 10, "ww", "e"), (11, 8, "ssss", "n")], "x.", [0, 1]
    ),
    "a head enters the cell that another head leaves": Meeting(
        [(10, 10, "ww", "e"), (11, 10, "ss", "n")], "x.", [0, 1]
    ),
    "a head enters a body over the edge": Meeting(
        [(63, 10, "ww", "e"), (0, 8, "ssss", "n")], "x.", [0, 1]
    ),
    "a head enters its own body": Meeting([(10, 10, "swnn", "n", 0, "w")], "x", [0]),
    "a head follows its own tail": Meeting([(10, 10, "swn", "n", 0, "w")], ".", [0]),
    "a head follows another tail": Meeting(
        [(10, 10, "ww", "e"), (11, 8, "ss", "n")], "..", [0, 0]
    ),
    "a head enters a tail that stays to grow": Meeting(
        [(10, 10, "ww", "e"), (11, 8, "ss", "n", 1)], "x.", [0, 1]
    ),
    "two heads meet": Meeting([(10, 10, "ww", "e"), (12, 10, "ee", "w")], "xx", [0, 0]),
    "two heads swap": Meeting([(10, 10, "ww", "e"), (11, 10, "ee", "w")], "xx", [0, 0]),
    "two heads swap over the edge": Meeting(
        [(63, 10, "ww", "e"), (0, 10, "ee", "w")], "xx", [0, 0]
    ),
    "three heads meet": Meeting(
        [(10, 10, "ww", "e"), (12, 10, "ee", "w"), (11, 11, "ss", "n")], "xxx", [0, 0, 0]
    ),
    "two heads enter one cell of a body": Meeting(
        [(10, 10, "ww", "e"), (12, 10, "ee", "w"), (11, 8, "ssss", "n")], "xx.", [0, 0, 2]
    ),
    "each enters the other's body": Meeting(
        [(10, 10, "www", "e", 0, "s"), (9, 11, "eee", "w", 0, "n")], "xx", [1, 1]
    ),
    "a head enters a snake that dies in the same tick": Meeting(
        [(9, 9, "nn", "s"), (10, 10, "www", "e"), (11, 8, "ssss", "n")], "xx.", [0, 1, 1]
    ),
    "a head passes over a waiting snake": Meeting([(10, 10, "ww", "e"), (11, 10)], "..", [0, 0]),
    "a snake sets off from under another": Meeting(
        [(10, 10, "www", "e"), (9, 10, "", "", 0, "n")], "..", [0, 0]
    ),
    "a snake sets off along the one above it": Meeting(
        [(10, 10, "www", "e"), (9, 10, "", "", 0, "w")], ".x", [1, 0]
    ),
    "a snake sets off at an oncoming head": Meeting(
        [(10, 10, "ww", "e"), (11, 10, "", "", 0, "w")], "xx", [0, 0]
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", MEETINGS)
def test_a_meeting_ends_the_same_in_every_seat_order(name):
    snakes, dead, scores = MEETINGS[name]
    for order in permutations(range(len(snakes))):
        game = staged(*(laid(*snakes[index][:5]) for index in order))
        before = dict(game.bodies)
        lengths = [body.length for body in before.values()]
        for seat, index in enumerate(order):
            for action in snakes[index][5:]:
                game.apply(seat, action)
        game.tick()
        for seat, index in enumerate(order):
            body = game.bodies[seat]
            assert game.score(seat) == scores[index]
            if dead[index] == "x":
                assert (body.heading, len(body.cells), body.length) == (WAITING, 1, 6)
                assert body is not before[seat]
            else:
                assert body is before[seat]
                assert body.length == lengths[seat] + scores[index]


def test_the_killer_grows_by_one_cell_and_the_victim_forgets_its_turns():
    game = staged(laid(10, 11, "ss", "n"), laid(11, 9, "sssss", "n"))
    for action in "ene":
        game.apply(0, action)
    run(game, 5)
    assert (len(game.bodies[1].cells), game.bodies[0].heading) == (7, WAITING)


def test_crashes_name_both_snakes_and_the_place():
    game = staged(
        laid(10, 10, "ww", "e"),
        laid(11, 8, "ssss", "n"),
        laid(30, 10, "ww", "e"),
        laid(32, 10, "ee", "w"),
    )
    game.tick()
    assert game.view()["e"] == [
        [1, 2, 0, 1, cell(11, 10)],
        [2, 3, 2, 3, cell(31, 10)],
        [3, 3, 3, 2, cell(31, 10)],
    ]


def test_joins_and_leaves_stay_in_the_view_for_a_second():
    game = snake()
    game.join(1)
    game.leave(0)
    run(game, 10)
    assert events(game) == [(Kind.JOINED, 1, 1), (Kind.LEFT, 0, 0)]
    assert [row[0] for row in game.view()["s"]] == [1]
    game.tick()
    assert events(game) == []


def test_a_leaver_frees_its_cells_but_not_those_of_a_snake_above_it():
    game = staged(laid(10, 10, "ww", "e"), laid(11, 8, "ssss", "n"), laid(9, 10))
    game.leave(1)
    game.leave(2)
    game.tick()
    assert game.solid == {cell(x, 10): 0 for x in (9, 10, 11)}


def test_snakes_appear_only_on_free_cells():
    game = snake(food="on")
    free = [place for place in range(64 * 48) if place not in game.food]
    game.bodies[0] = Body(free[31:], HEADINGS["n"])
    for seat in range(1, 32):
        game.join(seat)
    assert sorted(game.bodies[seat].cells[0] for seat in range(1, 32)) == free[:31]


def test_there_is_no_food_by_default():
    assert snake(food=Snake.choices["food"][0]).view()["f"] == []


def test_eating_grows_a_snake_by_one_and_scores_nothing():
    game = staged(laid(10, 10, "wwwww", "e"), food="on")
    game.food[0] = cell(11, 10)
    run(game, 3)
    assert (len(game.bodies[0].cells), game.score(0)) == (7, 0)
    assert len(game.food) == 12
    assert cell(11, 10) not in game.food


@pytest.mark.parametrize(
    ("length", "points"), [(6, 1), (10, 1), (11, 2), (15, 2), (16, 3), (40, 3)]
)
def test_for_points_an_apple_is_worth_more_to_a_longer_snake(length, points):
    game = staged(laid(50, 10, "w" * (length - 1), "e"), food="points")
    game.food[0] = cell(51, 10)
    game.tick()
    assert (game.score(0), game.bodies[0].length, len(game.food)) == (points, length + 1, 12)


@pytest.mark.parametrize(("food", "points"), [("off", 1), ("on", 1), ("points", 10)])
def test_a_crash_gives_the_rival_more_where_apples_score_and_costs_only_length(food, points):
    game = staged(laid(30, 10, "w" * 20, "e"), laid(31, 8, "sssss", "n"), food=food)
    game.food.clear()
    game.scores[0] = 25
    game.tick()
    assert (game.score(0), game.score(1), game.bodies[0].length) == (25, points, 6)


def test_two_heads_that_meet_on_an_apple_leave_it_and_score_nothing():
    game = staged(laid(10, 10, "ww", "e"), laid(12, 10, "ee", "w"), food="points")
    game.food[0] = cell(11, 10)
    game.tick()
    assert (game.score(0), game.score(1), game.food[0]) == (0, 0, cell(11, 10))


@pytest.mark.parametrize("seconds", Snake.choices["seconds"])
def test_a_round_ranks_by_score_alone_leavers_included(seconds):
    game = snake(3, seconds=seconds)
    game.scores.update({0: 1, 1: 4, 2: 1})
    game.leave(1)
    run(game, seconds * 10 - 1)
    assert (game.outcome(), game.view()["t"]) == (None, 1)
    game.tick()
    assert game.outcome() == {0: Result(2, 1), 1: Result(1, 4), 2: Result(2, 1)}


def test_the_next_round_keeps_places_headings_and_turns_but_not_scores_or_lengths():
    last = staged(laid(40, 40), laid(10, 10, "wwwsssss", "e", 2))
    last.scores[1] = 5
    last.apply(1, "n")
    game = snake(3, seed=1)
    game.carry_on({0: last.keep(1), 1: last.keep(0)})
    assert game.view()["s"][:2] == [[0, 0, cell(10, 10), 2, 0, 44433], [1, 0, cell(40, 40), 0, 5]]
    assert game.bodies[2].heading == WAITING
    game.tick()
    assert (head(game), len(game.solid)) == ((10, 9), 6)


def test_a_long_trail_is_split_into_numbers_that_a_browser_holds_exactly():
    game = staged(laid(30, 10, "w" * 14 + "sse", "e"))
    assert game.view()["s"] == [[0, 0, cell(30, 10), 2, 0, 444444444444443, 32]]


@pytest.mark.parametrize("food", Snake.choices["food"])
def test_in_a_crowded_round_bodies_never_overlap_and_frames_stay_small(food):
    game, hands = snake(32, seconds=60, food=food), Rng(b"hands")
    sizes = []
    for tick in range(1, 601):
        play_at_random(game, hands)
        moving = {seat: body for seat, body in game.bodies.items() if body.heading}
        cells = [(place, seat) for seat, body in moving.items() for place in body.cells]
        assert sorted(cells) == sorted(game.solid.items())
        sizes.append(len(encode(TickFrame(tick, game.view(), []))))
    assert sum(game.scores.values()) > 50
    longer_scores = 32 if food == "points" else 0  # Each score has one more digit.
    assert sum(sizes) / len(sizes) < 1024 + longer_scores
