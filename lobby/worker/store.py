"""Commits tables' records, and reads them back for the table that takes over."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

from django.db import OperationalError, transaction
from django.db.models import F

from games import Level, Options
from games.core import effects
from games.core.journal import Player, Setup
from games.core.protocol import MatchResult, Phase, Reason
from lobby.models import Match, Order, Room
from lobby.worker.database import sqlstate
from lobby.worker.leases import Lease, still_held
from lobby.worker.writer import Writer

DEADLOCK = "40P01"


class Loaded(NamedTuple):
    options: Options
    owner: Player | None
    saved: effects.SavedRoom


@transaction.atomic
def load(lease: Lease) -> Loaded:
    room = Room.objects.select_related("owner").get(pk=lease.room)
    seats = [
        effects.SavedSeat(
            s.number, Player(s.name, s.user_id, cast(Level, s.bot) or None), s.colour, s.ready
        )
        for s in room.seats.all()
    ]
    saved = effects.SavedRoom(
        cast(Phase, room.phase), seats, _live_match(room), _last_result(room), room.reserved
    )
    owner = Player(room.owner.username, room.owner.pk) if room.owner else None
    return Loaded(room.options, owner, saved)


def note_rebuilt(match: str) -> None:
    Match.objects.filter(pk=match).update(tries=0)


def commit(work: Mapping[Lease, Sequence[effects.Record]]) -> set[Lease]:
    """Store several rooms' records in one transaction. Returns the leases that were still good."""
    while True:
        try:
            return _commit(work)
        except OperationalError as error:
            if sqlstate(error) != DEADLOCK:  # which stored nothing, and let the other side finish
                raise


def orders_for(worker: str) -> list[tuple[str, effects.Order]]:
    """Each with its room's code, oldest first."""
    orders = Order.objects.filter(room__worker=worker).order_by("pk")
    rows = orders.values_list("room__code", "pk", "kind", "match", "user")
    return [
        (code, effects.Order(pk, cast(Any, kind), match, user))
        for code, pk, kind, match, user in rows
    ]


def rooms_with_bots() -> set[str]:
    return set(Room.objects.with_bots().values_list("code", flat=True))


@transaction.atomic
def _commit(work: Mapping[Lease, Sequence[effects.Record]]) -> set[Lease]:
    held = still_held(work)
    Writer([(lease, record) for lease in held for record in work[lease]]).write()
    return held


def _live_match(room: Room) -> effects.SavedMatch | None:
    live = room.matches.filter(ended_at=None)
    live.update(tries=F("tries") + 1)  # counted first, in case rebuilding it kills this process
    if (match := live.first()) is None:
        return None
    pages = match.journal.order_by("pk").values_list("entries", flat=True)
    setup = Setup(match.id, bytes(match.seed), match.options)
    reeled = sum(match.reels.values_list("frames", flat=True))
    return effects.SavedMatch(setup, match.version, [*map(bytes, pages)], match.tries, reeled)


def _last_result(room: Room) -> MatchResult | None:
    if room.phase == "finished" and (match := room.matches.order_by("-started_at").first()):
        return MatchResult(match.id, cast(Reason, match.reason), match.standings(), match.detail)
    return None
