"""Counts ended matches into their players' records and ratings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from openskill.models import BradleyTerryFull

from lobby.models import Match, PlayerStats, Result
from lobby.models.stats import FIRST_RATING

POINTS_PER_MU = 24  # This makes a first win against an equal worth about 60.

Outcome = Literal["won", "drawn", "lost", "alone", "aborted"]

_model = BradleyTerryFull()


def update_ratings(match_ids: Sequence[str]) -> None:
    ranked = Result.objects.filter(match__in=match_ids).exclude(rank=None).select_related("match")
    matches: defaultdict[Match, list[Result]] = defaultdict(list)
    for result in ranked.order_by("pk"):
        matches[result.match].append(result)
    stats = _locked_stats(
        {(r.user_id, match.game) for match in matches for r in matches[match] if r.user_id}
    )
    for match, results in matches.items():
        for user in {result.user_id for result in results} - {None}:
            own, outcome = stats[user, match.game], outcome_for(user, results)
            own.wins += outcome == "won"
            own.draws += outcome == "drawn"
            own.losses += outcome == "lost"
        if match.rated:
            # A player whose account was deleted still counts as an opponent, at the first rating.
            _rate(results, [stats.get((r.user_id, match.game), PlayerStats()) for r in results])
    totals = ["wins", "draws", "losses", "rated_matches", "rating", "mu", "sigma"]
    _save(PlayerStats, stats.values(), totals)
    rated = [result for match in matches if match.rated for result in matches[match]]
    _save(Result, rated, ["rating_before", "rating_after"])


def outcome_for(user: int | None, results: Sequence[Result]) -> Outcome:
    """Someone who rejoined a drop-in round has several seats, and is judged by the best."""
    own = [result.rank for result in results if result.user_id == user and result.rank]
    rivals = [result.rank for result in results if result.user_id != user]
    if not own:
        return "aborted"
    if not rivals:
        return "alone"
    if min(own) > 1:
        return "lost"
    return "drawn" if all(rank == 1 for rank in rivals) else "won"


def _locked_stats(keys: set[tuple[int, str]]) -> dict[tuple[int | None, str], PlayerStats]:
    """Rows are locked in one order, so that two matches of one player count one after the other."""
    missing = [PlayerStats(user_id=user, game=game) for user, game in sorted(keys)]
    PlayerStats.objects.bulk_create(missing, ignore_conflicts=True)
    users, games = {user for user, _ in keys}, {game for _, game in keys}
    rows = PlayerStats.objects.filter(user__in=users, game__in=games).order_by("user", "game")
    return {(stats.user_id, stats.game): stats for stats in rows.select_for_update()}


def _rate(results: Sequence[Result], players: Sequence[PlayerStats]) -> None:
    teams = [[_model.rating(stats.mu, stats.sigma)] for stats in players]
    rated = _model.rate(teams, ranks=[float(result.rank or 0) for result in results])
    for result, stats, (rating,) in zip(results, players, rated, strict=True):
        result.rating_before = stats.rating
        mu = _model.mu if stats.mu is None else stats.mu
        # The model counts a match against each opponent, which would make a big field swing wildly.
        stats.mu, stats.sigma = mu + (rating.mu - mu) / (len(results) - 1), rating.sigma
        stats.rating = round(FIRST_RATING + POINTS_PER_MU * (stats.mu - _model.mu))
        stats.rated_matches += 1
        result.rating_after = stats.rating


def _save(model: type[Any], rows: Iterable[object], fields: list[str]) -> None:
    """This is one statement for all rows, and is far cheaper to build than `bulk_update`'s."""
    model.objects.bulk_create(
        rows, update_conflicts=True, update_fields=fields, unique_fields=["pk"]
    )
