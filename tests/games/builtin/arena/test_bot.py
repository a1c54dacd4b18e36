"""The arena's bot."""

import pytest

from games import LEVELS
from games.builtin.arena.bot import ArenaBot
from games.builtin.arena.pieces import HEADINGS, PX, Figure, Kind, Pickup
from games.builtin.arena.rules import Arena
from tests.games.bots import new_game, play_frame, seeded, sight


def figure(x, y, heading="stop"):
    return Figure(x * PX, y * PX, HEADINGS.index(heading))


def pickup(x, y, kind=Kind.PLAIN):
    return Pickup(x * PX, y * PX, kind)


def staged(figures, pickups):
    game = new_game(Arena, len(figures))
    game.figures, game.pickups = dict(enumerate(figures)), pickups
    return game


def choice(game):
    return ArenaBot("hard", seeded()).choose(sight(game, 0))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("place", [(30, 30), (770, 570), (420, 30), (30, 310)])
def test_every_level_fetches_a_pickup_from_anywhere(level, place):
    game = staged([figure(400, 300)], [pickup(*place)])
    bots = [ArenaBot(level, seeded(place))]
    for _ in range(200):
        if not game.score(0):
            play_frame(game, bots)
    assert game.score(0) == 5


def test_a_heading_that_is_still_right_is_not_sent_again():
    assert choice(staged([figure(100, 300)], [pickup(500, 320)])) in ("e", "se")
    assert choice(staged([figure(100, 300, "e")], [pickup(500, 320)])) is None


@pytest.mark.parametrize("kind", [Kind.BONUS, Kind.SPEED])
def test_hard_goes_a_little_further_for_a_better_pickup(kind):
    assert choice(staged([figure(400, 300)], [pickup(300, 300), pickup(520, 300, kind)])) == "e"


@pytest.mark.parametrize(("rival_heading", "heading"), [("e", "e"), ("w", "w")])
def test_hard_leaves_a_pickup_to_a_rival_who_will_be_there_first(rival_heading, heading):
    figures = [figure(400, 300), figure(220, 300, rival_heading)]
    assert choice(staged(figures, [pickup(300, 300), pickup(600, 300)])) == heading


def test_an_empty_field_asks_for_no_input():
    assert choice(staged([figure(400, 300)], [])) is None
