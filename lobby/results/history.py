"""Reads what players have done: their matches, their ratings over time, and the leaderboards."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Count, Exists, OuterRef, QuerySet

from lobby.models import PlayerStats, Result, User

MATCHES_A_PAGE = 20
PLAYERS_A_PAGE = 50
PLOTTED_MATCHES = 100
# A result's game and privacy are its match's, so no index can pick them out of a player's results.
# A request therefore reads only so many, however long the player's history is.
MAX_RESULTS_READ = 2000


class MatchPage(NamedTuple):
    matches: list[str]
    before: int | None  # A request for the next page passes this.


def matches_of(user: User, before: int | None = None, *, private_too: bool = False) -> MatchPage:
    """The newest come first. Many private matches make a page short, but no match is skipped."""
    results = user.results.order_by("-pk")
    if before is not None:
        results = results.filter(pk__lt=before)
    beyond = results.values_list("pk", flat=True)[MAX_RESULTS_READ:].first()
    if beyond is not None:
        results = results.filter(pk__gt=beyond)
    if not private_too:
        results = results.filter(match__private=False)
    # Someone who rejoined a drop-in round has several results in it.
    earlier = Result.objects.filter(match=OuterRef("match"), user=user, seat__lt=OuterRef("seat"))
    rows = list(results.exclude(Exists(earlier)).values_list("pk", "match")[: MATCHES_A_PAGE + 1])
    matches = [match for _, match in rows[:MATCHES_A_PAGE]]
    if len(rows) > MATCHES_A_PAGE:
        return MatchPage(matches, rows[MATCHES_A_PAGE - 1][0])
    return MatchPage(matches, None if beyond is None else beyond + 1)


def rating_curves(user: User) -> dict[str, list[int]]:
    """For each game, list the rating before the latest matches and then after each of them."""
    rated = user.results.filter(rating_after__isnull=False).order_by("-pk")
    changes = rated.values_list("match__game", "rating_before", "rating_after")[:MAX_RESULTS_READ]
    curves: dict[str, list[int]] = defaultdict(list)
    for game, before, after in changes:
        if before is not None and after is not None and len(curves[game]) <= PLOTTED_MATCHES:
            curves[game][:1] = before, after
    return dict(curves)


def has_ratings(game: str) -> bool:
    return PlayerStats.objects.filter(game=game, rated_matches__gt=0).exists()


def busiest(games: Sequence[str]) -> str:
    """Return the game with the longest leaderboard, or the first of several such."""
    players = dict(_ranked().filter(game__in=games).values_list("game").annotate(Count("user")))
    return max(games, key=lambda game: players.get(game, 0))


class Place(NamedTuple):
    rank: int
    stats: PlayerStats


class Leaderboard(NamedTuple):
    places: list[Place]
    page: Page[int]


def leaderboard(game: str, page_number: str | None) -> Leaderboard:
    """Equal ratings share a rank, also across pages. A number out of range gets the last page."""
    order = "provisional", "-rating", "user"
    ranked = _ranked().filter(game=game).order_by(*order)
    page = Paginator(ranked.values_list("pk", flat=True), PLAYERS_A_PAGE).get_page(page_number)
    rows = list(
        PlayerStats.objects.filter(pk__in=list(page)).select_related("user").order_by(*order)
    )
    ranks = {}
    if rows:
        top = rows[0]
        # With `provisional=False`, SQLite would not use the index for the columns after it.
        equals = ranked.filter(provisional__in=[top.provisional], rating=top.rating)
        equals_before = equals.filter(user__lt=top.user_id).count()
        ranks[top.provisional, top.rating] = page.start_index() - equals_before
    places = [
        Place(ranks.setdefault((stats.provisional, stats.rating), position), stats)
        for position, stats in enumerate(rows, page.start_index())
    ]
    return Leaderboard(places, page)


def _ranked() -> QuerySet[PlayerStats]:
    banned = User.objects.filter(is_active=False)
    return PlayerStats.objects.filter(rated_matches__gt=0).exclude(user__in=banned)
