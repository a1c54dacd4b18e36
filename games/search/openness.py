"""Finds out by trial whether a game that declares no secrets keeps some all the same.

A shuffled deck or a sealed bid needs no `secret`, as nobody is shown it. Such a game gives itself
away when two actions, or two draws, lead to the same view of different states. A die does not.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from time import thread_time

from games.core.contract import Action, Seat, TurnGame
from games.core.copies import freeze, thaw
from games.core.offers import random_action
from games.core.rng import Rng
from games.search.stepping import final_outcome, pass_deadline

STEPS = 400  # So many steps are tried, in as many matches as that takes.
OTHER_ACTIONS, OTHER_DRAWS, OTHER_SET_UPS = 2, 4, 30
CPU_SECONDS = 2


class _BentRng(Rng):
    """It gives a seed's usual numbers, except at one draw, where it asks another `Rng`."""

    def __init__(self, seed: bytes, bend: tuple[int, Rng] | None = None) -> None:
        super().__init__(seed)
        self.draws, self._bend = 0, bend

    def below(self, bound: int) -> int:
        usual, self.draws = super().below(bound), self.draws + 1
        return self._bend[1].below(bound) if self._bend and self._bend[0] == self.draws else usual


@lru_cache(maxsize=1000)
def shows_everything(rules: type[TurnGame], players: int, *options: tuple[str, int | str]) -> bool:
    """The trials use matches of their own, so the answer says nothing about a real one."""
    stop, in_doubt = thread_time() + CPU_SECONDS, False
    for game, others in _trials(lambda rng: rules(range(players), dict(options), rng)):
        shown = game.view(), list(game.waiting_on())
        in_doubt = in_doubt or len(shown[1]) > 1 or getattr(game.rng, "draws", 0) > 0
        for other in others:
            if (other.view(), list(other.waiting_on())) == shown and freeze(other) != freeze(game):
                return False
            if thread_time() > stop:  # The rules are too slow to be tried properly.
                return not in_doubt
    return True


def _trials(set_up: Callable[[Rng], TurnGame]) -> Iterator[tuple[TurnGame, Iterator[TurnGame]]]:
    """Play at random. Yield each position, with some that could have come in its place."""
    rng, game = Rng(b"openness"), None
    for step in range(STEPS):
        usual = _BentRng(seed := b"%d" % step)
        if game is None or final_outcome(game) is not None:
            game = set_up(usual)
            yield game, _by_other_draws(set_up, seed, usual.draws, OTHER_SET_UPS, rng)
            continue
        frozen, waiting = freeze(game), game.waiting_on()
        seat = rng.choice(waiting) if waiting else None
        legal = () if seat is None else game.legal(seat)
        action, *others = [
            random_action(legal, rng) if legal else "" for _ in range(1 + OTHER_ACTIONS)
        ]
        game = (make := partial(_after, frozen, seat, action))(usual)
        if final_outcome(game) is None:  # No bot is asked about the last position.
            yield game, (_after(frozen, seat, each, Rng(seed)) for each in others if each != action)
            yield game, _by_other_draws(make, seed, usual.draws, OTHER_DRAWS, rng)


def _by_other_draws(
    make: Callable[[Rng], TurnGame], seed: bytes, draws: int, tries: int, rng: Rng
) -> Iterator[TurnGame]:
    """Only one draw changes, as a whole new deal would differ in what it shows too."""
    for _ in range(tries if draws else 0):
        yield make(_BentRng(seed, (1 + rng.below(draws), rng)))


def _after(frozen: bytes, seat: Seat | None, action: Action, rng: Rng) -> TurnGame:
    game = thaw(frozen, rng)
    if seat is None:
        pass_deadline(game)
    else:
        game.apply(seat, action)
    return game
