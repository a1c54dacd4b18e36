"""What holds for every game's bot at every level."""

import subprocess
import sys

import pytest

from games import LEVELS, TickGame
from games.builtin.arena.bot import ArenaBot
from games.builtin.arena.rules import Arena
from games.builtin.duel.bot import DuelBot
from games.builtin.duel.rules import Duel
from games.builtin.reversi.bot import ReversiBot
from games.builtin.reversi.rules import Reversi
from games.builtin.snake.bot import SnakeBot
from games.builtin.snake.rules import Snake
from tests.games.bots import RandomPlayer, new_game, play, play_frame, seeded
from tests.site import ROOT

# Each kind has its rules, its bot, its options, and enough matches for skill to show.
KINDS = {
    "arena": (Arena, ArenaBot, {"seconds": 30}, 2),
    "arena with the dash": (Arena, ArenaBot, {"seconds": 30, "dash": "on"}, 2),
    "snake": (Snake, SnakeBot, {"seconds": 60}, 8),
    "snake with food": (Snake, SnakeBot, {"seconds": 60, "food": "on"}, 8),
    "snake for points": (Snake, SnakeBot, {"seconds": 30, "food": "points"}, 2),
    "reversi": (Reversi, ReversiBot, {}, 6),
    "classic duel": (Duel, DuelBot, {}, 600),
    "clash duel": (Duel, DuelBot, {"rules": "clash"}, 600),
    "classic series": (Duel, DuelBot, {"wins": 3}, 300),
}
TICKED = [kind for kind, (rules, *_) in KINDS.items() if issubclass(rules, TickGame)]


@pytest.fixture(autouse=True)
def _short_searches(monkeypatch):
    monkeypatch.setattr("games.builtin.reversi.bot.HARD_NODES", 600)


def lead(kind, level, rival):
    """Returns how many more matches `level` wins than it loses against `rival`."""
    rules, bot, options, matches = KINDS[kind]
    total = 0
    for seed in range(matches):
        seat, rng = seed % 2, seeded(seed, "rival")
        players = {
            seat: bot(level, seeded(seed)),
            1 - seat: bot(rival, rng) if rival in LEVELS else RandomPlayer(rng),
        }
        outcome = play(new_game(rules, seed=seed, **options), players)
        total += outcome[1 - seat].rank - outcome[seat].rank
    return total


class Forgetful:
    """Makes each decision with a new bot, as another process would."""

    def __init__(self, bot, level, rng):
        self.choose = lambda sight: bot(level, rng).choose(sight)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("level", LEVELS)
def test_play_is_legal_and_depends_on_nothing_but_sight_and_chance(kind, level):
    rules, bot, options, _ = KINDS[kind]
    one, other = new_game(rules, **options), new_game(rules, **options)
    play(one, [bot(level, seeded(seat)) for seat in range(2)])
    play(other, [Forgetful(bot, level, seeded(seat)) for seat in range(2)])
    assert one.view() == other.view()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("level", "rival"), [("hard", "easy"), ("normal", "random")])
def test_the_better_player_wins_more(kind, level, rival):
    assert lead(kind, level, rival) > 0


@pytest.mark.parametrize("kind", TICKED)
def test_every_level_scores_in_a_full_room_that_others_have_left(kind):
    rules, bot, options, _ = KINDS[kind]
    game = new_game(rules, rules.players[-1], **options | {"seconds": 30})
    bots = [bot(LEVELS[seat % 3], seeded(seat)) for seat in game.seats]
    play_frame(game, bots)
    game.leave(0)
    game.leave(4)
    play(game, bots)
    assert {bots[seat].level for seat in game.seats if game.score(seat)} == set(LEVELS)


def test_a_process_that_thinks_needs_no_django():
    modules = ", ".join({bot.__module__ for _, bot, *_ in KINDS.values()})
    script = f"import sys, {modules}; print('django' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert output.strip() == "False"
