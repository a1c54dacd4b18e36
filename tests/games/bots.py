"""Plays bots against each other on the bare rules, asking them when a table would."""

from hashlib import blake2b

from games import Rng, Sight, TickGame


def seeded(*names):
    return Rng(blake2b(repr(names).encode(), digest_size=32).digest())


def new_game(rules, /, seats=2, seed=0, **options):
    defaults = {name: choices[0] for name, choices in rules.choices.items()}
    return rules(range(seats), defaults | options, seeded(seed, "rules"))


def sight(game, seat, moment=0, view=None):
    view = view or game.view()
    return Sight(seat, game.options, moment, view, game.secret(seat), game.legal(seat))


def play(game, players):
    """Play to the end, and return the outcome. `players` are by seat, and have a bot's `choose`."""
    moment = 0
    while game.outcome() is None:
        if isinstance(game, TickGame):
            play_frame(game, players, moment)
            moment += game.frame_every
        else:
            seat = game.waiting_on()[0]
            _apply(game, seat, players[seat].choose(sight(game, seat, moment)))
            moment += 1
    return game.outcome()


def play_frame(game, players, moment=0):
    """Everybody answers the same frame, and the game runs on to the next."""
    view = game.view()
    for seat in game.seats:
        if action := players[seat].choose(sight(game, seat, moment, view)):
            _apply(game, seat, action)
    for _ in range(game.frame_every):
        game.tick()


def _apply(game, seat, action):
    assert action in game.legal(seat), f"seat {seat} chose {action!r}, which is not legal"
    game.apply(seat, action)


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
