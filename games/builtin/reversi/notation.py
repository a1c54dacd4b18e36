"""Reads Reversi's transcripts and PGN, and writes PGN."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from games import GameRecord, Move, Notation, RecordError, Result, Seat
from games import gettext_noop as _

from . import pgn, results
from .rules import Reversi
from .written_moves import OPTIONS, play

NAME_TAGS = (_("Black"), _("White"))
STANDARD_START = re.compile(r"8/8/8/3\w\w3/3\w\w3/8/8/8\b")


class Pgn(Notation):
    name = "PGN"
    extension = "pgn"
    default_names = NAME_TAGS
    hint = _(
        "Paste a transcript such as f5d6c3, or PGN with one game or many. "
        "Comments and variations are left out."
    )

    def split(self, text: str) -> Iterator[pgn.WrittenGame]:
        return pgn.split(text)

    def read(self, part: pgn.WrittenGame) -> GameRecord:
        if part.mistake:
            raise part.mistake
        tags = {name: value for name, value in part.tags.items() if value.strip("?.-* ")}
        if "Fen" in tags and not STANDARD_START.match(tags.pop("Fen")):
            raise RecordError(_("Only a game from the standard start can be read, with no FEN."))
        game, moves, notes = play(part.words)
        ending = results.read(game, tags, part.words)
        if not (moves or ending.reason or "Termination" in tags):
            raise RecordError(_("It has no moves. Write them as squares, such as f5 d6 c3."))
        names = [tags.pop(colour, colour) for colour in NAME_TAGS]
        if ending.written:
            tags["Result"] = ending.written
        notes += ending.notes
        return GameRecord(names, moves, ending.reason, ending.leavers, OPTIONS, tags, notes)

    def write(self, record: GameRecord, outcome: Mapping[Seat, Result]) -> str:
        tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "-"}
        tags |= {**dict(zip(NAME_TAGS, record.names, strict=True)), "Result": "*", **record.tags}
        tags |= results.write(record, outcome)
        if (clock := Reversi.time_control(record.options)).shown:
            tags["TimeControl"] = f"{clock.limit_ms // 1000}+{clock.increment_ms // 1000}"
        header = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())
        # A number is tied to its move while the lines are wrapped.
        words = [*_numbered(record.moves), tags["Result"]]
        moves = textwrap.fill(" ".join(words), 79, break_on_hyphens=False).replace("_", " ")
        return f"{header}\n{moves}\n"


def _numbered(moves: Sequence[Move]) -> Iterator[str]:
    """A pass is written as --, so that each number is followed by black's turn."""
    turns: list[str] = []
    for seat, square in moves:
        turns += [square] if len(turns) % 2 == seat else ["--", square]
    for index, turn in enumerate(turns):
        yield turn if index % 2 else f"{index // 2 + 1}._{turn}"


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')
