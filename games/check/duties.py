"""What the rules must leave intact for the site, and the settings that they give it."""

from collections.abc import Sequence
from inspect import getmembers, isfunction
from reprlib import repr as brief

from games.check.report import FaultError
from games.core.contract import Game, Options, Seat, TickGame, TimeControl, TurnGame

# What the site asks of a match's own object, where an attribute would hide the class's.
ASKED_OF_A_TURN_GAME, ASKED_OF_A_TICKED_GAME = (
    {"players", *(name for name, _ in getmembers(base, isfunction))}
    for base in (TurnGame, TickGame)
)


def check_members(game: Game) -> None:
    own = vars(game)
    if "seats" not in own or "left" not in own:
        raise _broken("__init__ must first call super().__init__(seats, options, rng).")
    asked = ASKED_OF_A_TICKED_GAME if isinstance(game, TickGame) else ASKED_OF_A_TURN_GAME
    taken = [name for name in own.keys() & asked if not callable(own[name])]
    taken += [name for name in ("seats", "left") if not _is_seats(own[name])]
    if taken:
        name = min(taken)
        raise _broken(f"self.{name} is {brief(own[name])}, but the site uses that name. Rename it.")


def check_gone(game: Game, seats: Sequence[Seat]) -> None:
    for seat in seats:
        if seat in game.seats or seat not in game.left:
            raise _broken(f"leave({seat}) must call super().leave(seat), or nobody can resign.")


def check_capacity(rules: type[Game], options: Options) -> None:
    if (capacity := rules.capacity(options)) not in rules.players:
        raise _broken(f"capacity({options}) is {capacity!r}, and players is {rules.players}.")


def check_time_control(rules: type[TurnGame], options: Options) -> None:
    match control := rules.time_control(options):
        case TimeControl(int(limit), int(increment)) if limit > 0 and increment >= 0:
            pass
        case _:
            raise _broken(
                f"time_control() is {control!r}. "
                "It must be a TimeControl in whole milliseconds, with a limit above 0."
            )


def _is_seats(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(seat, int) for seat in value)


def _broken(message: str) -> FaultError:
    return FaultError("broken contract", message)
