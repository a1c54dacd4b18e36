"""The arena's bot."""

import pytest

from games import LEVELS
from games.builtin.arena.bot import ArenaBot
from games.builtin.arena.pieces import HEADINGS, PX, Figure, Kind, Pickup
from games.builtin.arena.rules import Arena
from tests.games.bots import new_game, play, play_frame, seeded, sight
from tests.games.builtin.arena import test_dash
from tests.games.builtin.arena.players import MashesDash, NeverDashes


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


def choices(game, level="hard"):
    return {ArenaBot(level, seeded(seed)).choose(sight(game, 0)) for seed in range(200)}


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_dashes_at_a_rival_ahead_but_not_at_one_with_a_shield_or_no_coins(level):
    game = test_dash.staged((300, 300), (420, 300))
    assert "dash" in choices(game, level)
    game.scores[1] = 0
    assert "dash" not in choices(game, level)
    game.scores[1], game.dashers[1].shield = 100, 100
    assert "dash" not in choices(game, level)


@pytest.mark.parametrize("heading", HEADINGS)
def test_hard_turns_and_hits_a_rival_who_runs_straight(heading):
    game = test_dash.staged((400, 300), (340, 340))
    game.apply(1, heading)
    bot = ArenaBot("hard", seeded())
    for _ in range(6):
        if action := bot.choose(sight(game, 0)):
            game.apply(0, action)
        test_dash.run(game, 3)
    assert game.score(1) == 80


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_dashes_for_a_pickup_that_is_far_ahead_but_not_for_a_near_one(level):
    game = test_dash.staged((300, 300), (20, 580))
    game.apply(0, "e")
    game.pickups = [pickup(550, 300)]
    assert "dash" in choices(game, level)
    game.pickups = [pickup(380, 300)]
    assert "dash" not in choices(game, level)


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_sometimes_dodges_with_its_dash_or_else_by_running_aside(level):
    game = test_dash.staged((400, 310), (280, 300), scores=(100, 0))
    test_dash.dash(game, 1, "e")
    game.tick()
    assert choices(game, level) == {"dash", None}
    game.dashers[0].wait = 100
    [aside] = choices(game, level) - {None}
    assert aside in ("s", "se")


@pytest.mark.parametrize("rival", [NeverDashes, MashesDash])
def test_timing_the_dash_scores_more_than_never_or_always_pressing_it(rival):
    lead = 0
    for seed in range(6):
        game = new_game(Arena, seed=seed, seconds=30, dash="on")
        outcome = play(game, [ArenaBot("hard", seeded(seed)), rival("hard", seeded(seed, "rival"))])
        lead += outcome[0].score - outcome[1].score
    assert lead > 0
