"""Alpha-beta search. Its limit is a count of positions, not time, so that results repeat."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from statistics import fmean

from .bitboard import each, flips, moves
from .evaluation import DISC, evaluate, fitted_weights

PERFECT_EMPTIES = 10  # With this few empty squares, the search always solves the game.
PROVABLE_EMPTIES = 14  # With this few, it tries to prove a win.
DECIDED = 1000 * DISC  # This scales a finished game's margin above every estimate.
EXACT_EMPTIES = 9  # `final_margin` is exact from here, so a review is exact one move earlier.
ESTIMATE_WIDTH = 4  # Trying every move would double the time of a review, and gain little.
CORNERS = 0x8100000000000081

Position = tuple[int, int]  # The discs of the side to move, then the other side's.
Scorer = Callable[[int, int, float, float], float]  # Scores a position, given alpha and beta.


class OutOfNodesError(Exception):
    pass


def after(own: int, other: int, move: int) -> Position:
    flipped = flips(own, other, move)
    return other ^ flipped, own | flipped | move


def best_move(own: int, other: int, candidates: Sequence[int], nodes: int) -> int:
    """Return the best move found in about `nodes` positions. Earlier candidates win ties."""
    search = Search(own, other, candidates)
    empties = 64 - (own | other).bit_count()
    if empties <= PERFECT_EMPTIES:
        search.deepen(2)
        search.nodes = inf
        search.promote_best(search.solve)
    elif empties <= PROVABLE_EMPTIES:
        search.deepen(empties, nodes // 4)
        search.nodes = nodes * 2  # Solving evaluates less, so its nodes are cheaper.
        with suppress(OutOfNodesError):
            search.promote_best(search.solve, -1, 1)
    else:
        search.deepen(empties, nodes)
    return search.candidates[0]


def final_margin(own: int, other: int) -> int:
    """Return the final margin that the side to move can expect.

    A search flatters whichever side makes its last move. The estimate is therefore the mean of an
    odd and an even depth, without which the lead would seem to swing at every move.
    """
    search = Search(own, other, [], decided=DISC, width=ESTIMATE_WIDTH)
    if 64 - (own | other).bit_count() <= EXACT_EMPTIES:
        return round(search.solve(own, other, -inf, inf))
    estimate = fmean(search.negamax(depth, own, other, -inf, inf) for depth in (3, 4)) / DISC
    return max(-64, min(round(estimate), 64))


class Search:
    """The search for one move. Whenever it stops, the best so far is first in `candidates`."""

    def __init__(
        self,
        own: int,
        other: int,
        candidates: Sequence[int],
        *,
        decided: int = DECIDED,
        width: int = 64,
    ) -> None:
        self.candidates = list(candidates)
        self.nodes = inf  # How many more positions may be visited.
        self._children = {move: after(own, other, move) for move in candidates}
        self._decided = decided  # This is what a disc is worth in a finished game.
        self._width = width  # Far from the horizon, only so many promising moves are tried.
        self._weights = fitted_weights()
        self._estimates: dict[Position, float] = {}
        self._replies: dict[Position, int] = {}  # Each position's best move so far, to try first.
        self._killers = [0] * 64  # For each depth, the last move that caused a cutoff.

    def value(self, move: int, depth: int) -> float:
        """Return a move's value, searching `depth` moves deep."""
        return -self.negamax(depth - 1, *self._children[move], -inf, inf)

    def deepen(self, deepest: int, nodes: float = inf) -> None:
        self.nodes = nodes
        with suppress(OutOfNodesError):
            self.candidates.sort(key=lambda move: -self.value(move, 1))
            for depth in range(2, deepest + 1):
                self.promote_best(partial(self.negamax, depth - 1))
                if self.nodes < nodes / 2:  # Too few nodes are left for a deeper search to help.
                    break

    def promote_best(self, score: Scorer, alpha: float = -inf, beta: float = inf) -> None:
        for move in list(self.candidates):
            value = -score(*self._children[move], -beta, -alpha)
            if value > alpha:
                alpha = value
                self.candidates.remove(move)
                self.candidates.insert(0, move)
                if alpha >= beta:
                    break

    def negamax(self, depth: int, own: int, other: int, alpha: float, beta: float) -> float:
        """Return the position's value for the side to move, searching `depth` moves deep."""
        if not depth:
            return self._estimate((own, other))
        self._visit()
        legal = moves(own, other)
        if not legal:
            if moves(other, own):
                return -self.negamax(depth, other, own, -beta, -alpha)
            return self._decided * (own.bit_count() - other.bit_count())
        best = -inf
        for move in self._ordered(own, other, legal, depth):
            value = -self.negamax(depth - 1, *after(own, other, move), -beta, -max(alpha, best))
            if value > best:
                best = value
                self._replies[own, other] = move
                if best >= beta:
                    self._killers[depth] = move
                    break
        return best

    def solve(self, own: int, other: int, alpha: float, beta: float) -> float:
        """Return the final margin under perfect play, for the side to move."""
        self._visit()
        legal = moves(own, other)
        if not legal:
            if moves(other, own):
                return -self.solve(other, own, -beta, -alpha)
            return own.bit_count() - other.bit_count()
        children = [after(own, other, move) for move in each(legal)]
        empties = 64 - (own | other).bit_count()
        if empties == 1:
            return children[0][1].bit_count() - children[0][0].bit_count()
        if empties > 8:
            children.sort(key=self._estimate)
        elif empties > 4:
            children.sort(key=_mobility)
        for child in children:
            alpha = max(alpha, -self.solve(*child, -beta, -alpha))
            if alpha >= beta:
                break
        return alpha

    def _ordered(self, own: int, other: int, legal: int, depth: int) -> list[int]:
        """Put the most promising moves first, because an early cutoff skips the others."""
        ordered = list(each(legal))
        if depth > 2:
            ordered.sort(key=lambda move: self._estimate(after(own, other, move)))
            hint = self._replies.get((own, other), 0)
        else:
            hint = self._replies.get((own, other), self._killers[depth])
        if hint & legal:
            ordered.remove(hint)
            ordered.insert(0, hint)
        return ordered[: self._width] if depth > 2 else ordered

    def _estimate(self, position: Position) -> float:
        estimate = self._estimates.get(position)
        if estimate is None:
            self._visit()
            estimate = self._estimates[position] = evaluate(*position, self._weights)
        return estimate

    def _visit(self) -> None:
        self.nodes -= 1
        if self.nodes < 0:
            raise OutOfNodesError


def _mobility(position: Position) -> int:
    legal = moves(*position)
    return legal.bit_count() + (legal & CORNERS).bit_count()
