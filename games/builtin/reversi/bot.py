"""Reversi's bot."""

from games import Action, Bot, Seat, Sight, gettext_noop

from .bitboard import BITS, flips, from_board, names
from .evaluation import DISC
from .rules import BLACK, Reversi
from .search import CORNERS, Search, best_move, final_margin

HARD_NODES = 24_000
OPENING_DISCS = 10  # Until then the hard bot varies its play, so one line cannot beat it twice.
OPENING_NOISE = 2 * DISC
NORMAL_NOISE = 14 * DISC
EASY_NOISE = 4  # This one is in flipped discs.


class ReversiBot(Bot):
    thinks = True
    value_help = gettext_noop(
        "The numbers are discs in the final margin. They are exact for the last 10 empty squares, "
        "and estimates before that."
    )

    def choose(self, sight: Sight) -> Action:
        black, white = from_board(sight.view["board"])
        own, other = (black, white) if sight.seat == BLACK else (white, black)
        legal = [BITS[square] for square in sight.legal]
        self.rng.shuffle(legal)
        if len(legal) == 1:
            move = legal[0]
        elif self.level == "easy":
            move = self._greedy(own, other, legal)
        elif self.level == "normal":
            move = self._shallow(own, other, legal, depth=2, noise=NORMAL_NOISE)
        elif (own | other).bit_count() < OPENING_DISCS:
            move = self._shallow(own, other, legal, depth=4, noise=OPENING_NOISE)
        else:
            move = best_move(own, other, legal, HARD_NODES)
        return names(move)[0]

    def value_position(self, game: Reversi, seat: Seat) -> int:
        mover = seat if game.to_move is None else game.to_move
        margin = final_margin(game.discs[mover], game.discs[1 - mover])
        return margin if mover == seat else -margin

    def _greedy(self, own: int, other: int, legal: list[int]) -> int:
        """Play like a beginner: take a corner if possible, or else a move that flips many."""
        return max(
            [move for move in legal if move & CORNERS] or legal,
            key=lambda move: flips(own, other, move).bit_count() + self.rng.below(EASY_NOISE),
        )

    def _shallow(self, own: int, other: int, legal: list[int], depth: int, noise: int) -> int:
        """Return the best move of a shallow search that misjudges each by up to `noise`."""
        search = Search(own, other, legal)
        return max(legal, key=lambda move: search.value(move, depth) + self.rng.below(noise))
