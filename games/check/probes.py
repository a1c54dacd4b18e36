"""What must hold for what the rules hand out, in any position."""

import math
from collections.abc import Iterable, Iterator, Mapping
from reprlib import repr as brief
from typing import Any

import msgspec

from games.check.report import FaultError
from games.check.state import draws, held_by
from games.core.contract import MAX_SCORE, Game, Result, TurnGame
from games.core.match.base import Frame
from games.core.protocol import Act

MAX_FRAME_BYTES = 256 * 1024  # the server closes a socket rather than send more
MAX_EXACT = 2**53  # in a browser


def read(game: Game, method: str, *arguments: int) -> Any:
    """Call a method that should only look."""
    before = draws(game.rng)
    answer = getattr(game, method)(*arguments)
    if draws(game.rng) != before:
        raise FaultError(
            "not deterministic",
            f"{method}() draws from rng. A rebuild does not call it as often as live play does, "
            "so every later draw would differ. Draw when the state changes, and keep the result.",
        )
    return answer


def shown(game: Game) -> dict[str, Any]:
    """The view and the secrets, by the call that gives each."""
    secrets = {f"secret({seat})": read(game, "secret", seat) for seat in game.seats}
    return {"view()": read(game, "view")} | {k: v for k, v in secrets.items() if v is not None}


def parts(path: str, value: Any, within: tuple[int, ...] = ()) -> Iterator[tuple[str, Any]]:
    yield path, value
    if isinstance(value, dict | list | tuple):
        if id(value) in within:
            raise FaultError("not JSON", f"{path} contains itself.")
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from parts(f"{path}[{key!r}]", each, (*within, id(value)))


def check_json(call: str, view: Any) -> None:
    if not isinstance(view, dict):
        raise FaultError("not JSON", f"{call} must be a dict, not {brief(view)}.")
    if _survives(view):
        return
    for path, value in parts(call, view):
        if isinstance(value, dict):
            for key in value:
                if not (isinstance(key, str) and _survives(key)):
                    raise FaultError("not JSON", f"{path} has the key {key!r}: keys are strings.")
        elif isinstance(value, float) and not math.isfinite(value):
            raise FaultError("not JSON", f"{path} is {value}, which a client would get as null.")
        elif not isinstance(value, list | tuple) and not _survives(value):
            name = type(value).__name__
            raise FaultError("not JSON", f"{path} is {brief(value)}: JSON has no such {name}.")


def _survives(value: Any) -> bool:
    try:
        return bool(msgspec.json.decode(msgspec.json.encode(value)) == value)
    except (TypeError, ValueError, OverflowError, RecursionError):
        return False


def inexact(views: Mapping[str, Any]) -> str | None:
    """Where there is a number that a browser would round."""
    for call, view in views.items():
        for path, value in parts(call, view):
            if isinstance(value, int) and abs(value) > MAX_EXACT:
                return path
    return None


def check_unshared(game: Game, views: Mapping[str, Any]) -> None:
    held = held_by(game)
    for call, view in views.items():
        for path, value in parts(call, view):
            if isinstance(value, dict | list) and id(value) in held:
                name = type(value).__name__
                raise FaultError("shared state", f"{path} is the game's own {name}. Give a copy.")


def check_size(frame: Frame) -> int:
    size = max(len(text.encode()) for text in (frame.public, *frame.own.values()))
    if size > MAX_FRAME_BYTES:
        message = f"A frame has {size:,} bytes, and a socket carries {MAX_FRAME_BYTES:,}."
        raise FaultError("frame too large", message)
    return size


def check_actions(game: Game, seat: int) -> list[str]:
    legal = read(game, "legal", seat)
    if legal is None or isinstance(legal, str):
        raise FaultError("bad action", f"legal({seat}) must be a list, not {brief(legal)}.")
    actions = list(legal)
    try:
        msgspec.convert([{"action": action} for action in actions], list[Act])
    except msgspec.ValidationError as error:
        message = f"legal({seat}) is {brief(actions)}, which no client could send. {error}"
        raise FaultError("bad action", message) from None
    return actions


def check_somebody_moves(game: TurnGame) -> None:
    """For a match that is not over."""
    waiting = read(game, "waiting_on")
    if not isinstance(waiting, Iterable):
        raise FaultError("nobody to move", f"waiting_on() must be a list, not {brief(waiting)}.")
    if not (waiting := list(waiting)):
        raise FaultError("nobody to move", "waiting_on() is empty, yet outcome() is None.")
    for seat in waiting:
        if seat not in game.seats:
            why = "has left" if seat in game.left else "does not exist"
            raise FaultError("nobody to move", f"waiting_on() names seat {seat!r}, which {why}.")
        if not check_actions(game, seat):
            message = f"Seat {seat} is waited on but has no legal action, and outcome() is None."
            raise FaultError("nobody to move", message)


def check_outcome(game: Game, players: int) -> bool:
    """Whether the rules have ended the match."""
    outcome = read(game, "outcome")
    if outcome is None:
        return False
    if not isinstance(outcome, Mapping):
        raise FaultError("bad outcome", f"outcome() must be a dict or None, not {brief(outcome)}.")
    if set(outcome) != set(range(players)):
        message = (
            f"outcome() has the seats {list(outcome)}. It needs {list(range(players))}, "
            "with any that left."
        )
        raise FaultError("bad outcome", message)
    for seat, result in outcome.items():
        whole = isinstance(result, Result) and all(hasattr(n, "__index__") for n in result)
        if not whole or result.rank < 1:
            message = f"outcome()[{seat}] is {result!r}, not a Result of two ints, ranked from 1."
            raise FaultError("bad outcome", message)
        if abs(result.score) > MAX_SCORE:
            raise FaultError("bad outcome", f"Seat {seat}'s score is too large to be stored.")
    return True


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
