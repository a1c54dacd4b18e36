"""Copies of a turn game, which carry nothing of its `Rng`. Pickling is faster than `deepcopy`."""

import pickle
from io import BytesIO
from typing import Any

from games.core.contract import TurnGame
from games.core.rng import Rng


def freeze(game: object) -> bytes:
    """Pickle the game without its seed. Anything that pickle refuses raises an exception."""
    _Freezer(file := BytesIO(), pickle.HIGHEST_PROTOCOL).dump(game)
    return file.getvalue()


def thaw(frozen: bytes, rng: Rng) -> TurnGame:
    """Return a new game, which has `rng` wherever the frozen one had an `Rng`."""
    thawer = _Thawer(BytesIO(frozen))
    thawer.rng = rng
    game: TurnGame = thawer.load()
    return game


class _Freezer(pickle.Pickler):
    def reducer_override(self, obj: object) -> Any:
        return (Rng, ()) if isinstance(obj, Rng) else NotImplemented


class _Thawer(pickle.Unpickler):
    rng: Rng

    def find_class(self, module: str, name: str) -> Any:
        found, rng = super().find_class(module, name), self.rng
        return (lambda: rng) if found is Rng else found
