"""The HTTP API's requests about events. docs/events-api.md describes them."""

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.urls import re_path
from msgspec import Struct, structs

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.events import controls, members, rounds
from lobby.events.creating import EventRequest, create_event
from lobby.events.finding import find_event
from lobby.events.summary import EventRecord
from lobby.models import Event, User
from lobby.rate_limits import address_of
from lobby.rooms.browsers import browser_of
from lobby.rooms.links import shareable
from lobby.views.endpoints import Endpoint, answer
from lobby.worker.database import DEADLOCK, sqlstate


class Body(Struct, forbid_unknown_fields=True): ...


class Pause(Body):
    message: str = ""


class Named(Body):
    name: str


class Rename(Named):
    to: str


class Cohost(Named):
    on: bool = True


class Swap(Body):
    names: tuple[str, str]


class OneRoom(Body):
    round: int
    room: int


class Correction(OneRoom):
    ranks: list[int | None]


class EventsEndpoint(Endpoint):
    def post(self, request: HttpRequest) -> HttpResponse:
        return _answer_with(request, create_event(self.user(), self.body(EventRequest)), 201)


class EventEndpoint(Endpoint):
    def get(self, request: HttpRequest, code: str) -> HttpResponse:
        return _answer_with(request, find_event(code, address_of(request), self.viewer()))


class ActionEndpoint(Endpoint):
    def post(self, request: HttpRequest, code: str, action: str) -> HttpResponse:
        """PostgreSQL undoes one side of a deadlock whole, so the action can be tried again."""
        while True:
            try:
                return self._act(request, code, action)
            except OperationalError as error:
                if sqlstate(error) != DEADLOCK:
                    raise

    def _act(self, request: HttpRequest, code: str, action: str) -> HttpResponse:
        user = self.user()
        event = find_event(code, address_of(request), user)
        if action == "join":
            members.join(event, user, browser_of(request.headers.get("Cookie", "")))
        elif action == "leave":
            members.leave(event, user)
        elif event.is_hosted_by(user):
            self._act_as_host(event, user, action)
        else:
            raise RefusedError(Message.NOT_HOST)
        return _answer_with(request, event)

    def _act_as_host(self, event: Event, user: User, action: str) -> None:
        match action:
            case "rounds":
                rounds.start_round(event, self.body(rounds.RoundRequest))
            case "draft":
                rounds.draft_round(event, self.body(rounds.RoundRequest))
            case "swap":
                rounds.swap(event, self.body(Swap).names)
            case "pause":
                controls.pause(event, self.body(Pause).message)
            case "resume":
                controls.resume(event)
            case "lock" | "unlock":
                controls.change_settings(event, controls.Settings(locked=action == "lock"))
            case "settings":
                controls.change_settings(event, self.body(controls.Settings))
            case "end":
                controls.end_match(event, *structs.astuple(self.body(OneRoom)))
            case "result":
                controls.correct_result(event, *structs.astuple(self.body(Correction)))
            case "finish":
                controls.finish(event)
            case "remove":
                members.remove(event, self.body(Named).name)
            case "readmit":
                members.readmit(event, self.body(Named).name)
            case "rename":
                members.rename(event, *structs.astuple(self.body(Rename)))
            case "cohost":
                if event.cohosts.contains(user):
                    raise RefusedError(Message.NOT_FIRST_HOST)
                asked = self.body(Cohost)
                members.set_cohost(event, asked.name, on=asked.on)
            case _:
                raise RefusedError(Message.NO_SUCH_ENDPOINT)


def _answer_with(request: HttpRequest, event: Event, status: int = 200) -> HttpResponse:
    url = shareable(request, event.get_absolute_url())
    summary = structs.asdict(EventRecord(event).summary())
    return answer(status, **summary, url=url, socket=event.socket_path)


urlpatterns = [
    re_path(r"^events/?$", EventsEndpoint.as_view()),
    re_path(r"^events/(?P<code>[^/]+)/?$", EventEndpoint.as_view(), name="event_api"),
    re_path(r"^events/(?P<code>[^/]+)/(?P<action>\w+)/?$", ActionEndpoint.as_view()),
]
