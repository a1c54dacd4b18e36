"""An event's pages for its members and its host."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from lobby.models import Event
from lobby.views.event_lookup import with_event


@with_event
def page(request: HttpRequest, event: Event) -> HttpResponse:
    raise NotImplementedError


urlpatterns = [
    path("new/", page, name="new_event"),
    path("<str:code>/", page, name="event"),
    path("<str:code>/host/", page, name="event_host"),
]
