"""The page of an ended match: its result and its replay."""

from typing import cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from games import registry
from games.core.protocol import RefusedError
from lobby.events.listing import pairing_of
from lobby.languages.games import game_text
from lobby.models import Match, Room, User
from lobby.records.exporting import notation_of
from lobby.results import replays, reviews
from lobby.views import playing_on
from lobby.views.games import describe_played
from lobby.views.wording import translated


@require_safe
def result(request: HttpRequest, match_id: str) -> HttpResponse:
    match = get_object_or_404(Match.objects.ended(), pk=match_id.lower())
    results = list(match.results.select_related("user").order_by("rank", "seat"))
    teams = {each.team for each in results if each.team is not None}
    context: dict[str, object] = {
        "match": match,
        "pairing": pairing_of(match, request.user if isinstance(request.user, User) else None),
        "origin": getattr(match, "origin", None),
        "notation": notation_of(match) if match.has_whole_journal() else None,
        "standings": results,
        "together": teams == {0},
        "rival_teams": len(teams) > 1,
        "ranked": any(each.rank for each in results),
        "winning_teams": sorted({each.team_letter for each in results if each.rank == 1} - {""}),
        "winners": [each.shown_name for each in results if each.rank == 1],
        "rated": any(each.rating_change for each in results),
        "alone": len({each.user_id or -each.pk for each in results}) == 1,
        **playing_on.about_match(request, match, results),
    }
    if installed := registry.installed().get(match.game):
        context["room"] = Room.objects.listed().filter(matches=match).first()
    game = describe_played(match, installed) | ({"teams": len(teams)} if teams else {})
    context |= {"game": game, "removed": not installed}
    try:
        parts = replays.parts_of(match)
    except RefusedError as refusal:
        parts, context["why_no_replay"] = None, translated(refusal)
    if parts is not None:
        own = (each.seat for each in results if each.user == request.user)
        names = {each.seat: each.shown_name for each in results}
        players = [each | {"name": names[cast(int, each["seat"])]} for each in match.players()]
        context["setup"] = {
            "game": game,
            "replay": {"match": match.id, "options": match.options, "players": players},
            "parts": [
                {"url": reverse("replay-part", args=[match.id, number]), "frames": part.frames}
                for number, part in enumerate(parts)
            ],
            "ownSeat": next(own, None),
            "departures": {each.seat: each.departure for each in results if each.left},
        }
        if reviews.is_available(match):
            sentence = installed and installed.bot.value_help
            context["review"] = {
                "url": reverse("review", args=[match.id]),
                "help": game_text(sentence, match.game) if sentence else "",
            }
    return render(request, "match.html", context)


urlpatterns = [path("matches/<slug:match_id>/", result, name="match")]
