"""Checks that the server would accept every action that the rules list."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from reprlib import repr as brief

import msgspec

from games.check.report import FaultError
from games.check.state import read
from games.core.actions import find_action, offers, plain
from games.core.contract import Action, Game, Seat, TurnGame
from games.core.offers import MAX_ACTION_LENGTH, Offer
from games.core.protocol import Act, RefusedError, decode, encode

ENOUGH_POSITIONS = 30  # What is listed off turn is judged only if it is listed this often.
NEARLY_ALL = 0.9
OFF_TURN_ADVICE = (
    "The server accepts legal actions only from the seats in waiting_on(). "
    "List the others in optional_actions(), or leave them out."
)


def over_the_socket(act: Act) -> Act:
    """Return the request as the server gets it, in which an enum is only a string."""
    received = decode(encode(act))
    assert isinstance(received, Act)
    return received


def checked_actions(game: Game, seat: Seat, method: str = "legal") -> list[Action | Offer]:
    listed, call = read(game, method, seat), f"{method}({seat})"
    if isinstance(listed, str | Offer) or not isinstance(listed, Iterable):
        raise _bad(f"{call} must be a list, not {brief(listed)}.")
    actions = list(listed)
    for action in plain(actions):
        if not (isinstance(action, str) and _can_be_sent(action)):
            raise _bad(
                f"{call} is {brief(actions)}, and no client could send {brief(action)}. "
                f"An action is a string of up to {MAX_ACTION_LENGTH} valid Unicode characters."
            )
    for offer in offers(actions):
        _check_offer(call, offer)
    _check_names(call, actions)
    return actions


def check_seat(game: Game, seat: Seat, *, awaited: bool) -> list[Action | Offer]:
    """Check all that the seat may do now, and return its legal actions."""
    legal = checked_actions(game, seat) if awaited else []
    if isinstance(game, TurnGame):
        optional = checked_actions(game, seat, "optional_actions")
        _check_names(f"legal({seat}) with optional_actions({seat})", legal + optional)
        for action in plain(optional):
            with suppress(RefusedError):
                if action in legal or not find_action(action, offers(legal)):
                    continue
            raise _bad(
                f"optional_actions({seat}) has {action!r}, but the server would take that for the "
                f"offer of the same name in legal({seat}). Rename one of them."
            )
    return legal


@lru_cache(4096)
def _can_be_sent(action: str) -> bool:
    try:
        return over_the_socket(Act(action)).action == action
    except (RefusedError, TypeError, UnicodeError):
        return False


def _check_offer(call: str, offer: Offer) -> None:
    try:
        msgspec.convert(msgspec.structs.asdict(offer), Offer)
        remade = (
            Offer.text(offer.name, offer.limit, offer.examples)
            if offer.limit
            else Offer.numbers(offer.name, *offer.as_ranges())
        )
    except (ValueError, TypeError):
        remade = None
    if remade != offer:
        raise _bad(
            f"{call} has {offer}. Make an offer with Offer.text(), from a whole number and "
            "strings, or with Offer.numbers()."
        )
    for example in offer.examples:
        if why := _refusal_of_example(offer.name, offer.limit, example):
            raise _bad(f"{call} has the example {example!r}, which the server would refuse. {why}")


@lru_cache(4096)
def _refusal_of_example(name: str, limit: int, example: str) -> str:
    offer = Offer.text(name, limit)
    action = f"{name}:{example[:limit]}"
    try:
        find_action(action, [offer])
    except RefusedError as refusal:
        return str(refusal)
    return "" if _can_be_sent(action) else "It is not valid Unicode."


def _check_names(call: str, actions: list[Action | Offer]) -> None:
    names = [offer.name.casefold() for offer in offers(actions)]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise _bad(
            f"{call} has two offers named {twice!r}, and the server would look only at the first. "
            "Give each a name of its own."
        )


def _bad(message: str) -> FaultError:
    return FaultError("bad action", message)


class OffTurnChecker:
    """Finds actions that `legal` offers to seats which are not waited on.

    Many games ignore the seat in `legal`, which does no harm, so one position proves nothing.
    """

    def __init__(self) -> None:
        self._on_turn: set[Action] = set()
        self._off_turn: Counter[Action] = Counter()
        self._lists = 0
        # This counts the lists that held only some of what a seat that is waited on may do.
        self._shorter_lists: Counter[Action] = Counter()

    def look(self, game: TurnGame) -> None:
        waiting = list(game.waiting_on())
        movers = [_labels(game, seat) for seat in waiting]
        self._on_turn.update(*movers)
        if (other := next((seat for seat in game.seats if seat not in waiting), None)) is None:
            return
        with suppress(Exception):  # The server never asks this, so the rules need no answer.
            if listed := _labels(game, other):
                self._off_turn.update(sorted(listed))
                self._lists += 1
                if any(listed < each for each in movers):
                    self._shorter_lists[min(listed)] += 1

    def conclude(self) -> list[str]:
        """Called after the last match. Returns warnings."""
        for action, times in self._off_turn.most_common():
            if times >= ENOUGH_POSITIONS and action not in self._on_turn:
                raise _bad(f"legal() lists {action!r} only off turn. {OFF_TURN_ADVICE}")
        if self._shorter_lists.total() < max(ENOUGH_POSITIONS, NEARLY_ALL * self._lists):
            return []
        [(action, _)] = self._shorter_lists.most_common(1)
        return [f"legal() also lists {action!r} off turn. {OFF_TURN_ADVICE}"]


def _labels(game: TurnGame, seat: Seat) -> set[Action]:
    return {f"{each.name}:" if isinstance(each, Offer) else each for each in game.legal(seat)}
