"""Counts ended matches into their players' records and ratings."""

from collections.abc import Sequence
from typing import Literal

from openskill.models import BradleyTerryFull

from lobby.models import Career, Match, Result
from lobby.models.stats import FIRST_RATING

POINTS_PER_MU = 24  # a first win against an equal is worth about 60

Outcome = Literal["won", "drawn", "lost", "alone", "aborted"]

_model = BradleyTerryFull()


def count_matches(matches: Sequence[tuple[Match, Sequence[Result]]]) -> None:
    """Call it in the results' transaction, before they are saved: it fills them in."""
    careers = _locked_careers(
        {(each.user_id, match.game) for match, rows in matches for each in rows if each.user_id}
    )
    for match, results in matches:
        for user in {result.user_id for result in results} - {None}:
            career, outcome = careers[user, match.game], outcome_for(user, results)
            career.wins += outcome == "won"
            career.draws += outcome == "drawn"
            career.losses += outcome == "lost"
        if match.rated:
            # A player whose account has gone still counts as an opponent, at the first rating.
            _rate(results, [careers.get((each.user_id, match.game), Career()) for each in results])
    fields = ["wins", "draws", "losses", "rated_matches", "rating", "mu", "sigma"]
    Career.objects.bulk_create(
        careers.values(), update_conflicts=True, update_fields=fields, unique_fields=["pk"]
    )  # one statement for all, and far cheaper to build than bulk_update's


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


def _locked_careers(keys: set[tuple[int, str]]) -> dict[tuple[int | None, str], Career]:
    """Locked in one order, so that two matches of one player count one after the other."""
    missing = [Career(user_id=user, game=game) for user, game in sorted(keys)]
    Career.objects.bulk_create(missing, ignore_conflicts=True)
    users, games = {user for user, _ in keys}, {game for _, game in keys}
    careers = Career.objects.filter(user__in=users, game__in=games).order_by("user", "game")
    return {(career.user_id, career.game): career for career in careers.select_for_update()}


def _rate(results: Sequence[Result], careers: Sequence[Career]) -> None:
    teams = [[_model.rating(career.mu, career.sigma)] for career in careers]
    rated = _model.rate(teams, ranks=[float(result.rank or 0) for result in results])
    for result, career, (rating,) in zip(results, careers, rated, strict=True):
        result.rating_before = career.rating
        mu = _model.mu if career.mu is None else career.mu
        # The model counts a match against each opponent, which would make a big field swing wildly.
        career.mu, career.sigma = mu + (rating.mu - mu) / (len(results) - 1), rating.sigma
        career.rating = round(FIRST_RATING + POINTS_PER_MU * (career.mu - _model.mu))
        career.rated_matches += 1
        result.rating_after = career.rating
