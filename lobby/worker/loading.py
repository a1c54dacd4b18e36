"""Reads back what tables stored, for the tables that take over. Many rooms share each query."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, cast

from django.db import transaction
from django.db.models import Sum

from games import Level, Options
from games.core.match.journal import Player, Setup, cast_of, read_pages
from games.core.match.replay import Recorder
from games.core.protocol import MatchResult, Phase, Reason
from games.core.room.effects import CommandOffset, MatchEnded, SavedMatch, SavedRoom, SavedSeat
from lobby.models import JournalPage, Match, Reel, Room, Seat
from lobby.worker.leases import Lease


class Loaded(NamedTuple):
    lease: Lease
    options: Options
    owner: Player | None
    saved: SavedRoom
    marks: dict[str, CommandOffset]


@transaction.atomic
def load(leases: Sequence[Lease]) -> list[Loaded]:
    """Less any room that has been deleted since it was claimed."""
    rooms = Room.objects.select_related("owner").in_bulk([lease.room for lease in leases])
    seats, live, barred = _seats(rooms), _live_matches(rooms), _barred(rooms)
    return [
        Loaded(
            lease,
            room.options,
            Player(room.owner.username, room.owner.pk) if room.owner else None,
            SavedRoom(
                cast(Phase, room.phase),
                seats[room.pk],
                live.get(room.pk),
                _last_result(room),
                room.reserved,
                barred[room.pk],
            ),
            {relay: CommandOffset(*mark) for relay, mark in room.marks.items()},
        )
        for lease in leases
        if (room := rooms.get(lease.room))
    ]


def note_tries(tries: Mapping[str, int]) -> None:
    for count in set(tries.values()):
        Match.objects.filter(pk__in=[pk for pk in tries if tries[pk] == count]).update(tries=count)


def aborted(room: int, why: str) -> list[MatchEnded]:
    """The end of the room's live match, if it has one, worked out without its rules."""
    endings = []
    for match in _live_matches([room]).values():
        players, colours = cast_of(read_pages(match.pages))
        result = MatchResult(match.setup.id, "aborted", [], why)
        endings.append(MatchEnded(result, players, colours, Recorder().finish()))
    return endings


def _barred(rooms: Collection[int]) -> defaultdict[int, list[int]]:
    barred = defaultdict(list)
    rows = Room.barred.through.objects.filter(room__in=list(rooms))
    for room, user in rows.values_list("room", "user"):
        barred[room].append(user)
    return barred


def _seats(rooms: Collection[int]) -> defaultdict[int, list[SavedSeat]]:
    seats = defaultdict(list)
    for seat in Seat.objects.filter(room__in=list(rooms)):
        player = Player(seat.name, seat.user_id, cast(Level, seat.bot) or None)
        seats[seat.room_id].append(SavedSeat(seat.number, player, seat.colour, seat.ready))
    return seats


def _live_matches(rooms: Collection[int]) -> dict[int | None, SavedMatch]:
    matches = Match.objects.filter(room__in=list(rooms), ended_at=None)
    pages: dict[str, list[bytes]] = {match.id: [] for match in matches}
    journals = JournalPage.objects.filter(match__in=pages).order_by("pk")
    for match_id, entries in journals.values_list("match", "entries"):
        pages[match_id].append(bytes(entries))
    reels = Reel.objects.filter(match__in=pages).values_list("match").annotate(Sum("frames"))
    reeled = dict(reels)
    return {
        match.room_id: SavedMatch(
            Setup(match.id, bytes(match.seed), match.options),
            match.version,
            pages[match.id],
            match.tries,
            reeled.get(match.id, 0),
        )
        for match in matches
    }


def _last_result(room: Room) -> MatchResult | None:
    if room.phase == "finished" and (match := room.matches.order_by("-started_at").first()):
        return MatchResult(match.id, cast(Reason, match.reason), match.standings(), match.detail)
    return None
