"""Reversi's bot."""

from games import Action, Bot, Sight

from .bitboard import BITS, flips, from_board, names
from .evaluation import DISC
from .rules import BLACK
from .search import CORNERS, Search, best_move

HARD_NODES = 24_000
OPENING_DISCS = 10  # until then hard varies its play, so that one winning line won't beat it twice
OPENING_BLUR = 2 * DISC
NORMAL_BLUR = 14 * DISC
EASY_BLUR = 4  # in flips


class ReversiBot(Bot):
    thinks = True

    def choose(self, sight: Sight) -> Action:
        black, white = from_board(sight.view["board"])
        own, other = (black, white) if sight.seat == BLACK else (white, black)
        legal = [BITS[square] for square in sight.legal]
        self.rng.shuffle(legal)
        if len(legal) == 1:
            move = legal[0]
        elif self.level == "easy":
            move = self._grab(own, other, legal)
        elif self.level == "normal":
            move = self._glance(own, other, legal, depth=2, blur=NORMAL_BLUR)
        elif (own | other).bit_count() < OPENING_DISCS:
            move = self._glance(own, other, legal, depth=4, blur=OPENING_BLUR)
        else:
            move = best_move(own, other, legal, HARD_NODES)
        return names(move)[0]

    def _grab(self, own: int, other: int, legal: list[int]) -> int:
        """As a beginner plays: a corner if there is one, or else a move that flips many."""
        return max(
            [move for move in legal if move & CORNERS] or legal,
            key=lambda move: flips(own, other, move).bit_count() + self.rng.below(EASY_BLUR),
        )

    def _glance(self, own: int, other: int, legal: list[int], depth: int, blur: int) -> int:
        """The best move of a shallow search that misjudges each by up to `blur`."""
        search = Search(own, other, legal)
        return max(legal, key=lambda move: search.value(move, depth) + self.rng.below(blur))
