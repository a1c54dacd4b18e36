"""Plays bots against each other on the bare rules, asking them when a table would."""

from hashlib import blake2b
from math import inf

from games import Rng, Sight, TickGame
from games.core import actions
from games.core.copies import freeze
from games.search.bot import SearchBot
from games.search.redrawing import with_game
from games.search.stepping import final_outcome, pass_deadline


def seeded(*names):
    return Rng(blake2b(repr(names).encode(), digest_size=32).digest())


def new_game(rules, /, seats=2, seed=0, **options):
    defaults = {name: choices[0] for name, choices in rules.choices.items()}
    return rules(range(seats), defaults | options, seeded(seed, "rules"))


def sight(game, seat, moment=0, view=None):
    view = view or game.view()
    legal, secret = game.legal(seat), game.secret(seat)
    plain, offers = actions.plain(legal), actions.offers(legal)
    return Sight(seat, game.options, moment, view, secret, plain, offers)


def sight_with_game(game, seat, moment=0):
    return with_game(sight(game, seat, moment), freeze(game), b"%d" % moment)


def play(game, players):
    """Play to the end, and return the outcome. `players` are by seat, and have a bot's `choose`."""
    moment = 0
    while (outcome := final_outcome(game)) is None:
        if isinstance(game, TickGame):
            play_frame(game, players, moment)
            moment += game.frame_every
        elif game.waiting_on():
            seat = game.waiting_on()[0]
            see = sight_with_game if getattr(players[seat], "imagines", False) else sight
            _apply(game, seat, players[seat].choose(see(game, seat, moment)))
            moment += 1
        else:
            pass_deadline(game)
    return outcome


def play_frame(game, players, moment=0):
    """Everybody answers the same frame, and the game runs on to the next."""
    view = game.view()
    for seat in game.seats:
        if action := players[seat].choose(sight(game, seat, moment, view)):
            _apply(game, seat, action)
    for _ in range(game.frame_every):
        game.tick()


def _apply(game, seat, action):
    assert actions.find_action(action, game.legal(seat)) == action, f"{action!r} is not legal"
    game.apply(seat, action)


class UnhurriedSearchBot(SearchBot):
    """Its moves depend on its seed alone, however busy the machine is."""

    def seconds_for(self, game):
        return inf


class RandomPlayer:
    """Any legal action at each decision or frame."""

    def __init__(self, rng):
        self.rng = rng

    def choose(self, sight):
        # The duel's `auto` is a second name for one of the cards.
        return self.rng.choice([action for action in sight.legal if action != "auto"])


class HighestPlayer:
    """The highest card of a duel's hand."""

    def choose(self, sight):
        return f"play:{max(sight.secret['hand'])}"
