"""Copies of a turn game, which carry nothing of its `Rng`. Pickling is faster than `deepcopy`."""

import pickle
from hashlib import blake2b
from io import BytesIO
from typing import Any

from games.core.contract import TurnGame
from games.core.rng import Rng


def freeze(game: object) -> bytes:
    """Pickle the game without its seed. Anything that pickle refuses raises an exception."""
    _Freezer(file := BytesIO()).dump(game)
    return file.getvalue()


def thaw(frozen: bytes, rng: Rng) -> TurnGame:
    """Return a new game, which has `rng` wherever the frozen one had an `Rng`."""
    thawer = _Thawer(BytesIO(frozen))
    thawer.rng = rng
    game: TurnGame = thawer.load()
    return game


def reseed(game: TurnGame, seed: bytes) -> None:
    """Give a new seed to the game's `Rng`, and to any other that the rules have made from it."""
    (freezer := _Freezer(BytesIO())).dump(game)
    for number, rng in enumerate(freezer.rngs):
        rng.reseed(blake2b(number.to_bytes(8), key=seed).digest())


class _Freezer(pickle.Pickler):
    def __init__(self, file: BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.rngs: list[Rng] = []

    def reducer_override(self, obj: object) -> Any:
        if not isinstance(obj, Rng):
            return NotImplemented
        self.rngs.append(obj)
        return Rng, ()


class _Thawer(pickle.Unpickler):
    rng: Rng

    def find_class(self, module: str, name: str) -> Any:
        found, rng = super().find_class(module, name), self.rng
        return (lambda: rng) if found is Rng else found
