"""An event's lasting page, and its CSV file."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from lobby.models import Event
from lobby.views.event_lookup import with_event


@with_event
def page(request: HttpRequest, event: Event) -> HttpResponse:
    raise NotImplementedError


urlpatterns = [
    path("<str:code>/results/", page, name="event_results"),
    path("<str:code>/results.csv", page, name="event_csv"),
]
