"""The players' profiles and the leaderboards, as pages."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from games import TickGame, registry
from games.core.match.journal import NOBODY
from games.core.protocol import RefusedError
from games.declarations import SLUG
from lobby.challenges.consent import challenges_are_on
from lobby.events import listing
from lobby.game_files import asset_urls
from lobby.languages.games import title_of
from lobby.models import Match, PlayerStats, Result, User
from lobby.results import history
from lobby.results.plot import Plot, plot
from lobby.results.ratings import Outcome, outcome_for
from lobby.text import noted
from lobby.views.endpoints import cursor_of

RIVALS_NAMED = 3


class GameLabel(NamedTuple):
    """How a game is shown. One that is no longer installed has only its slug."""

    slug: str
    title: str
    picture: str
    rated: bool = False


class Record(NamedTuple):
    game: GameLabel
    stats: PlayerStats
    plot: Plot | None


class Played(NamedTuple):
    """A match, from one player's side."""

    match: Match
    game: GameLabel
    own: Result
    others: list[Result]
    outcome: Outcome

    @property
    def partners(self) -> list[Result]:
        return [each for each in self.others if each.team_letter and each.team == self.own.team]

    @property
    def rivals(self) -> list[Result]:
        return [each for each in self.others if each.team is None or each.team != self.own.team]

    @property
    def has_rank(self) -> bool:
        """A rank says more than "Lost" only if there were several rival players or teams."""
        return len({each.team_letter or each.seat for each in self.rivals}) > 1

    @property
    def named_partners(self) -> list[str]:
        return [noted(each.name, each.departure) for each in self.partners[:RIVALS_NAMED]]

    @property
    def more_partners(self) -> int:
        return len(self.partners[RIVALS_NAMED:])

    @property
    def named_rivals(self) -> list[str]:
        return [noted(each.name, each.departure) for each in self.rivals[:RIVALS_NAMED]]

    @property
    def more_rivals(self) -> int:
        return len(self.rivals[RIVALS_NAMED:])


@require_safe
def profile(request: HttpRequest, name: str) -> HttpResponse:
    player = get_object_or_404(User, username=name)
    try:
        before = cursor_of(request)
    except RefusedError:
        return redirect("player", player.username)
    own = player == request.user
    page = history.matches_of(player, before, private_too=own)
    events, events_page = listing.attended_by(player, request.GET.get("events"), unlisted_too=own)
    context = {
        "player": player,
        "own": own,
        "challenges_are_on": challenges_are_on(),
        "is_blocked": isinstance(request.user, User)
        and request.user.blocks.filter(blocked=player).exists(),
        "records": _records(player),
        "events": events,
        "events_page": events_page,
        "history": _played(player, page.matches),
        "is_newest": before is None,
        "older": page.before,
    }
    return render(request, "players/profile.html", context)


@require_safe
def leaderboard(request: HttpRequest, game: str) -> HttpResponse:
    slug, labels = game.lower(), _labels()
    if slug not in labels:  # A game that was removed keeps its leaderboard.
        if not (SLUG.fullmatch(slug) and history.has_ratings(slug)):
            raise Http404
        labels[slug] = _label(slug, labels)._replace(rated=True)
    label = labels[slug]
    board = history.leaderboard(label.slug, request.GET.get("page"))
    context = {
        "game": label,
        "tabs": [each for each in labels.values() if each.rated or each == label],
        "places": board.places,
        "page": board.page,
    }
    return render(request, "players/leaderboard.html", context)


@require_safe
def first_leaderboard(request: HttpRequest) -> HttpResponse:
    labels = sorted(_labels().values(), key=lambda label: not label.rated)
    return redirect("leaderboard", history.busiest([label.slug for label in labels]))


def _labels() -> dict[str, GameLabel]:
    return {
        slug: GameLabel(
            slug,
            title_of(slug),
            asset_urls(game).picture,
            rated=game.rules.players[-1] > 1
            and not (issubclass(game.rules, TickGame) and game.rules.drop_in),
        )
        for slug, game in registry.installed().items()
    }


def _label(slug: str, labels: dict[str, GameLabel]) -> GameLabel:
    return labels.get(slug) or GameLabel(slug, slug, asset_urls(None).picture)


def _records(player: User) -> list[Record]:
    labels = _labels()
    plots = {game: plot(curve) for game, curve in history.rating_curves(player).items()}
    played = player.stats.exclude(wins=0, draws=0, losses=0, rated_matches=0)
    return [
        Record(_label(stats.game, labels), stats, plots.get(stats.game))
        for stats in played.order_by("-rated_matches", "game")
    ]


def _played(player: User, match_ids: Sequence[str]) -> list[Played]:
    labels = _labels()
    matches = Match.objects.prefetch_related("results").in_bulk(match_ids)
    played = []
    for match in filter(None, map(matches.get, match_ids)):
        results = sorted(match.results.all(), key=lambda result: (result.rank or 0, result.seat))
        own = [result for result in results if result.user_id == player.pk]
        others = [r for r in results if r.user_id != player.pk and r.name != NOBODY.name]
        outcome = outcome_for(player.pk, results)
        played.append(Played(match, _label(match.game, labels), own[0], others, outcome))
    return played


urlpatterns = [
    path("players/<path:name>/", profile, name="player"),
    path("leaderboard/", first_leaderboard, name="leaderboards"),
    path("leaderboard/<str:game>/", leaderboard, name="leaderboard"),
]
