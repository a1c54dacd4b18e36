"""The HTTP API's requests."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from django.http import HttpRequest, HttpResponse
from django.urls import re_path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page
from msgspec import Raw, Struct

from games import registry
from games.core.protocol import RefusedError, Standing
from games.core.replay import read_recording
from lobby.models import Match
from lobby.rooms import Listing, create_room, public_rooms
from lobby.views.endpoints import Endpoint, answer


class Players(Struct):
    min: int
    max: int


class GameEntry(Struct):
    slug: str
    title: str
    players: Players
    options: Mapping[str, Sequence[int | str]]


class GameList(Struct):
    games: list[GameEntry]


class RoomList(Struct):
    rooms: list[Listing]
    next: str | None


class RoomWish(Struct, forbid_unknown_fields=True):  # a misspelt "private" must not open a room
    game: str
    options: dict[str, int | str] | None = None
    private: bool = False


class NewRoom(Struct):
    code: str
    url: str
    socket: str


class EndedMatch(Struct):
    match: str
    game: str
    reason: str
    standings: list[Standing]


class Participant(Struct):
    seat: int
    name: str
    colour: str
    bot: bool


class MatchReplay(EndedMatch):
    format: int
    options: Mapping[str, int | str]
    players: list[Participant]
    frames: list[Raw]
    secrets: list[Raw] | None


class GamesEndpoint(Endpoint):
    def get(self, request: HttpRequest) -> HttpResponse:
        games = [
            GameEntry(
                slug=rules.slug,
                title=_(rules.title),
                players=Players(rules.players[0], rules.players[-1]),
                options={name: list(choices) for name, choices in rules.choices.items()},
            )
            for rules in (game.rules for game in registry.installed().values())
        ]
        return answer(GameList(games))


class RoomsEndpoint(Endpoint):
    def get(self, request: HttpRequest) -> HttpResponse:
        page = public_rooms(_cursor(request))
        more = self.absolute(f"{request.path}?before={page.before}") if page.before else None
        return answer(RoomList(page.rooms, more))

    def post(self, request: HttpRequest) -> HttpResponse:
        owner = self.user()
        wish = self.body(RoomWish)
        room = create_room(
            owner, wish.game, wish.options or {}, private=wish.private, address=self.address
        )
        url = self.absolute(room.get_absolute_url())
        return answer(NewRoom(room.code, url, room.socket_path), 201)


class MatchEndpoint(Endpoint):
    def get(self, request: HttpRequest, match_id: str) -> HttpResponse:
        match = _ended_match(match_id)
        return answer(EndedMatch(match.id, match.game, match.reason, match.standings()))


@method_decorator(gzip_page, name="get")
class ReplayEndpoint(Endpoint):
    def get(self, request: HttpRequest, match_id: str) -> HttpResponse:
        match = _ended_match(match_id)
        recording = read_recording(bytes(match.replay.data))
        results = match.results.order_by("seat")
        replay = MatchReplay(
            match=match.id,
            game=match.game,
            reason=match.reason,
            standings=match.standings(),
            format=match.replay.format,
            options=match.options,
            players=[Participant(r.seat, r.name, r.colour, bool(r.bot)) for r in results],
            frames=recording.frames,
            secrets=recording.secrets,
        )
        return answer(replay)


class UnknownEndpoint(Endpoint):
    http_method_names = []

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> NoReturn:
        raise RefusedError("not_found", _("The API has nothing at this address."))


def _ended_match(match_id: str) -> Match:
    if match := Match.objects.ended().filter(pk=match_id.lower()).first():
        return match
    raise RefusedError("not_found", _("No ended match has that ID."))


def _cursor(request: HttpRequest) -> int | None:
    before = request.GET.get("before")
    if before is None:
        return None
    if not re.fullmatch("[0-9]{1,18}", before):
        raise RefusedError("bad_cursor", _("“before” must be a number, as given in “next”."))
    return int(before)


urlpatterns = [
    re_path(r"^games/?$", GamesEndpoint.as_view()),
    re_path(r"^rooms/?$", RoomsEndpoint.as_view()),
    re_path(r"^matches/(?P<match_id>[\w-]+)/?$", MatchEndpoint.as_view()),
    re_path(r"^matches/(?P<match_id>[\w-]+)/replay/?$", ReplayEndpoint.as_view(), name="replay"),
    re_path(r"", UnknownEndpoint.as_view()),
]
