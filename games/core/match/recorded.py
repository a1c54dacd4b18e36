"""Plays a game's record through the server's own match, and makes a record from a journal."""

from collections.abc import Iterable
from typing import cast

from games.core.contract import TurnGame, gettext_noop
from games.core.match.journal import Acted, ActedOptionally, Entry, Player, Setup
from games.core.match.line import final_line
from games.core.match.turn_match import TurnMatch
from games.core.notation import GameRecord, Move, RecordError
from games.core.protocol import Act, Reason, RefusedError


def moves_of(journal: Iterable[Entry]) -> list[Move]:
    acts = (entry for entry in final_line(journal) if isinstance(entry, Acted | ActedOptionally))
    return [Move(entry.seat, entry.action) for entry in acts]


def play_record(rules: type[TurnGame], record: GameRecord, match_id: str, seed: bytes) -> TurnMatch:
    """No time passes in the match. It has no result if the record is unfinished."""
    options, count = rules.with_defaults(record.options), len(record.names)
    if not rules.players[0] <= count <= rules.capacity(options):
        sentence = gettext_noop("The game is not for this number of players: %(count)s.")
        raise RecordError(sentence, count=count)
    match = TurnMatch(rules, Setup(match_id, seed, options))
    colours = [rules.colours[seat % len(rules.colours)] for seat in range(count)]
    match.start([Player(name, None) for name in record.names], colours, ())
    for number, (seat, action) in enumerate(record.moves, 1):
        try:
            match.act(seat, Act(action, turn=match.moment))
        except RefusedError:
            sentence = gettext_noop("“%(action)s” is not a legal move there.")
            raise RecordError(sentence, move=number, action=action) from None
        match.take_frames()
    if not match.result:
        _end_as_recorded(match, record)
    return match


def _end_as_recorded(match: TurnMatch, record: GameRecord) -> None:
    if record.reason == "agreed":
        match.agree_draw()
    elif record.reason == "stopped":
        match.stop("stopped")
    elif record.reason in ("resigned", "timeout", "abandoned"):
        match.leave(record.leavers, cast(Reason, record.reason))
