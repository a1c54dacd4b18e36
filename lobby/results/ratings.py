"""Counts ended matches into their players' records and ratings."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal

from django.db.models import F

from lobby.models import Match, PlayerStats, Result
from lobby.results import skill

Outcome = Literal["won", "drawn", "lost", "alone", "aborted"]

RATING_FIELDS = ["rating", "mu", "sigma", "provisional"]


def opening_ratings(rooms: Collection[int]) -> defaultdict[int, dict[int, dict[str, Any]]]:
    """Return the ratings of those who sit in the rooms, by room and seat."""
    seated = PlayerStats.objects.filter(
        user__seat__room__in=rooms, user__seat__room__game=F("game")
    )
    ratings: defaultdict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
    for room, seat, *values in seated.values_list(
        "user__seat__room", "user__seat__number", *RATING_FIELDS
    ):
        ratings[room][seat] = dict(zip(RATING_FIELDS, values, strict=True))
    return ratings


def update_ratings(match_ids: Sequence[str]) -> None:
    """A match that was played on does not count, as anybody could start one move from a win."""
    whole = Result.objects.filter(match__in=match_ids, match__source_turn=None)
    ranked = whole.exclude(rank=None).select_related("match")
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
        if match.rated and len(results) > 1:  # Release 0.1.0 called a lone player's match rated.
            players = [stats.get((r.user_id, match.game)) or _deleted(r) for r in results]
            _rate(results, players)
    totals = ["wins", "draws", "losses", "rated_matches", "weighted_matches", "meetings"]
    _save(PlayerStats, stats.values(), totals + RATING_FIELDS)
    rated = [result for match in matches if match.rated for result in matches[match]]
    _save(Result, rated, ["rating_before", "rating_after"])


def outcome_for(user: int | None, results: Sequence[Result]) -> Outcome:
    """Someone who rejoined a drop-in round has several seats, and is judged by the best."""
    own = [result.rank for result in results if result.user_id == user and result.rank]
    if not own:
        return "aborted"
    if min(own) > 1:
        return "lost"
    if {result.team for result in results} == {0}:  # Everybody played on one side.
        return "won"
    if all(result.user_id == user for result in results):
        return "alone"
    return "drawn" if all(each.rank == 1 for each in results if each.user_id != user) else "won"


def _locked_stats(keys: set[tuple[int, str]]) -> dict[tuple[int | None, str], PlayerStats]:
    """Rows are locked in one order, so that two matches of one player count one after the other."""
    missing = [PlayerStats(user_id=user, game=game) for user, game in sorted(keys)]
    PlayerStats.objects.bulk_create(missing, ignore_conflicts=True)
    users, games = {user for user, _ in keys}, {game for _, game in keys}
    rows = PlayerStats.objects.filter(user__in=users, game__in=games).order_by("user", "game")
    return {(stats.user_id, stats.game): stats for stats in rows.select_for_update()}


def _deleted(result: Result) -> PlayerStats:
    """A player whose account was deleted still counts as a rival, as they stood at the start."""
    return PlayerStats(**result.match.opening_ratings.get(str(result.seat), {}))


def _rate(results: Sequence[Result], players: Sequence[PlayerStats]) -> None:
    before = [stats.rating for stats in players]
    skill.rate(players, [result.rank or 0 for result in results], [each.team for each in results])
    for result, rating, stats in zip(results, before, players, strict=True):
        result.rating_before, result.rating_after = rating, stats.rating


def _save(model: type[Any], rows: Iterable[object], fields: list[str]) -> None:
    """This is one statement for all rows, and is far cheaper to build than `bulk_update`'s."""
    model.objects.bulk_create(
        rows, update_conflicts=True, update_fields=fields, unique_fields=["pk"]
    )
