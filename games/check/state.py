"""Looks inside a game's state, whatever it is made of."""

import gc
from collections import deque
from collections.abc import Hashable, Iterator
from copy import deepcopy
from enum import Enum
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, TypeVar

from games.core.contract import Game
from games.core.rng import Rng

G = TypeVar("G", bound=Game)

PLAIN = (int, float, str, bytes, range, Enum, type(None))
CODE = (type, ModuleType, FunctionType, BuiltinFunctionType)


def copy_with(game: G, rng: Rng) -> G:
    """A copy whose chance comes from elsewhere."""
    return deepcopy(game, {id(game.rng): rng})


def draws(rng: Rng) -> int:
    return rng._draws


def snapshot(value: Any, within: tuple[int, ...] = ()) -> Hashable:
    """Equal for equal states. It leaves out how far any `Rng` has got."""
    if isinstance(value, PLAIN + CODE):
        return value
    if isinstance(value, Rng):
        return Rng
    if id(value) in within:
        return ("back to", within.index(id(value)))
    within += (id(value),)
    if isinstance(value, set | frozenset):
        return frozenset(snapshot(each, within) for each in value)
    if isinstance(value, dict):
        return tuple((snapshot(key, within), snapshot(each, within)) for key, each in value.items())
    if isinstance(value, list | tuple | deque):
        return tuple(snapshot(each, within) for each in value)
    try:
        parts = value.__reduce_ex__(4)
    except TypeError:  # a generator, say: nothing shows that it is as it was
        return object()
    return snapshot([list(each) if isinstance(each, Iterator) else each for each in parts], within)


def held_by(game: Game) -> set[int]:
    """The ids of all that the game refers to, however indirectly."""
    held: set[int] = set()
    found: list[object] = [game]
    while found:
        value = found.pop()
        if not isinstance(value, PLAIN + CODE) and id(value) not in held:
            held.add(id(value))
            found += gc.get_referents(value)
    return held
