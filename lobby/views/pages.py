"""The hall and the rooms, as pages."""

from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.urls import include, path, reverse
from django.views.decorators.http import require_safe

from games import registry
from games.core.protocol import RefusedError
from games.core.room import chat
from lobby.models import Room, Ticket, User
from lobby.rate_limits import address_of
from lobby.rooms.codes import clean_code
from lobby.rooms.finding import find_room
from lobby.rooms.links import leads_only_here, shareable
from lobby.views.games import describe
from lobby.views.wording import translated


@require_safe
def hall(request: HttpRequest) -> HttpResponse:
    games = {slug: describe(game) for slug, game in registry.installed().items()}
    own_rooms = []
    if request.user.is_authenticated:
        seated_in = Room.objects.playable().filter(seats__user=request.user)
        own_rooms = [(room, games[room.game]) for room in seated_in.order_by("-pk")]
    return render(request, "hall.html", {"games": games, "own_rooms": own_rooms})


@require_safe
def join(request: HttpRequest) -> HttpResponse:
    found = _find(request, request.GET.get("code", ""))
    return redirect(found) if isinstance(found, Room) else found


@require_safe
def enter(request: HttpRequest, code: str, *, watching: bool) -> HttpResponse:
    room = _find(request, code)
    if not isinstance(room, Room):
        return room
    if code != room.code:
        return redirect("watch" if watching else "room", room.code)
    if not watching and not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    game = describe(registry.installed()[room.game])
    play_link = shareable(request, room.get_absolute_url())
    context = {
        "room": room,
        "game": game,
        "watching": watching,
        "play_link": play_link,
        "watch_link": shareable(request, reverse("watch", args=[room.code])),
        "site": urlsplit(play_link).netloc,
        "only_here": leads_only_here(play_link),
        "setup": {
            "game": game,
            "socket": f"{room.socket_path}?watch" if watching else room.socket_path,
            "watching": watching,
            "wantsSeat": not watching and "spectate" not in request.GET,
            "reserved": room.reserved,
            "chatLimit": chat.MAX_LENGTH,
            "matchPage": reverse("match", args=["ID"]),
            "firstMoveMs": room.policy.first_move_ms,
            "afterCallOff": _after_call_off(room),
        },
    }
    return TemplateResponse(request, "room.html", context)


def _find(request: HttpRequest, typed: str) -> Room | HttpResponse:
    """Return the open room with this code, or the response to give if there is none."""
    user = request.user if isinstance(request.user, User) else None
    try:
        if room := find_room(typed, address_of(request), user):
            return room
    except RefusedError as refusal:
        return render(request, "too_many_codes.html", {"reason": translated(refusal)}, status=429)
    # It may have closed, or lack its game.
    room = Room.objects.filter(code=clean_code(typed)).first()
    tickets = Ticket.objects.filter(user=user, room=None, game__in=registry.installed())
    if room and room.reserved and tickets.filter(game=room.game).exists():
        return redirect(_after_call_off(room))  # The match was called off, and their place is kept.
    return render(request, "no_room.html", {"typed": typed, "room": room}, status=404)


def _after_call_off(room: Room) -> str:
    queue = f"{reverse('queue', args=[room.game])}?called-off"
    return queue if room.policy.origin == "queue" else reverse("hall")


urlpatterns = [
    path("", hall, name="hall"),
    path("join/", join, name="join"),
    path("", include("lobby.views.starting")),
    path("rooms/<str:code>/", enter, {"watching": False}, name="room"),
    path("rooms/<str:code>/watch/", enter, {"watching": True}, name="watch"),
]
