"""Finds a position of an ended match in its journal, and checks that play can go on from it."""

from collections.abc import Sequence
from secrets import token_bytes
from time import thread_time
from typing import NamedTuple

from games.core.contract import Seat, TurnGame
from games.core.copies import freeze
from games.core.match.journal import NOBODY, Entry, PlayedOn, Reached, Setup, Started
from games.core.match.line import final_line
from games.core.match.turn_match import TurnMatch
from games.core.messages import Message
from games.core.protocol import RefusedError
from games.search.redrawing import can_be_redrawn

MAX_TURN = 5000
CPU_SECONDS = 2  # The rules may take this long to reach the position.


class Found(NamedTuple):
    line: list[Entry]  # These entries lead to the position. They name nobody.
    seats: list[Seat]  # These seats are still in the match.


def find_position(
    rules: type[TurnGame], setup: Setup, journal: Sequence[Entry], turn: int
) -> Found:
    """Return the position in which the turn began. A resignation later in that turn is left out."""
    if turn > MAX_TURN:
        raise RefusedError(Message.POSITION_TOO_LATE, limit=MAX_TURN)
    match, stop = TurnMatch(rules, setup), thread_time() + CPU_SECONDS
    for entry in final_line(journal):
        if match.moment >= turn and not isinstance(entry, Started | PlayedOn):
            break
        if thread_time() > stop:
            raise RefusedError(Message.POSITION_TOO_SLOW)
        if not isinstance(entry, Reached):
            match.copy_entries([_without_names(entry, rules)])
    if match.moment != turn:
        raise RefusedError(Message.POSITION_LOST)
    if match.result:
        raise RefusedError(Message.TURN_IS_OVER, turn=turn)
    found = Found(match.take_entries(), sorted(match.game.seats))
    _check_secrets(match)
    return found


def _without_names(entry: Entry, rules: type[TurnGame]) -> Entry:
    """Colours may have followed the players from an earlier match, and now go by seat."""
    if not isinstance(entry, Started | PlayedOn):
        return entry
    players = [NOBODY] * len(entry.players)
    if isinstance(entry, PlayedOn):
        return PlayedOn(entry.at, players, entry.seed, entry.keeper, entry.timed)
    colours = [rules.colours[seat % len(rules.colours)] for seat in range(len(players))]
    return Started(entry.at, players, colours)


def _check_secrets(match: TurnMatch) -> None:
    """Try the new deal, which changes the match. It must leave the public position as it was."""
    try:
        freeze(match.game)
    except Exception:
        raise RefusedError(Message.GAME_NOT_COPIED) from None
    shown = match.view
    if can_be_redrawn(match.game):
        match.play_on(match.players, token_bytes(32))
        if match.view == shown:
            return
    raise RefusedError(Message.SECRETS_NOT_REDRAWN)
