"""Finds the event that a page's address names."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.core.protocol import RefusedError
from lobby.events.finding import find_event
from lobby.models import Event, User
from lobby.rate_limits import address_of
from lobby.views.wording import translated


def with_event(
    view: Callable[[HttpRequest, Event], HttpResponse],
) -> Callable[[HttpRequest, str], HttpResponse]:
    """Turn a view that takes an event into one that takes the event's code."""

    def find_and_show(request: HttpRequest, code: str) -> HttpResponse:
        user = request.user if isinstance(request.user, User) else None
        try:
            event = find_event(code, address_of(request), user)
        except RefusedError as refusal:
            if refusal.reply.code == "rate_limited":
                context = {"reason": translated(refusal)}
                return render(request, "too_many_codes.html", context, status=429)
            return render(request, "no_room.html", {"typed": code}, status=404)
        return view(request, event)

    return find_and_show
