"""The hall and the rooms, as pages."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.urls import include, path, reverse
from django.utils.translation import get_language
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from games import Game, registry
from games.core.protocol import RefusedError
from games.core.room import chat
from lobby import inbox
from lobby.challenges.consent import challenges_are_on
from lobby.events import listing
from lobby.models import Challenge, Event, Pairing, Room, SiteSettings, Ticket, User
from lobby.models.prepared import Parameter, PreparedQuery
from lobby.rate_limits import address_of
from lobby.rooms.browsers import mark_browser
from lobby.rooms.codes import clean_code
from lobby.rooms.finding import WATCH_KEY, find_by_watch_key, find_room
from lobby.rooms.links import leads_only_here, shareable
from lobby.views import playing_on
from lobby.views.event_lookup import with_event
from lobby.views.games import describe, option_fields
from lobby.views.wording import translated


class WayBack(NamedTuple):
    """How the user gets from a room to its event."""

    url: str
    hosts: bool
    plays: bool


@require_safe
def hall(request: HttpRequest) -> HttpResponse:
    games = {slug: describe(game) for slug, game in registry.installed().items()}
    cards = [
        (games[slug], _usual_fields(game.rules, get_language()))
        for slug, game in registry.installed().items()
    ]
    user = request.user if isinstance(request.user, User) else None
    items = [entry.item() for entry in inbox.entries_for([user.pk])[user.pk]] if user else []
    own_events, listed_events = listing.in_hall(user)
    context = {
        "games": games,
        "cards": cards,
        "inbox": items,
        "switches": SiteSettings.current(),
        "own_events": own_events,
        "listed_events": listed_events,
    }
    return render(request, "hall.html", context)


@cache
def _usual_fields(rules: type[Game], language: str) -> list[dict[str, object]]:
    """The fields' help is in the active language, which is an argument only to key the cache."""
    return [field._asdict() for field in option_fields(rules)]


@require_safe
def join(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("code", "")
    if link := re.search(f"/watch/({WATCH_KEY})", typed.lower()):
        return redirect("watch_only", link[1])
    if Event.objects.filter(code=clean_code(typed)).exists():
        return with_event(lambda request, event: redirect(event))(request, typed)
    found = _find(request, typed)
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
    socket = f"{room.socket_path}?watch" if watching else room.socket_path
    play_link = shareable(request, room.get_absolute_url())
    return _room_page(request, room, socket, play_link, watching=watching)


@require_safe
def watch_only(request: HttpRequest, key: str) -> HttpResponse:
    room = find_by_watch_key(key)
    if room is None or not room.is_playable:
        return _no_room(request, room, typed="")
    return _room_page(request, room, room.watch_socket_path, play_link="", watching=True)


@gzip_page
def _room_page(
    request: HttpRequest, room: Room, socket: str, play_link: str, *, watching: bool
) -> HttpResponse:
    """A compressed page's length can give its secrets away to whoever can put guesses into it.

    This page is safe, as it shows a logged-in user no part of the request but the room's address,
    and that address must be known in order to ask for it. The hall is not, and is sent as it is.
    """
    game = describe(registry.installed()[room.game])
    game["dropIn"] &= room.policy.rematches
    if room.policy.position_seats:
        game["fewest"] = room.capacity
    seats_are_fixed = room.policy.reserved or room.policy.position_seats
    watch_link = shareable(request, room.watch_url)
    pairing = _pairing_in.first(room.pk)
    way_back = _way_back(request, pairing) if pairing else None
    if not play_link:
        room.code = ""  # No template can give away a code that it does not have.
    context = {
        "room": room,
        "game": game,
        "watching": watching,
        "pairing": pairing,
        "event_url": way_back and way_back.url,
        "hosts": way_back and way_back.hosts and not watching,
        "challenges_are_on": not (watching or pairing) and challenges_are_on(),
        "play_link": play_link,
        "watch_link": watch_link,
        "site": urlsplit(watch_link).netloc,
        "only_here": leads_only_here(watch_link),
        **playing_on.about_room(request, room),
        "setup": {
            "game": game,
            "socket": socket,
            "watching": watching,
            "wantsSeat": not watching and "spectate" not in request.GET,
            "reserved": room.reserved,
            "chatLimit": chat.MAX_LENGTH,
            "event": pairing
            and {
                "returnTo": way_back.url if way_back and way_back.plays and not watching else None
            },
            "matchPage": reverse("match", args=["ID"]),
            "teamChoice": game["teams"] > 1 and not seats_are_fixed,
            "movesFor": room.policy.position_seats if room.policy.alone else None,
            "firstMoveMs": room.policy.first_move_ms,
            "afterCallOff": _after_call_off(room),
        },
    }
    response = TemplateResponse(request, "room.html", context)
    mark_browser(request, response)
    return response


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
    pairing = _pairing_in.first(room.pk) if room else None
    if pairing and (way_back := _way_back(request, pairing)):
        return redirect(way_back.url)
    tickets = Ticket.objects.filter(user=user, room=None, game__in=registry.installed())
    queue = _after_call_off(room) if room and room.reserved else None
    if room and queue and tickets.filter(game=room.game).exists():
        return redirect(queue)  # The match was called off, and their place is kept.
    return _no_room(request, room, typed)


def _no_room(request: HttpRequest, room: Room | None, typed: str) -> HttpResponse:
    last_match = room.matches.exclude(ended_at=None).order_by("ended_at").last() if room else None
    challenge = Challenge.objects.filter(room=room).exclude(outcome="").first() if room else None
    context = {"typed": typed, "room": room, "last_match": last_match, "challenge": challenge}
    return render(request, "no_room.html", context, status=404)


@PreparedQuery
def _pairing_in(room: Parameter) -> QuerySet[Pairing]:
    return Pairing.objects.filter(room=room)


def _way_back(request: HttpRequest, pairing: Pairing) -> WayBack | None:
    """A room's link must not give an unlisted event away to somebody who is not in it."""
    event, user = pairing.event, request.user
    member = event.members.filter(user=user).first() if isinstance(user, User) else None
    hosts = isinstance(user, User) and user.pk in event.host_ids()
    if not (member or hosts or event.listed):
        return None
    url = reverse("event_host" if hosts else "event", args=[event.code])
    return WayBack(url, hosts, plays=member is not None and member.pk in pairing.members)


def _after_call_off(room: Room) -> str | None:
    queue = f"{reverse('queue', args=[room.game])}?called-off"
    return queue if room.policy.origin == "queue" else None


urlpatterns = [
    path("", hall, name="hall"),
    path("join/", join, name="join"),
    path("", include("lobby.views.starting")),
    path("rooms/<str:code>/", enter, {"watching": False}, name="room"),
    path("rooms/<str:code>/watch/", enter, {"watching": True}, name="watch"),
    path("watch/<str:key>/", watch_only, name="watch_only"),
]
