"""Checks that a game's notation reads what it writes as the same match."""

from collections.abc import Sequence

from games.check.progress import as_fault
from games.check.report import FaultError
from games.core.contract import Result, Seat
from games.core.match.journal import Entry
from games.core.match.recorded import moves_of, play_record
from games.core.match.turn_match import TurnMatch
from games.core.notation import GameRecord, Notation


def check_round_trip(notation: Notation, match: TurnMatch, journal: Sequence[Entry]) -> None:
    """An imported match has a seed of its own, so the check uses another one too."""
    result, moves = match.result, moves_of(journal)
    if not (result and moves):
        return
    reason = "" if result.reason == "finished" else result.reason
    names, leavers = [each.name for each in match.players], [each.seat for each in result.left]
    record, text = GameRecord(names, moves, reason, leavers, match.setup.options), ""
    try:
        text = notation.write(record, _outcome(match))
        [part] = notation.split(text)
        read = notation.read(part)
        again = play_record(match.rules, read, match.setup.id, b"another seed")
    except Exception as error:
        raise as_fault("bad notation", error, f"The text was {text!r}. ") from None
    for what, before, after in [
        ("moves", moves, moves_of(again.take_entries())),
        ("outcome", _outcome(match), _outcome(again)),
    ]:
        if before != after:
            raise FaultError(
                "bad notation", f"The text {text!r} was read with the {what} {after}, not {before}."
            )


def _outcome(match: TurnMatch) -> dict[Seat, Result]:
    standings = match.result.standings if match.result else ()
    return {each.seat: Result(each.rank, each.score) for each in standings}
