"""Says how well each seat has done in a playout, knowing only ranks and scores."""

from collections.abc import Mapping, Sequence

from games.core.contract import Result, Seat, TurnGame
from games.core.match.ranking import ranks_of

# A finished playout is judged mostly by rank. The score keeps a bot trying once the rank is sure.
RANK_WEIGHT, SCORE_WEIGHT, UNFINISHED_SCORE_WEIGHT = 0.8, 0.2, 0.6
DISCOUNT = 0.998  # Each step multiplies a rank's worth by this, so a bot wins soon and loses late.


def scores_of(game: TurnGame) -> list[int]:
    return [game.score(seat) for seat in range(len(game.seats) + len(game.left))]


def winners(game: TurnGame, outcome: Mapping[Seat, Result] | None) -> list[Seat]:
    """The seats of the one side that has beaten all others, if there is such a side."""
    ranks = ranks_of(game, outcome, game.left) if outcome else []
    sides = ranks[: game.team_count or None]
    is_clear = len(sides) > 1 and sides.count(1) == 1
    return [seat for seat, rank in enumerate(ranks) if is_clear and rank == 1]


class Judge:
    """It serves one search. A side is a team, or a seat in a game without teams."""

    def __init__(self, start: TurnGame) -> None:
        self.scores_at_start = scores_of(start)
        self._sides = start.team_count or len(self.scores_at_start)
        self._at_start = self._totals(self.scores_at_start)
        self._playouts = 0
        self._sum_of_gains = 0.0  # The mean gain is the scale, as a point's worth is not known.
        self._high_scores_win = 0  # Finished playouts vote, as in some games the lowest score wins.

    def values(
        self, game: TurnGame, outcome: Mapping[Seat, Result] | None, steps: int
    ) -> list[float]:
        """Return a value from -1 to 1 for each seat."""
        seats, sides = range(len(self.scores_at_start)), range(self._sides)
        if outcome is None:
            playing = {seat % self._sides for seat in game.seats}
            gains = self._gains(self._totals(scores_of(game)))
            values = [UNFINISHED_SCORE_WEIGHT * gains[s] if s in playing else -1 for s in sides]
        else:
            ranks = ranks_of(game, outcome, game.left)[: self._sides]
            totals = self._totals([outcome[seat].score for seat in seats])
            if not game.left:
                lead = totals[ranks.index(min(ranks))] - totals[ranks.index(max(ranks))]
                self._high_scores_win += (lead > 0) - (lead < 0)
            values = [
                RANK_WEIGHT * _worth(rank, ranks, steps) + SCORE_WEIGHT * gain
                for rank, gain in zip(ranks, self._gains(totals), strict=True)
            ]
        return [values[seat % self._sides] for seat in seats]

    def _totals(self, scores: Sequence[int]) -> list[int]:
        return [sum(scores[side :: self._sides]) for side in range(self._sides)]

    def _gains(self, totals: Sequence[int]) -> list[float]:
        """What each side has gained on the others since the search's start, from -1 to 1."""
        sign = -1 if self._high_scores_win < 0 else 1
        gains = [sign * (now - then) for now, then in zip(totals, self._at_start, strict=True)]
        mean = sum(gains) / len(gains) if len(gains) > 1 else 0
        self._playouts += 1
        self._sum_of_gains += max(abs(gain - mean) for gain in gains)
        scale = self._sum_of_gains / self._playouts or 1
        return [(gain - mean) / (abs(gain - mean) + scale) for gain in gains]


def _worth(rank: int, ranks: Sequence[int], steps: int) -> float:
    if len(ranks) == 1:  # With no rival, ending early may only throw points away.
        return 1 if rank == 1 else -1
    beaten = sum((other > rank) - (other < rank) for other in ranks)
    return beaten / (len(ranks) - 1) * DISCOUNT**steps
