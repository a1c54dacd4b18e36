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


def copy_with(game: G, rng: Rng) -> G | None:
    """A copy whose chance comes from elsewhere, if its state is of a kind that can be copied."""
    try:
        return deepcopy(game, {id(game.rng): rng})
    except (TypeError, RecursionError):
        return None


def draws(rng: Rng) -> int:
    return rng._draws


def snapshot(root: object) -> tuple[Hashable, ...]:
    """Equal for equal states. It leaves out how far any `Rng` has got."""
    tokens: list[Hashable] = []
    met: dict[int, tuple[int, object]] = {}  # each is kept, so that its id is not used again
    ahead = [root]
    while ahead:
        value = ahead.pop()
        if isinstance(value, PLAIN + CODE):
            tokens.append(value)
        elif id(value) in met:
            tokens.append(("again", met[id(value)][0]))
        else:
            if not isinstance(value, tuple):  # equal tuples are one, whether shared or not
                met[id(value)] = len(met), value
            contents = _contents(value)
            tokens.append((type(value), object() if contents is None else len(contents)))
            ahead += contents or ()
    return tuple(tokens)


def _contents(value: object) -> list[Any] | None:
    """None for a generator, say, of which nothing shows that it is as it was."""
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
    """The ids of all that the game refers to, however indirectly."""
    held: set[int] = set()
    found: list[object] = [game]
    while found:
        value = found.pop()
        if not isinstance(value, PLAIN + CODE) and id(value) not in held:
            held.add(id(value))
            found += gc.get_referents(value)
    return held
