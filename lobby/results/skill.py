"""Works out what one match does to its players' ratings. It reads and writes no rows."""

from collections.abc import Sequence
from itertools import permutations
from math import prod
from statistics import fmean
from typing import NamedTuple

from openskill.models import BradleyTerryFull

from lobby.models import PlayerStats
from lobby.models.stats import ESTABLISHED_AFTER, FIRST_RATING

POINTS_PER_MU = 24  # This makes a first win against an equal worth about 60.
MEETINGS_KEPT = 100
RECENT_MEETINGS = 10
REPEAT_WEIGHT = 0.25  # From the third on, a meeting counts this much of the one before.
NEW_UNTIL_RIVALS = 2

_model = BradleyTerryFull()


class Meeting(NamedTuple):
    """A player's result against one rival. A match of four is three meetings for each player."""

    rival: int | None
    rival_is_new: bool
    result: int  # This is 1 for a win, 0 for a draw and -1 for a loss.


class _Change(NamedTuple):
    meeting: Meeting
    weight: float
    mu_added: float
    sigma_factor: float


def rate(players: Sequence[PlayerStats], ranks: Sequence[int]) -> None:
    """Update the stats of two or more players, who finished with these ranks."""
    changes: list[list[_Change]] = [[] for _ in players]
    for own, other in permutations(range(len(players)), 2):
        result = _sign(ranks[other] - ranks[own])
        changes[own].append(_change(players[own], players[other], result))
    for stats, its in zip(players, changes, strict=True):
        mu, sigma = _skill(stats)
        # A sum would make a big field swing wildly.
        stats.mu = mu + fmean(each.mu_added * each.weight for each in its)
        stats.sigma = sigma * prod(each.sigma_factor**each.weight for each in its)
        stats.rating = round(FIRST_RATING + POINTS_PER_MU * (stats.mu - _model.mu))
        stats.rated_matches += 1
        stats.weighted_matches += fmean(each.weight for each in its)
        stats.provisional = stats.weighted_matches < ESTABLISHED_AFTER
        stats.meetings = [*stats.meetings, *(each.meeting for each in its)][-MEETINGS_KEPT:]


def _change(own: PlayerStats, rival: PlayerStats, result: int) -> _Change:
    # A draw is halfway between a win and a loss. The model is never given a tie, as it is meant to
    # give tied players the same change, however unequal they are.
    outcomes = {1: [[1.0, 2.0]], -1: [[2.0, 1.0]], 0: [[1.0, 2.0], [2.0, 1.0]]}[result]
    teams = [[_model.rating(*_skill(stats))] for stats in (own, rival)]
    after = [_model.rate(teams, ranks=ranks)[0][0] for ranks in outcomes]
    mu, sigma = _skill(own)
    others = {Meeting(*each).rival for each in rival.meetings[-RECENT_MEETINGS:]} - {own.user_id}
    meeting = Meeting(rival.user_id, rival.provisional and len(others) < NEW_UNTIL_RIVALS, result)
    weight = _weight(own, rival, meeting)
    return _Change(meeting, weight, fmean(each.mu for each in after) - mu, after[0].sigma / sigma)


def _weight(own: PlayerStats, rival: PlayerStats, meeting: Meeting) -> float:
    """Meeting one rival again says less and less, and all new accounts count as one rival.

    Losses fade as wins do. Otherwise the best player of a small club would sink.
    """
    kept = _results_against(meeting, own.meetings)
    recent = _results_against(meeting, own.meetings[-RECENT_MEETINGS:])
    # Two who play only each other must not stay in the wrong order for ever.
    if meeting.result == _sign(sum(recent)) == _sign(rival.rating - own.rating) != 0:
        return 1
    # Without this share, two accomplices could take turns, each until the other is forgotten.
    usual = RECENT_MEETINGS * len(kept) // max(RECENT_MEETINGS, len(own.meetings))
    return REPEAT_WEIGHT ** max(0, len(recent) - 1, usual - 1)


def _results_against(meeting: Meeting, earlier: Sequence[Meeting]) -> list[int]:
    return [
        result
        for rival, rival_is_new, result in earlier
        if rival == meeting.rival or (rival_is_new and meeting.rival_is_new)
    ]


def _skill(stats: PlayerStats) -> tuple[float, float]:
    if stats.mu is None or stats.sigma is None:
        return _model.mu, _model.sigma
    return stats.mu, stats.sigma


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
