"""An event's big screen. It shows the same to everybody, and needs no login."""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from games import registry
from lobby.models import Event
from lobby.rooms.links import leads_only_here, shareable
from lobby.views.event_lookup import with_event
from lobby.views.games import describe


@require_safe
@with_event
def page(request: HttpRequest, event: Event) -> HttpResponse:
    link = shareable(request, event.get_absolute_url())
    context = {
        "event": event,
        "play_link": link,
        "site": urlsplit(link).netloc,
        "only_here": leads_only_here(link),
        "messages": (),  # The user's messages are not for the room, and wait for another page.
        "setup": {
            # It is not `brief`, because the host may correct a result of an earlier round.
            "socket": f"{event.socket_path}?watch",
            "games": {slug: describe(game) for slug, game in registry.installed().items()},
            "round": event.rounds_started,
        },
    }
    return render(request, "events/screen.html", context)


urlpatterns = [
    path("<str:code>/screen/", page, name="event_screen"),
]
