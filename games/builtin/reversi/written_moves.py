"""Plays a record's words under the rules, and says why one of them cannot be played."""

from collections.abc import Sequence

from games import Move, RecordError, Rng
from games import gettext_noop as _

from .bitboard import BITS, flips
from .rules import BLACK, WHITE, Reversi
from .words import Kind, Word

OPTIONS = {"clock": "none"}  # A record does not say when each move was made.
MIRRORED_FIRST_MOVES = ("c5", "d6", "e3", "f4")
MIRROR = str.maketrans("12345678", "87654321")
SURELY_MIRRORED_AFTER = 4  # Fewer moves may fit by chance, as when the first move is left out.

FLIPS_NOTHING = (
    _("Black cannot play “%(word)s”, as it would flip no disc."),
    _("White cannot play “%(word)s”, as it would flip no disc."),
)
CANNOT_PASS = (
    _("Black has a legal move, and so cannot pass."),
    _("White has a legal move, and so cannot pass."),
)
MIRRORED = _("The record starts with black on d4 and e5, so its rows are shown upside down.")


def play(words: Sequence[Word]) -> tuple[Reversi, list[Move], list[str]]:
    """Some boards start with the colours swapped, or count their rows from the bottom."""
    squares = [word.text.lower() for word in words if word.kind is Kind.SQUARE]
    if len(squares) > 1 and squares[0] in MIRRORED_FIRST_MOVES:
        try:
            return *_play(words, mirrored=True), [MIRRORED]
        except RecordError as error:
            if error.move > SURELY_MIRRORED_AFTER:
                raise
    return *_play(words, mirrored=False), []


def _play(words: Sequence[Word], *, mirrored: bool) -> tuple[Reversi, list[Move]]:
    game = Reversi([BLACK, WHITE], OPTIONS, Rng(b""))
    moves: list[Move] = []
    may_pass = False
    for word in words:
        seat, square = game.to_move, word.text.lower().translate(MIRROR if mirrored else {})
        if seat is None:
            if word.kind is Kind.OTHER:
                break  # What follows a whole game is a remark, and may name squares.
            if word.kind is not Kind.SQUARE:
                continue
            why = _("The game is already over, so “%(word)s” cannot be played.")
        elif word.kind is Kind.OTHER:
            why = _("“%(word)s” is not a square from a1 to h8, or a pass.")
        elif word.kind is Kind.PASS and not may_pass:
            why = CANNOT_PASS[seat]
        elif word.kind is not Kind.SQUARE:
            may_pass &= word.kind is not Kind.PASS
            continue
        elif BITS[square] & (game.discs[BLACK] | game.discs[WHITE]):
            why = _("The square “%(word)s” is already taken.")
        elif not flips(game.discs[seat], game.discs[1 - seat], BITS[square]):
            why = FLIPS_NOTHING[seat]
        else:
            game.apply(seat, square)
            moves.append(Move(seat, square))
            may_pass = game.passed is not None
            continue
        raise RecordError(why, move=len(moves) + 1, line=word.line, word=word.text[:20])
    return game, moves
