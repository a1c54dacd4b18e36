"""Copies, compares and searches a game's state, whatever objects it is made of."""

import gc
from collections import deque
from collections.abc import Hashable, Iterator
from copy import deepcopy
from enum import Enum
from reprlib import repr as brief
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, TypeVar

from games.check.report import FaultError
from games.core.contract import Action, Game, Seat, TurnGame
from games.core.match.ranking import one_team_remains
from games.core.rng import Rng

G = TypeVar("G", bound=Game)
Step = tuple[Seat, Action] | None  # None stands for the passing of the deadline.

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


def read(game: Game, method: str, *arguments: int) -> Any:
    """Call a method that should only read the game, and check that it set nothing in motion."""
    before, deadline = draws(game.rng), getattr(game, "phase_deadline", None)
    answer = getattr(game, method)(*arguments)
    if draws(game.rng) != before:
        raise FaultError(
            "not deterministic",
            f"{method}() draws from rng. A rebuild does not call it as often as live play does, "
            "so every later draw would differ. Draw when the state changes, and keep the result.",
        )
    if isinstance(game, TurnGame) and game.phase_deadline is not deadline:
        raise FaultError(
            "broken contract",
            f"{method}() calls set_deadline(), so the phase would begin again at every action. "
            "Call it where the phase begins: in __init__, apply or deadline_passed.",
        )
    return answer


def is_cut_short(game: Game) -> bool:
    """True if too few remain, so that the server ends the match even without an outcome."""
    return not game.seats or not game.can_go_on() or one_team_remains(game)


def take_step(game: TurnGame, step: Step) -> None:
    if step:
        game.apply(*step)
    else:
        game.set_deadline(None)
        game.deadline_passed()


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
