"""The page of an ended match: its result and its replay."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from games import registry
from lobby.models import Match, Replay, Room
from lobby.views.games import describe, describe_removed


@require_safe
def result(request: HttpRequest, match_id: str) -> HttpResponse:
    match = get_object_or_404(Match.objects.ended(), pk=match_id.lower())
    results = list(match.results.select_related("user").order_by("rank", "seat"))
    context = {
        "match": match,
        "standings": results,
        "winners": [each.name for each in results if each.rank == 1],
        "rated": any(each.rating_change for each in results),
    }
    if installed := registry.installed().get(match.game):
        game = describe(installed)
        context["room"] = Room.objects.listed().filter(matches=match).first()
    else:
        game = describe_removed(match)
    context |= {"game": game, "removed": not installed}
    if Replay.objects.filter(match=match).exists():
        context["setup"] = {"game": game, "replay": reverse("replay", args=[match.id])}
    return render(request, "match.html", context)


urlpatterns = [path("matches/<slug:match_id>/", result, name="match")]
