"""An event's big screen."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from lobby.models import Event
from lobby.views.event_lookup import with_event


@with_event
def page(request: HttpRequest, event: Event) -> HttpResponse:
    raise NotImplementedError


urlpatterns = [
    path("<str:code>/screen/", page, name="event_screen"),
]
