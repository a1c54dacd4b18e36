"""Copies, compares and searches a game's state, whatever objects it is made of."""

import gc
from collections import deque
from collections.abc import Hashable, Iterator
from copy import deepcopy
from enum import Enum
from reprlib import repr as brief
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, TypeVar

from games.core.contract import Game
from games.core.rng import Rng

G = TypeVar("G", bound=Game)

# Values of these types are compared as they are, and never looked into.
PLAIN = (int, float, str, bytes, range, Enum, type(None))
CODE = (type, ModuleType, FunctionType, BuiltinFunctionType)


def copy_with(game: G, rng: Rng) -> G | None:
    """A copy of the game that draws from `rng`, or None if the game cannot be copied."""
    try:
        return deepcopy(game, {id(game.rng): rng})
    except (TypeError, RecursionError):
        return None


def draws(rng: Rng) -> int:
    return rng._draws


def snapshot(root: object) -> tuple[Hashable, ...]:
    """A value that is equal for equal states. It ignores the position of any `Rng`."""
    tokens: list[Hashable] = []
    met: dict[int, tuple[int, object]] = {}  # Keeping each object stops its id being reused.
    ahead = [root]
    while ahead:
        value = ahead.pop()
        if isinstance(value, PLAIN + CODE):
            tokens.append(value)
        elif id(value) in met:
            tokens.append(("again", met[id(value)][0]))
        else:
            if not isinstance(value, tuple):  # It makes no difference if a tuple is shared.
                met[id(value)] = len(met), value
            contents = _contents(value)
            tokens.append((type(value), object() if contents is None else len(contents)))
            ahead += contents or ()
    return tuple(tokens)


def _contents(value: object) -> list[Any] | None:
    """The objects inside a value, or None if they cannot be seen, as with a generator."""
    if isinstance(value, Rng):
        return []
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | deque | set | frozenset):
        return list(value)
    try:
        parts = value.__reduce_ex__(4)
    except TypeError:
        return None
    return [list(part) if isinstance(part, Iterator) else part for part in parts]


def held_by(game: Game) -> set[int]:
    """The ids of all the objects that the game refers to, however indirectly."""
    held: set[int] = set()
    found: list[object] = [game]
    while found:
        value = found.pop()
        if not isinstance(value, PLAIN + CODE) and id(value) not in held:
            held.add(id(value))
            found += gc.get_referents(value)
    return held


def difference(path: str, one: Any, other: Any) -> tuple[str, str, str] | None:
    """The first place where two JSON values differ, and what each has there."""
    if one == other:
        return None
    keys: Any = ()
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        keys = one
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        keys = range(len(one))
    inner = (difference(f"{path}[{key!r}]", one[key], other[key]) for key in keys)
    return next(filter(None, inner), (path, brief(one), brief(other)))
