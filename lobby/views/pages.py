"""The hall, the rooms and the results, as pages."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from games import Game, TickGame, registry
from games.core.protocol import RefusedError
from lobby import rooms
from lobby.codes import clean_code
from lobby.models import Match, Room

OPTION_FIELD = "option-"  # before an option's name, so that none can clash with `game`


@require_safe
def hall(request: HttpRequest) -> HttpResponse:
    games = {slug: _describe(game.rules) for slug, game in registry.installed().items()}
    own_rooms = []
    if request.user.is_authenticated:
        seated_in = Room.objects.open().filter(seats__user=request.user, game__in=games)
        own_rooms = [(room, games[room.game]) for room in seated_in.order_by("-pk")]
    return render(request, "hall.html", {"games": games, "own_rooms": own_rooms})


@require_POST
def create(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect_to_login(reverse("hall"))
    form = request.POST
    options = {
        field.removeprefix(OPTION_FIELD): form[field]
        for field in form
        if field.startswith(OPTION_FIELD)
    }
    try:
        return redirect(
            rooms.create_room(
                request.user, form.get("game", ""), options, private="private" in form
            )
        )
    except RefusedError as refusal:
        messages.error(request, str(refusal))
        return redirect("hall")


@require_safe
def join(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("code", "")
    room = rooms.find_room(typed)
    return redirect(room) if room else _no_room(request, typed)


@require_safe
def enter(request: HttpRequest, code: str, *, watching: bool) -> HttpResponse:
    room = rooms.find_room(code)
    if room is None:
        return _no_room(request, code)
    if code != room.code:
        return redirect("watch" if watching else "room", room.code)
    if not watching and not request.user.is_authenticated:
        return redirect_to_login(room.get_absolute_url())
    game = _describe(registry.installed()[room.game].rules)
    context = {
        "room": room,
        "game": game,
        "watching": watching,
        "play_link": request.build_absolute_uri(room.get_absolute_url()),
        "watch_link": request.build_absolute_uri(reverse("watch", args=[room.code])),
        "setup": {
            "game": game,
            "socket": f"{room.socket_path}?watch" if watching else room.socket_path,
            "watching": watching,
            "matchPage": reverse("match", args=["ID"]),
        },
    }
    return render(request, "room.html", context)


@require_safe
def result(request: HttpRequest, match_id: str) -> HttpResponse:
    match = get_object_or_404(Match.objects.ended(), pk=match_id)
    installed = registry.installed().get(match.game)
    standings = match.standings()
    context = {
        "match": match,
        "game": _describe(installed.rules) if installed else {"title": match.game},
        "standings": standings,
        "winners": [standing.name for standing in standings if standing.rank == 1],
        "room": Room.objects.listed().filter(matches=match).first() if installed else None,
    }
    return render(request, "match.html", context)


def _no_room(request: HttpRequest, typed: str) -> HttpResponse:
    closed = Room.objects.filter(code=clean_code(typed)).exists()
    return render(request, "no_room.html", {"typed": typed, "closed": closed}, status=404)


def _describe(rules: type[Game]) -> dict[str, Any]:
    """What pages and their scripts know of a game."""
    return {
        "slug": rules.slug,
        "title": _(rules.title),
        "summary": _(rules.summary),
        "fewest": rules.players[0],
        "most": rules.players[-1],
        "choices": {name: list(choices) for name, choices in rules.choices.items()},
        "colours": list(rules.colours),
        "ticked": issubclass(rules, TickGame),
        "dropIn": issubclass(rules, TickGame) and rules.drop_in,
        "picture": static(f"games/{rules.slug}.svg"),
        "renderer": static(f"games/{rules.slug}.js"),
        "styles": static(f"games/{rules.slug}.css"),
    }


urlpatterns = [
    path("", hall, name="hall"),
    path("join/", join, name="join"),
    path("rooms/", create, name="create_room"),
    path("rooms/<str:code>/", enter, {"watching": False}, name="room"),
    path("rooms/<str:code>/watch/", enter, {"watching": True}, name="watch"),
    path("matches/<slug:match_id>/", result, name="match"),
]
