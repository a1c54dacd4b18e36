"""The HTTP API's requests. docs/api.md describes each answer."""

from collections.abc import Sequence
from typing import Annotated, Any, NoReturn

import msgspec
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import re_path
from django.utils.http import content_disposition_header
from msgspec import Struct

from games import registry
from games.core.match.replay import FORMAT
from games.core.messages import Message
from games.core.protocol import Count, RefusedError
from lobby.challenges.sending import send_challenge
from lobby.downloads import gzipped_download
from lobby.languages.games import game_text, title_of
from lobby.models import Match, Review, Room, User
from lobby.rate_limits import address_of
from lobby.records.exporting import export
from lobby.results import history, replays, reviews
from lobby.rooms import playing_on, policies
from lobby.rooms.creating import choose_options, create_room, rules_named
from lobby.rooms.finding import public_rooms
from lobby.rooms.links import shareable
from lobby.sockets.schema import schema
from lobby.views.endpoints import Endpoint, answer, cursor_of

# A shared cache must not keep a private match, nor any cache a name that has since changed.
REPLAY_HEADERS = {"Content-Type": "application/json", "Cache-Control": "private, no-cache"}


class PositionRequest(Struct, forbid_unknown_fields=True):
    match: Annotated[str, msgspec.Meta(pattern=r"^\s*[\w-]+\s*$")]
    turn: Count
    alone: bool = False


class RoomRequest(Struct, forbid_unknown_fields=True):  # A misspelt "private" must not pass.
    game: str | None = None
    options: dict[str, int | str] | None = None
    private: bool = False
    players: list[str] | None = None
    rated: bool = False
    position: PositionRequest | None = msgspec.field(default=None, name="from")


class GamesEndpoint(Endpoint):
    def get(self, request: HttpRequest) -> HttpResponse:
        games = [
            {
                "slug": rules.slug,
                "title": title_of(rules.slug),
                "players": {"min": rules.players[0], "max": rules.players[-1]},
                "options": {name: list(choices) for name, choices in rules.choices.items()},
                "custom": {
                    name: game_text(each.hint, rules.slug)
                    for name, each in rules.custom_choices.items()
                },
            }
            for rules in (game.rules for game in registry.installed().values())
        ]
        return answer(games=games)


class OptionsEndpoint(Endpoint):
    def get(self, request: HttpRequest, game: str) -> HttpResponse:
        return answer(options=choose_options(rules_named(game), request.GET.dict()))


class RoomsEndpoint(Endpoint):
    def get(self, request: HttpRequest) -> HttpResponse:
        page = public_rooms(cursor_of(request))
        return answer(rooms=page.rooms, next=self.next_page(page.before))

    def post(self, request: HttpRequest) -> HttpResponse:
        room = _new_room(self.user(), self.body(RoomRequest), address_of(request))
        return answer(
            201,
            code=room.code,
            url=shareable(request, room.get_absolute_url()),
            socket=room.socket_path,
            watch=shareable(request, room.watch_url),
            watch_socket=room.watch_socket_path,
        )


class MatchEndpoint(Endpoint):
    def get(self, request: HttpRequest, match_id: str) -> HttpResponse:
        match = _ended_match(match_id)
        ratings = [
            {"seat": result.seat, "before": result.rating_before, "after": result.rating_after}
            for result in match.results.exclude(rating_after=None).order_by("seat")
        ]
        return answer(**_about(match), ratings=ratings)


class ReplayEndpoint(Endpoint):
    def get(self, request: HttpRequest, match_id: str) -> HttpResponseBase:
        match = _ended_match(match_id)
        parts = _replay_parts(match)
        more = {"format": FORMAT, "options": match.options, "players": match.players()}
        content = replays.gzipped_json(parts, _about(match) | more)
        return gzipped_download(request, content, REPLAY_HEADERS)


class ReplayPartEndpoint(Endpoint):
    """The match's page shows a long replay without fetching all of it."""

    def get(self, request: HttpRequest, match_id: str, number: str) -> HttpResponseBase:
        parts = _replay_parts(_ended_match(match_id))
        try:
            part = parts[-1 if number == "last" else int(number)]
        except IndexError:
            raise RefusedError(Message.NO_SUCH_ENDPOINT) from None
        return gzipped_download(request, replays.gzipped_json([part], {}), REPLAY_HEADERS)


class RecordEndpoint(Endpoint):
    def get(self, request: HttpRequest, match_id: str) -> HttpResponse:
        match = _ended_match(match_id)
        file = export(match, shareable(request, match.get_absolute_url()), self.viewer())
        headers = {"Content-Disposition": content_disposition_header(True, file.name)}
        return HttpResponse(file.text, "text/plain; charset=utf-8", headers=headers)


class ReviewEndpoint(Endpoint):
    def get(self, request: HttpRequest, match_id: str) -> HttpResponse:
        viewer = self.viewer()
        asker = f"user {viewer.pk}" if viewer else address_of(request)
        found = reviews.ask(_ended_match(match_id), asker)
        if isinstance(found, Review):
            return answer(moves=found.moves)
        response = answer(
            202, done=found.done, total=found.total, ahead=reviews.jobs_ahead_of(found)
        )
        response["Retry-After"] = "1"
        return response


class PlayerEndpoint(Endpoint):
    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        player = User.objects.filter(username=name).first()
        if player is None:
            raise RefusedError(Message.NO_SUCH_PLAYER)
        ratings = {
            stats.game: {
                "rating": stats.rating,
                "matches": stats.rated_matches,
                "provisional": stats.provisional,
            }
            for stats in player.stats.filter(rated_matches__gt=0).order_by("game")
        }
        page = history.matches_of(player, cursor_of(request))
        more = self.next_page(page.before)
        return answer(name=player.username, ratings=ratings, matches=page.matches, next=more)


class SchemaEndpoint(Endpoint):
    def get(self, request: HttpRequest) -> HttpResponse:
        # People read it, so it is indented.
        text = msgspec.json.format(msgspec.json.encode(schema()))
        return HttpResponse(text, "application/json")


class UnknownEndpoint(Endpoint):
    http_method_names = []

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> NoReturn:
        raise RefusedError(Message.NO_SUCH_ENDPOINT)


def _new_room(owner: User, asked: RoomRequest, address: str) -> Room:
    game, options, private = asked.game, asked.options or {}, asked.private
    start, policy = None, policies.CREATED
    if position := asked.position:
        if asked.rated:
            raise RefusedError(Message.POSITION_NOT_RATED)
        if position.alone and asked.players is not None:
            raise RefusedError(Message.ALONE_WITH_PLAYERS)
        match = _ended_match(position.match.strip())
        start = playing_on.find_start(match, position.turn, game, options)
        game, options = match.game, dict(start.options)
        policy = policies.ALONE if position.alone else policy
    if game is None:
        raise RefusedError(Message.NO_GAME_NAMED)
    if (names := asked.players) is not None:
        return send_challenge(
            owner,
            game,
            options,
            names,
            rated=asked.rated,
            private=private,
            address=address,
            start=start,
        )
    if asked.rated:
        raise RefusedError(Message.RATED_NEEDS_PLAYERS)
    if start:
        return playing_on.create_room(owner, start, private=private, address=address, policy=policy)
    return create_room(owner, game, options, private=private, address=address)


def _about(match: Match) -> dict[str, Any]:
    about: dict[str, Any] = {
        "match": match.id,
        "game": match.game,
        "reason": match.reason,
        "standings": match.standings(),
        "left": match.departures(),
        "tick_rate": match.tick_rate,
    }
    if match.source_turn is not None:
        source = playing_on.source_for(match.source, match.room, None)
        about["from"] = {"match": source and source.id, "turn": match.source_turn}
    return about


def _replay_parts(match: Match) -> Sequence[replays.Part]:
    if (parts := replays.parts_of(match)) is None:
        raise RefusedError(Message.REPLAY_DELETED)
    return parts


def _ended_match(match_id: str) -> Match:
    if match := Match.objects.ended().filter(pk=match_id.lower()).first():
        return match
    raise RefusedError(Message.NO_SUCH_MATCH)


urlpatterns = [
    re_path(r"^games/?$", GamesEndpoint.as_view()),
    re_path(r"^games/(?P<game>[\w-]+)/options/?$", OptionsEndpoint.as_view(), name="options"),
    re_path(r"^rooms/?$", RoomsEndpoint.as_view(), name="rooms"),
    re_path(r"^matches/(?P<match_id>[\w-]+)/?$", MatchEndpoint.as_view()),
    re_path(r"^matches/(?P<match_id>[\w-]+)/replay/?$", ReplayEndpoint.as_view(), name="replay"),
    re_path(
        r"^matches/(?P<match_id>[\w-]+)/replay/(?P<number>[0-9]{1,9}|last)/?$",
        ReplayPartEndpoint.as_view(),
        name="replay-part",
    ),
    re_path(r"^matches/(?P<match_id>[\w-]+)/record/?$", RecordEndpoint.as_view(), name="record"),
    re_path(r"^matches/(?P<match_id>[\w-]+)/review/?$", ReviewEndpoint.as_view(), name="review"),
    re_path(r"^players/(?P<name>.+?)/?$", PlayerEndpoint.as_view()),
    re_path(r"^schema/?$", SchemaEndpoint.as_view()),
    re_path(r"", UnknownEndpoint.as_view()),
]
