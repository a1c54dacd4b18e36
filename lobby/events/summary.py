"""An event as the API, its socket and its pages show it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from games import Options
from lobby.events import scoring
from lobby.events.pairing import Pairings
from lobby.events.scoring import Score
from lobby.models import Event, Match, Room
from lobby.models.events import State
from lobby.models.matches import DELETED_NAME

Status = Literal["active", "absent", "left", "removed"]


class Draft(Struct):
    """The next round, paired but not started. The event stores it until then."""

    game: str
    options: dict[str, int | str]
    rooms: list[list[int]]
    byes: list[int]
    repeat: bool = False
    swapped: bool = False  # If true, the host has changed it, so it is never silently made again.

    def members(self) -> set[int]:
        return {*self.byes, *(member for room in self.rooms for member in room)}

    @classmethod
    def of(cls, event: Event) -> "Draft | None":
        return msgspec.convert(event.draft, cls) if event.draft else None


class Tiebreaks(Struct):
    buchholz: float
    sonneborn_berger: float


class EventStanding(Struct):
    rank: int
    name: str
    points: float
    tiebreaks: Tiebreaks
    status: Status
    guest: bool


class RoomSummary(Struct):
    room: int  # Rooms are numbered from 1 in each round.
    socket: str | None  # It is None once `prune` has deleted the room.
    players: Sequence[str]
    teams: scoring.Teams
    stage: Literal["waiting", "playing", "ended"]
    match: str | None
    reason: str | None  # This is why the match ended.
    ranks: scoring.Ranks | None
    points: Sequence[float] | None
    no_shows: Sequence[str]
    corrected: bool
    points_before: Sequence[float] | None  # The match gave these, before the host's correction.


class RoundSummary(Struct):
    round: int
    game: str
    options: Options
    byes: Sequence[str]
    rooms: Sequence[RoomSummary]


class DraftSummary(Struct):
    game: str
    options: Options
    byes: Sequence[str]
    rooms: Sequence[Sequence[str]]
    stale: bool  # If true, somebody has come or left since it was made.


class EventSummary(Struct, tag="event"):
    code: str
    title: str
    format: str
    host: str | None
    state: State
    standings: Sequence[EventStanding]
    rounds: Sequence[RoundSummary]
    draft: DraftSummary | None
    game: str | None
    options: Options
    planned_rounds: int | None
    double: bool
    rated: bool
    listed: bool
    group: str | None
    cohosts: Sequence[str]
    locked: bool
    chat: bool
    wait: int
    pause: str | None


class MemberRow(NamedTuple):
    pk: int
    user: int | None
    name: str
    guest: bool
    status: Status
    paired: bool


class EventRecord:
    """Everything that is stored of an event, read with a few queries however large it is."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.rounds = list(event.rounds.filter(number__lte=event.rounds_started))
        self.pairings: list[Any] = list(
            event.pairings.filter(round__lte=event.rounds_started).values_list(
                *("round", "number", "members", "teams", "no_shows", "stage", "ranks", "corrected"),
                *("ranks_before", "room", "room__code", "match", "match__reason"),
                named=True,
            )
        )
        self.members = members_of(event)  # They are read last, so that every pairing's are there.

    @cached_property
    def scores(self) -> Mapping[int, Score]:
        ended = [
            (each.members, each.ranks, each.teams)
            for each in self.pairings
            if each.stage == "ended"
        ]
        byes = [member for each in self.rounds for member in each.byes]
        return defaultdict(Score, scoring.scores(self.event.format, ended, byes))

    def ranked(self) -> list[tuple[int, MemberRow]]:
        """Return each member who belongs in the standings, with their rank. Equals share one."""
        shown = [m for m in self.members.values() if m.status != "removed" and (m.user or m.paired)]
        shown.sort(key=lambda member: self.scores[member.pk], reverse=True)
        ranks: dict[Score, int] = {}
        return [(ranks.setdefault(self.scores[m.pk], place), m) for place, m in enumerate(shown, 1)]

    def history(self) -> list[Pairings]:
        history = [Pairings([], each.byes) for each in self.rounds]
        for pairing in self.pairings:
            history[pairing.round - 1].rooms.append(pairing.members)
        return history

    def summary(self) -> EventSummary:
        event = self.event
        state = event.state(round_is_on=any(each.stage != "ended" for each in self.pairings))
        return EventSummary(
            code=event.code,
            title=event.title,
            format=event.format,
            host=event.host.username if event.host else None,
            state=state,
            standings=[self._standing(rank, member) for rank, member in self.ranked()],
            rounds=self._rounds(),
            draft=self._draft(),
            game=event.game or None,
            options=event.options,
            planned_rounds=event.planned_rounds,
            double=event.double,
            rated=event.rated,
            listed=event.listed,
            group=event.group.name if event.group else None,
            cohosts=list(event.cohosts.order_by("pk").values_list("username", flat=True)),
            locked=event.locked,
            chat=event.chat,
            wait=event.wait_seconds,
            pause=event.pause_message if state == "paused" else None,
        )

    def _standing(self, rank: int, member: MemberRow) -> EventStanding:
        points, *tiebreaks = self.scores[member.pk]
        return EventStanding(
            rank, member.name, points, Tiebreaks(*tiebreaks), member.status, member.guest
        )

    def _rounds(self) -> list[RoundSummary]:
        in_play = [each.room for each in self.pairings if each.stage == "playing"]
        live = dict(Match.objects.filter(room__in=in_play).values_list("room", "pk"))
        rooms = defaultdict(list)
        for each in self.pairings:
            game, code = self.rounds[each.round - 1].game, each.room__code
            rooms[each.round].append(
                RoomSummary(
                    room=each.number,
                    socket=code and Room.socket_path_of(game, code),
                    players=self._names(each.members),
                    teams=each.teams,
                    stage=each.stage,
                    match=each.match or live.get(each.room),
                    reason=each.match__reason,
                    ranks=each.ranks,
                    points=self._points(each.ranks, each.teams),
                    no_shows=self._names(each.no_shows),
                    corrected=each.corrected,
                    points_before=self._points(each.ranks_before, each.teams),
                )
            )
        return [
            RoundSummary(r.number, r.game, r.options, self._names(r.byes), rooms[r.number])
            for r in self.rounds
        ]

    def _draft(self) -> DraftSummary | None:
        if (draft := Draft.of(self.event)) is None:
            return None
        rooms = [self._names(room) for room in draft.rooms]
        stale = draft.members() != to_be_paired(self.members).keys()
        return DraftSummary(draft.game, draft.options, self._names(draft.byes), rooms, stale)

    def _names(self, members: Sequence[int]) -> list[str]:
        """A draft may hold a member who has left since, and whose row is gone."""
        return [self.members[pk].name for pk in members if pk in self.members]

    def _points(self, ranks: scoring.Ranks | None, teams: scoring.Teams) -> list[float] | None:
        if ranks is None:
            return None
        return list(map(scoring.tidy, scoring.points_in_room(self.event.format, ranks, teams)))


def members_of(event: Event) -> dict[int, MemberRow]:
    """A member whose account is banned or deleted counts as having left."""
    rows = event.members.order_by("pk").values_list(
        "pk", "user", "user__username", "user__is_guest", "user__is_active", "status", "paired"
    )
    members = {}
    for pk, user, name, guest, can_log_in, stored, paired in rows:
        status: Any = stored if can_log_in or stored == "removed" else "left"
        members[pk] = MemberRow(pk, user, name or DELETED_NAME, bool(guest), status, paired)
    return members


def to_be_paired(members: Mapping[int, MemberRow]) -> dict[int, MemberRow]:
    return {pk: member for pk, member in members.items() if member.status == "active"}
