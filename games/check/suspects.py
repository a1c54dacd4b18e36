"""Guesses why a rebuild differed. None of these signs is a fault without that difference."""

import random
import sys
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any

from games.check.clock import RacingClock
from games.check.state import snapshot
from games.core.contract import Game, TurnGame

UNKNOWN = "the order of a set, hash(), id(), state outside the match, or chance not from self.rng"


class Suspects:
    def __init__(self, rules: type[Game], clock: RacingClock) -> None:
        self._rules = rules
        self._clock = clock
        self._reads = clock.reads
        self._chance = random.getstate()
        self._shared = self._look_at_shared()

    def likely_cause(self, positions: Iterator[Game]) -> str:
        causes = [
            f"{name} is shared by all matches, and changes"
            for name, value in self._look_at_shared().items()
            if self._shared.get(name) != value
        ]
        if self._clock.reads != self._reads:
            causes.append("the rules read the clock")
        if random.getstate() != self._chance:
            causes.append("the rules use `random`")
        with suppress(Exception):  # the positions end in the fault that is known already
            for game in positions:
                if method := _restless_reader(game):
                    causes.append(f"{method}() changes the state, and a rebuild calls it less")
                    break
        return "; ".join(causes) or UNKNOWN

    def _look_at_shared(self) -> dict[str, Hashable]:
        """The containers and numbers in the rules' classes and their modules."""
        classes = [each for each in self._rules.__mro__ if each not in TurnGame.__mro__]
        owners: list[Any] = [*classes, *(sys.modules[each.__module__] for each in classes)]
        return {
            f"{owner.__name__}.{name}": snapshot(value)
            for owner in owners
            for name, value in vars(owner).items()
            if isinstance(value, list | dict | set | int) and not name.startswith("__")
        }


def _restless_reader(game: Game) -> str | None:
    """A method that should only look, but changes the game."""
    calls: list[tuple[str, tuple[int, ...]]] = [("view", ()), ("outcome", ())]
    calls += [(method, (seat,)) for method in ("legal", "secret", "score") for seat in game.seats]
    if isinstance(game, TurnGame):
        calls.append(("waiting_on", ()))
    before = snapshot(game)
    for method, arguments in calls:
        getattr(game, method)(*arguments)
        if snapshot(game) != before:
            return method
    return None
