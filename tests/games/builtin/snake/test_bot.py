"""Snake's bot."""

import pytest

from games import LEVELS
from games.builtin.snake.body import COLUMNS, Body, neighbour
from games.builtin.snake.bot import SeenSnake, SnakeBot
from games.builtin.snake.rules import HEADINGS, Snake
from tests.games.bots import new_game, play, play_frame, seeded, sight


class Idle:
    def choose(self, sight):
        return None


def laid(x, y, heading, trail):
    """A moving snake with its head at x, y, whose body follows the ways in `trail`."""
    cells = [y * COLUMNS + x]
    for way in trail:
        cells.append(neighbour(cells[-1], HEADINGS[way]))
    body = Body(cells, HEADINGS[heading])
    body.length = len(cells)
    return body


def staged(*bodies, **options):
    game = new_game(Snake, len(bodies), **options)
    game.bodies = dict(enumerate(bodies))
    game.solid = {cell: seat for seat, body in enumerate(bodies) for cell in body.cells}
    return game


def choices(game, level="hard"):
    return [SnakeBot(level, seeded(seed)).choose(sight(game, 0)) for seed in range(100)]


@pytest.mark.parametrize("level", LEVELS)
def test_a_waiting_snake_sets_off(level):
    game, bots = new_game(Snake, 1), [SnakeBot(level, seeded())]
    for _ in range(50):
        play_frame(game, bots)
    assert len(game.bodies[0].cells) == 6


@pytest.mark.parametrize("level", LEVELS)
def test_no_level_goes_straight_on_into_itself(level):
    assert set(choices(staged(laid(10, 10, "e", "wneesss")), level)) <= {"s"}


def test_the_higher_the_level_the_less_often_it_runs_into_a_rival():
    game = staged(laid(63, 10, "e", "wwwww"), laid(0, 7, "n", "ssssss"))  # across the edge
    easy, normal, hard = (choices(game, level).count(None) for level in LEVELS)
    assert 70 > easy > normal > hard
    assert hard < 10


def test_hard_keeps_out_of_a_cell_that_another_head_can_enter():
    assert choices(staged(laid(10, 10, "e", "wwwww"), laid(12, 10, "w", "eeeee"))).count(None) < 10


def test_hard_keeps_out_of_a_dead_end():
    game = staged(laid(10, 10, "e", "wwwww"), laid(11, 7, "n", "sseeesswwwsss"))
    assert choices(game).count(None) < 10


@pytest.mark.parametrize("level", ["normal", "hard"])
@pytest.mark.parametrize("rival", [(40, 20, "w", "eeeee"), (14, 10, "e", "wwwww")])
def test_a_rival_that_keeps_straight_on_is_cut_off_even_from_behind(level, rival):
    game = staged(laid(5, 12, "e", "wwwww"), laid(*rival))
    assert play(game, [SnakeBot(level, seeded()), Idle()])[0].score == 1


def test_with_no_prey_it_eats():
    game = new_game(Snake, 1, seconds=30, food="on")
    play(game, [SnakeBot("hard", seeded())])
    assert game.bodies[0].length > 12


def test_alone_each_level_scores_more_from_apples_than_the_one_below():
    games = (new_game(Snake, 1, seconds=60, food="points") for _ in LEVELS)
    easy, normal, hard = (
        play(game, [SnakeBot(level, seeded())])[0].score
        for game, level in zip(games, LEVELS, strict=True)
    )
    assert 0 < easy < normal < hard


def test_hard_leaves_an_apple_that_a_rival_will_reach_first():
    game = staged(laid(10, 10, "e", "wwwww"), laid(10, 3, "n", "sswww"), food="points")
    game.food = [4 * COLUMNS + 10, 20 * COLUMNS + 10]
    assert choices(game).count("s") > 90


def test_hard_leaves_an_apple_for_a_rival_that_it_can_cut_off():
    game = staged(laid(10, 10, "e", "wwwww"), laid(13, 12, "w", "eeeee"), food="points")
    game.food = [8 * COLUMNS + 10]
    assert choices(game).count("s") > 90


def test_a_long_body_is_read_from_the_view_without_the_tail_that_is_leaving():
    game = staged(laid(1, 1, "e", "w" * 20 + "n" * 20))
    assert SeenSnake.of(game.view()["s"][0]).solid() == list(game.bodies[0].cells)[:-1]
