"""Reads and writes how a recorded game ended. A result always gives black's side first."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from games import GameRecord, RecordError, Result, Seat
from games import gettext_noop as _

from .rules import BLACK, WHITE, Reversi
from .words import RESULT, Kind, Word, plain

DRAW = "1/2-1/2"
WINS = ("1-0", "0-1")
FORFEITS = ("64-0", "0-64")  # Tournaments score a resignation so.
# These are the Termination tag's values by reason, and the words by which each is recognised.
TERMINATIONS = {
    "timeout": ("time forfeit", r"\btime"),
    "abandoned": ("abandoned", "abandon"),
    "resigned": ("resignation", "resign"),
    "agreed": ("agreement", "agree"),
    "stopped": ("stopped", "^stopped"),
    "aborted": ("aborted", "^aborted"),
}
DIFFERS = _("The record’s result differs from the final board, and the board decides.")  # noqa: RUF001
STOPS_SHORT = _("The record gives a result, but its moves stop before the end of the game.")


class Ending(NamedTuple):
    written: str  # This is the record's own result, if it has one.
    reason: str = ""
    leavers: Sequence[Seat] = ()
    notes: Sequence[str] = ()


def read(game: Reversi, tags: Mapping[str, str], words: Sequence[Word]) -> Ending:
    """The final board decides. Only a game that stops before it is decided by the record."""
    given = [plain(tags.get("Result", "")), *(w.text for w in words if w.kind is Kind.RESULT)]
    results = [_tidy(each) for each in given if RESULT.fullmatch(each)]
    written = next(iter(results), "")
    if game.to_move is None:
        return Ending(written, notes=[DIFFERS] if set(results) - _results_of(game) else [])
    phrase = _closing_phrase(words)
    said = f"{tags.get('Termination', '')} {phrase}".lower()
    reason = next((why for why, (_tag, word) in TERMINATIONS.items() if re.search(word, said)), "")
    losers = set(map(_loser_by_result, results))
    if phrase and ("black" in phrase or "white" in phrase or not losers):
        losers.add(_loser_by_phrase(phrase, game.to_move))
    if len(losers) > 1:
        raise RecordError(
            _("It names different winners. A result gives black first, so 1-0 is a win for black.")
        )
    if reason == "stopped":
        return Ending(written, reason)
    if not losers or reason == "aborted":
        return Ending(written)
    if not (reason or phrase or written in (DRAW, *WINS, *FORFEITS)):
        return Ending(written, notes=[STOPS_SHORT])  # The discs were counted, so moves are missing.
    if (loser := losers.pop()) is None:
        return Ending(written, "agreed")
    return Ending(written, reason if reason in ("timeout", "abandoned") else "resigned", [loser])


def write(record: GameRecord, outcome: Mapping[Seat, Result]) -> dict[str, str]:
    """Return the tags that tell the ending. An imported game keeps the result that it came with."""
    tags = {"Termination": TERMINATIONS[record.reason][0]} if record.reason in TERMINATIONS else {}
    if RESULT.fullmatch(record.tags.get("Result", "")):
        return tags
    if not outcome:
        return tags | {"Result": "*"}
    black, white = outcome[BLACK], outcome[WHITE]
    if not record.reason:
        return {"Result": f"{black.score}-{white.score}"}
    return tags | {"Result": DRAW if black.rank == white.rank else WINS[black.rank > white.rank]}


def _tidy(result: str) -> str:
    return DRAW if "/" in result or "." in result else result.replace(" ", "")


def _results_of(game: Reversi) -> set[str]:
    """Return each way to write the board's result. Tournaments give empty squares to the winner."""
    black, white = game.score(BLACK), game.score(WHITE)
    if black == white:
        return {f"{black}-{white}", "32-32", DRAW}
    if black > white:
        return {f"{black}-{white}", f"{64 - white}-{white}", WINS[BLACK]}
    return {f"{black}-{white}", f"{black}-{64 - black}", WINS[WHITE]}


def _closing_phrase(words: Sequence[Word]) -> str:
    """Return words such as "white resigns", if no move follows them."""
    last = [word for word in words if word.kind in (Kind.SQUARE, Kind.ENDING)][-1:]
    return last[0].text.lower() if last and last[0].kind is Kind.ENDING else ""


def _loser_by_result(result: str) -> Seat | None:
    black, white = (0, 0) if result == DRAW else map(int, result.split("-"))
    return None if black == white else WHITE if black > white else BLACK


def _loser_by_phrase(phrase: str, to_move: Seat) -> Seat | None:
    if "draw" in phrase:
        return None
    named = BLACK if "black" in phrase else WHITE if "white" in phrase else to_move
    return 1 - named if re.search("wins|won", phrase) else named
