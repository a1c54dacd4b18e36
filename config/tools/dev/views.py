"""The pages under /dev/, and the site's routes with these in front."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.urls import include, path
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST, require_safe

from config.middleware import content_security_policy
from config.tools.dev import live, rehearsals
from games import Options, registry
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.models import Token
from lobby.views.games import describe
from lobby.views.pages import enter
from lobby.views.starting import chosen_options
from lobby.views.wording import translated


@require_safe
def games(request: HttpRequest) -> HttpResponse:
    installed = registry.installed().values()
    forms = [_form(game, {}, max(game.rules.players[0], 2)) for game in installed]
    return render(request, "dev/games.html", {"forms": forms})


@require_POST
def begin(request: HttpRequest) -> HttpResponse:
    form = request.POST
    last = rehearsals.find(form.get("last", ""))
    try:
        room = rehearsals.begin(
            form.get("game", ""), chosen_options(form), _number(form.get("players"))
        )
    except RefusedError as refusal:
        messages.error(request, translated(refusal))
        return redirect("dev-rehearsal", last.code) if last else redirect("dev")
    live.faults.clear()
    if last:
        rehearsals.end(last)
    return redirect("dev-rehearsal", room.code)


@require_safe
def rehearsal(request: HttpRequest, code: str) -> HttpResponse:
    if (room := rehearsals.find(code)) is None:
        return redirect("dev")
    players = rehearsals.players_in(room)
    context = {
        "room": room,
        "form": _form(registry.installed()[room.game], room.options, players),
        "names": [rehearsals.player(number).username for number in range(players)],
        "note": rehearsals.notes.pop(room.code, ""),
    }
    return render(request, "dev/rehearsal.html", context)


@require_safe
@never_cache
@xframe_options_sameorigin
def pane(request: HttpRequest, code: str, number: int | None = None) -> HttpResponse:
    """Show the room's own page as one player sees it or, without a number, as a stranger does."""
    room = rehearsals.find(code)
    if room is None or (number is not None and number >= rehearsals.players_in(room)):
        raise Http404
    user = None if number is None else rehearsals.player(number)
    request.user = user or AnonymousUser()
    page = enter(request, room.code, watching=user is None)
    assert isinstance(page, TemplateResponse)
    assert page.context_data
    page.template_name = "dev/pane.html"
    if user:
        page.context_data["setup"]["socket"] += f"?token={Token.objects.issue(user)}"
    page["Content-Security-Policy"] = content_security_policy(request, frame_ancestors="'self'")
    return page


def _form(game: registry.Installed, options: Options, players: int) -> dict[str, Any]:
    rules = game.rules
    chosen = rules.with_defaults(options)
    return {
        "game": describe(game),
        "counts": rules.players,
        "players": players,
        "options": [(name, choices, chosen[name]) for name, choices in rules.choices.items()],
    }


def _number(typed: str | None) -> int:
    try:
        return int(typed or "")
    except ValueError:
        raise RefusedError(Message.NO_PLAYER_COUNT) from None


urlpatterns = [
    path("dev/", games, name="dev"),
    path("dev/state", live.state, name="dev-state"),
    path("dev/rehearsals/", begin, name="dev-begin"),
    path("dev/rehearsals/<str:code>/", rehearsal, name="dev-rehearsal"),
    path("dev/rehearsals/<str:code>/watch/", pane, name="dev-pane"),
    path("dev/rehearsals/<str:code>/<int:number>/", pane, name="dev-pane"),
    path("", include("config.urls")),
]
