"""The rules of Reversi."""

from collections.abc import Mapping, Sequence

from games import Action, Options, Result, Rng, Seat, TimeControl, TurnGame, View, gettext_noop

from .bitboard import BITS, flips, moves, names, to_board
from .clock import ANY_CLOCK

BLACK, WHITE = 0, 1


class Reversi(TurnGame):
    slug = "reversi"
    title = gettext_noop("Reversi")
    summary = gettext_noop("Trap discs between your own to flip them. Most discs wins.")
    players = range(2, 3)
    choices = {
        gettext_noop("clock"): ("10+5", "5+0", "3+2", "1+0", gettext_noop("none")),
    }
    custom_choices = {"clock": ANY_CLOCK}
    option_help = {
        "clock": gettext_noop(
            "Each player's minutes, plus the seconds that each move adds. "
            "With no clock, a move may take 30 minutes."
        )
    }
    colours = ("#111111", "#f5f5f5")
    allows_draws = True
    allows_takebacks = True

    def __init__(self, seats: Sequence[Seat], options: Options, rng: Rng) -> None:
        super().__init__(seats, options, rng)
        self.discs = [BITS["d5"] | BITS["e4"], BITS["d4"] | BITS["e5"]]  # by seat
        self.to_move: Seat | None = BLACK
        self.transcript = ""
        self.flipped = 0  # The discs that the last move flipped.
        self.passed: Seat | None = None  # The seat that had to pass after the last move.
        self.passes: list[int] = []  # For each pass, how many moves came before it.

    @classmethod
    def time_control(cls, options: Options) -> TimeControl:
        if options["clock"] == "none":
            return TimeControl()
        minutes, seconds = map(int, str(options["clock"]).split("+"))
        return TimeControl(minutes * 60_000, seconds * 1000, per_move=False, shown=True)

    def waiting_on(self) -> Sequence[Seat]:
        return [] if self.to_move is None else [self.to_move]

    def legal(self, seat: Seat) -> Sequence[Action]:
        return names(self._moves(seat)) if seat == self.to_move else []

    def apply(self, seat: Seat, action: Action) -> None:
        self._place(seat, BITS[action])
        self.transcript += action
        self._next_turn(seat)

    def view(self) -> View:
        return {
            "board": to_board(self.discs[BLACK], self.discs[WHITE]),
            "to_move": self.to_move,
            "transcript": self.transcript,
            "flipped": names(self.flipped),
            "passed": self.passed,
            "passes": list(self.passes),
        }

    def score(self, seat: Seat) -> int:
        return self.discs[seat].bit_count()

    def outcome(self) -> Mapping[Seat, Result] | None:
        return self.ranked_by_score() if self.to_move is None else None

    def _moves(self, seat: Seat) -> int:
        return moves(self.discs[seat], self.discs[1 - seat])

    def _place(self, seat: Seat, square: int) -> None:
        self.flipped = flips(self.discs[seat], self.discs[1 - seat], square)
        self.discs[seat] |= square | self.flipped
        self.discs[1 - seat] ^= self.flipped

    def _next_turn(self, mover: Seat) -> None:
        opponent = 1 - mover
        self.to_move = next((seat for seat in (opponent, mover) if self._moves(seat)), None)
        self.passed = opponent if self.to_move == mover else None
        if self.passed is not None:
            self.passes.append(len(self.transcript) // 2)
