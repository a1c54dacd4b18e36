"""Reviews of games from outside Playhall, and `checkgame`'s trial of their bots."""

import pytest

from games import Bot, Offer, TurnGame, folders, registry
from games.check import examine
from games.core.match.journal import Acted, Setup, TimedOut
from games.review import can_review, review
from tests.games.outside import TUG
from tests.games.reviewed import COINS, SETUP, coins, journal


@pytest.fixture(autouse=True)
def folders_forgotten(monkeypatch):
    monkeypatch.setattr(folders, "mounted", {})


def judged(rules, bot, entries, setup=SETUP):
    return [(m.seat, m.action, m.best, m.loss, m.value) for m in review(rules, bot, setup, entries)]


def test_the_manuals_bot_gives_a_game_its_review(tmp_path):
    game = registry.load(coins(tmp_path))
    assert can_review(game.rules, game.bot)
    assert judged(game.rules, game.bot, journal("first", "last", "first", *["last"] * 3)) == [
        (0, "first", "last", 1, 3),
        (1, "last", "last", 0, 1),
        (0, "first", "last", 7, 0),
        (1, "last", "last", 0, 8),
        (0, "last", "first", 3, -6),
        (1, "last", "last", 0, 11),  # Both ends are the same coin, and the move played wins a tie.
    ]


def test_only_reversi_has_reviews_among_the_built_in_games():
    games = registry.installed().items()
    assert [slug for slug, game in games if can_review(game.rules, game.bot)] == ["reversi"]


class Bet(TurnGame):
    """Each seat bets once: on nothing, on a die, on the hidden card, or on a number."""

    slug = title = "bet"
    players = range(2, 3)

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.won = []
        self.redraw(None)

    def redraw(self, viewer):
        self.card = self.rng.below(2)

    def waiting_on(self):
        return [len(self.won) % 2]

    def legal(self, seat):
        return ["nothing", "die", "red", "black"]

    def apply(self, seat, action):
        cards = {"red": 10 * self.card - 7, "black": 3 - 10 * self.card}
        self.won.append(self.rng.below(6) - 1 if action == "die" else cards.get(action, 0))

    def timeout(self, seat):
        self.apply(seat, "nothing")

    def view(self):
        return {"bets": len(self.won)}

    def outcome(self):
        return None


class Bid(Bet):
    def legal(self, seat):
        return [Offer.numbers("bid", range(3))]

    def apply(self, seat, action):
        self.won.append(int(action[-1]))


class LastWin(Bot):
    def choose(self, sight):
        return sight.random_action(self.rng)

    def value_position(self, game, seat):
        return game.won[-1]


def test_a_move_is_judged_by_its_odds_and_not_by_the_hidden_card_or_the_true_die():
    setups = [Setup("match", b"%d" % seed, {}) for seed in range(8)]
    [[(_, _, best, loss, value)]] = {
        tuple(judged(Bet, LastWin, journal("red"), setup)) for setup in setups
    }
    assert best == "die"
    assert -7 < value < 0 < value + loss < 4


def test_a_move_with_a_value_is_compared_with_other_values():
    assert judged(Bid, LastWin, journal("bid:0")) == [(0, "bid:0", "bid:2", 2, 0)]


def test_a_timeout_is_not_judged_and_the_next_move_names_its_own_frame():
    entries = [*journal(), TimedOut(0, [0]), Acted(0, 1, "die")]
    assert [(m.seat, m.turn, m.frame) for m in review(Bet, LastWin, SETUP, entries)] == [(1, 1, 1)]


SECRETIVE = COINS + "\n    def secret(self, seat):\n        return {'seat': seat}"


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"first_line": "1 / len(game.row)"}, "ZeroDivisionError"),
        ({"first_line": "return None"}, "a finite number, not None"),
        ({"rules": SECRETIVE}, "needs redraw()"),
        ({"rules": TUG}, "only turn games"),
    ],
    ids=["fails at the end", "no number", "cannot be copied", "real-time"],
)
def test_checkgame_finds_a_bot_that_cannot_review(tmp_path, changes, told):
    game = registry.load(coins(tmp_path, **changes))
    report = examine(game.rules, game.bot, seed=0)
    assert report.fault.kind == "bad bot"
    assert told in report.fault.message


def test_checkgame_passes_the_manuals_bot(tmp_path):
    game = registry.load(coins(tmp_path))
    assert examine(game.rules, game.bot, matches=2).fault is None
