"""The HTTP API's requests."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import msgspec
from django.http import HttpRequest, HttpResponse
from django.urls import re_path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page
from msgspec import Raw, Struct

from games import registry
from games.core.match.replay import read_recording
from games.core.messages import Message
from games.core.protocol import RefusedError, Standing
from lobby.models import Match, User
from lobby.results import history
from lobby.rooms.creating import create_room
from lobby.rooms.finding import Listing, public_rooms
from lobby.sockets.schema import schema
from lobby.views.endpoints import Endpoint, answer, cursor_of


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


class RoomRequest(Struct, forbid_unknown_fields=True):  # A misspelt "private" must not pass.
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


class RatingChange(Struct):
    seat: int
    before: int
    after: int


class RatedMatch(EndedMatch):
    ratings: list[RatingChange]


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


class Rating(Struct):
    rating: int
    matches: int


class Profile(Struct):
    name: str
    ratings: dict[str, Rating]
    matches: list[str]
    next: str | None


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
        page = public_rooms(cursor_of(request))
        return answer(RoomList(page.rooms, self.next_page(page.before)))

    def post(self, request: HttpRequest) -> HttpResponse:
        owner = self.user()
        asked = self.body(RoomRequest)
        room = create_room(
            owner, asked.game, asked.options or {}, private=asked.private, address=self.address
        )
        url = self.absolute(room.get_absolute_url())
        return answer(NewRoom(room.code, url, room.socket_path), 201)


class MatchEndpoint(Endpoint):
    def get(self, request: HttpRequest, match_id: str) -> HttpResponse:
        match = _ended_match(match_id)
        ratings = [
            RatingChange(result.seat, result.rating_before, result.rating_after)
            for result in match.results.order_by("seat")
            if result.rating_before is not None and result.rating_after is not None
        ]
        return answer(RatedMatch(match.id, match.game, match.reason, match.standings(), ratings))


@method_decorator(gzip_page, name="get")
class ReplayEndpoint(Endpoint):
    def get(self, request: HttpRequest, match_id: str) -> HttpResponse:
        match = _ended_match(match_id)
        if not hasattr(match, "replay"):
            raise RefusedError(Message.REPLAY_DELETED)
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


class PlayerEndpoint(Endpoint):
    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        player = User.objects.filter(username=name).first()
        if player is None:
            raise RefusedError(Message.NO_SUCH_PLAYER)
        ratings = {
            stats.game: Rating(stats.rating, stats.rated_matches)
            for stats in player.stats.filter(rated_matches__gt=0).order_by("game")
        }
        page = history.matches_of(player, cursor_of(request))
        return answer(Profile(player.username, ratings, page.matches, self.next_page(page.before)))


class SchemaEndpoint(Endpoint):
    def get(self, request: HttpRequest) -> HttpResponse:
        text = msgspec.json.format(
            msgspec.json.encode(schema())
        )  # People read it, so it is indented.
        return HttpResponse(text, "application/json")


class UnknownEndpoint(Endpoint):
    http_method_names = []

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> NoReturn:
        raise RefusedError(Message.NO_SUCH_ENDPOINT)


def _ended_match(match_id: str) -> Match:
    if match := Match.objects.ended().filter(pk=match_id.lower()).first():
        return match
    raise RefusedError(Message.NO_SUCH_MATCH)


urlpatterns = [
    re_path(r"^games/?$", GamesEndpoint.as_view()),
    re_path(r"^rooms/?$", RoomsEndpoint.as_view(), name="rooms"),
    re_path(r"^matches/(?P<match_id>[\w-]+)/?$", MatchEndpoint.as_view()),
    re_path(r"^matches/(?P<match_id>[\w-]+)/replay/?$", ReplayEndpoint.as_view(), name="replay"),
    re_path(r"^players/(?P<name>.+?)/?$", PlayerEndpoint.as_view()),
    re_path(r"^schema/?$", SchemaEndpoint.as_view()),
    re_path(r"", UnknownEndpoint.as_view()),
]
