"""Checks that the rules keep to the game contract, in one position at a time."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from inspect import getattr_static, getmembers, isfunction
from reprlib import repr as brief
from typing import Any

import msgspec

from games.check.action_checks import check_seat
from games.check.report import FaultError
from games.check.state import held_by, is_cut_short, read
from games.core.contract import (
    MAX_SCORE,
    Deadline,
    Game,
    Options,
    Result,
    Seat,
    TickGame,
    TimeControl,
    TurnGame,
)
from games.core.match.base import Frame
from games.core.match.turn_match import TurnMatch
from games.search.openness import shows_everything

MAX_EXACT = 2**53  # A browser rounds any larger integer.

# The server reads these names from a game object, so no attribute of the game may hide them.
RESERVED_IN_TURN_GAME, RESERVED_IN_TICK_GAME = (
    {"players", "team_count", "sends_legal", *(name for name, _ in getmembers(base, isfunction))}
    for base in (TurnGame, TickGame)
)
# The site provides these, and the rules only use them.
PROVIDED = ("team_of_seat", "set_deadline", "phase_deadline")


def check_settings(rules: type[Game], options: Options) -> None:
    base = TickGame if issubclass(rules, TickGame) else TurnGame
    for name in PROVIDED:
        if hasattr(base, name) and getattr_static(rules, name) is not getattr_static(base, name):
            raise _broken(f"{rules.__name__}.{name} hides a name that the site uses. Rename it.")
    if not isinstance(rules.sends_legal, bool):
        raise _broken(f"sends_legal is {brief(rules.sends_legal)}. It must be True or False.")
    if (capacity := rules.capacity(options)) not in rules.players:
        raise _broken(f"capacity({options}) is {capacity!r}, and players is {rules.players}.")
    if issubclass(rules, TurnGame):
        match control := rules.time_control(options):
            case TimeControl(int(limit), int(increment)) if limit > 0 and increment >= 0:
                return
        raise _broken(
            f"time_control() is {control!r}. "
            "It must be a TimeControl in whole milliseconds, with a limit above 0."
        )


def check_attributes(game: Game) -> None:
    own = vars(game)
    if "seats" not in own or "left" not in own:
        raise _broken("__init__ must first call super().__init__(seats, options, rng).")
    reserved = RESERVED_IN_TICK_GAME if isinstance(game, TickGame) else RESERVED_IN_TURN_GAME
    taken = [name for name in own.keys() & reserved if not callable(own[name])]
    taken += [name for name in ("seats", "left") if not _is_seats(own[name])]
    if isinstance(game, TurnGame) and not isinstance(game.phase_deadline, Deadline | None):
        taken.append("phase_deadline")
    if name := min(taken, default=None):
        raise _broken(f"self.{name} is {brief(own[name])}, but the site uses that name. Rename it.")


def check_takebacks(match: TurnMatch) -> None:
    """The server itself notices chance and simultaneous moves, but no other hidden state."""
    if not match.rules.allows_takebacks or len(match.players) != 2:
        return
    is_open = match.hides_nothing
    with suppress(Exception):  # The trial needs a game that can be pickled.
        is_open = is_open and shows_everything(match.rules, 2, *match.setup.options.items())
    if not is_open:
        raise _broken(
            "allows_takebacks must be False, as the game has chance, simultaneous moves or state "
            "that view() does not show. A takeback would let a player use what they have seen."
        )


def check_left(game: Game, seats: Sequence[Seat]) -> None:
    for seat in seats:
        if seat in game.seats or seat not in game.left:
            raise _broken(f"leave({seat}) must call super().leave(seat), or nobody can resign.")


def _is_seats(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(seat, int) for seat in value)


def _broken(message: str) -> FaultError:
    return FaultError("broken contract", message)


def check_position(game: Game, players: int) -> dict[str, Any]:
    """Returns the view and the secrets, each under the text of the call that gave it."""
    secrets = {f"secret({seat})": read(game, "secret", seat) for seat in game.seats}
    views = {"view()": read(game, "view")} | {k: v for k, v in secrets.items() if v is not None}
    for call, view in views.items():
        _check_json(call, view)
    if (outcome := read(game, "outcome")) is not None:
        _check_outcome(outcome, players)
    elif isinstance(game, TurnGame) and not is_cut_short(game):
        _check_somebody_moves(game)
    return views


def walk(path: str, value: Any, within: tuple[int, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Yields the value and everything inside it, each with the expression that leads to it."""
    yield path, value
    if isinstance(value, dict | list | tuple):
        if id(value) in within:
            raise FaultError("not JSON", f"{path} contains itself.")
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(f"{path}[{key!r}]", each, (*within, id(value)))


def _check_json(call: str, view: Any) -> None:
    if not isinstance(view, dict):
        raise FaultError("not JSON", f"{call} must be a dict, not {brief(view)}.")
    if _survives_json(view):
        return
    for path, value in walk(call, view):
        if isinstance(value, dict):
            for key in value:
                if not (isinstance(key, str) and _survives_json(key)):
                    raise FaultError("not JSON", f"{path} has the key {key!r}: keys are strings.")
        elif isinstance(value, float) and not math.isfinite(value):
            raise FaultError("not JSON", f"{path} is {value}, which a client would get as null.")
        elif not isinstance(value, list | tuple) and not _survives_json(value):
            name = type(value).__name__
            raise FaultError("not JSON", f"{path} is {brief(value)}: JSON has no such {name}.")


def _survives_json(value: Any) -> bool:
    try:
        return bool(msgspec.json.decode(msgspec.json.encode(value)) == value)
    except (TypeError, ValueError, OverflowError, RecursionError):
        return False


def check_view_contents(game: Game, views: Mapping[str, Any], warnings: dict[str, str]) -> None:
    held = held_by(game)
    for call, view in views.items():
        for path, value in walk(call, view):
            if isinstance(value, dict | list) and id(value) in held:
                name = type(value).__name__
                raise FaultError("shared state", f"{path} is the game's own {name}. Give a copy.")
            if isinstance(value, int) and abs(value) > MAX_EXACT:
                warnings.setdefault("inexact", f"{path} passes 2**53, and a browser will round it.")


def checked_kept(game: Game, seat: Seat) -> list[int]:
    kept = list(read(game, "keep", seat))
    try:
        return msgspec.convert(kept, list[int])
    except msgspec.ValidationError:
        message = f"keep({seat}) is {kept!r}, but a journal holds only ints there."
        raise FaultError("not JSON", message) from None


def frame_size(frame: Frame) -> int:
    return max(len(text.encode()) for text in (frame.public, *frame.own.values()))


def _check_somebody_moves(game: TurnGame) -> None:
    waiting = read(game, "waiting_on")
    if not isinstance(waiting, Iterable):
        raise FaultError("nobody to move", f"waiting_on() must be a list, not {brief(waiting)}.")
    if game.phase_deadline and type(game).deadline_passed is TurnGame.deadline_passed:
        raise _broken(
            "The rules call set_deadline(), but have no method deadline_passed(self), "
            "so nothing would happen when the time is up."
        )
    if not (waiting := list(waiting)) and not game.phase_deadline:
        message = "waiting_on() is empty, yet outcome() is None and no deadline is set."
        raise FaultError("nobody to move", message)
    for seat in waiting:
        if seat not in game.seats:
            why = "has left" if seat in game.left else "does not exist"
            raise FaultError("nobody to move", f"waiting_on() names seat {seat!r}, which {why}.")
    for seat in game.seats:
        if not check_seat(game, seat, awaited=seat in waiting) and seat in waiting:
            message = f"Seat {seat} is waited on but has no legal action, and outcome() is None."
            raise FaultError("nobody to move", message)


def _check_outcome(outcome: object, players: int) -> None:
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
