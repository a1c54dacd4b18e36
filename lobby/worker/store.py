"""Writes a table's records to the database, and reads them back for the table that takes over."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

from django.db import OperationalError, transaction
from django.db.models import F
from django.utils import timezone

from games import Level, Options
from games.core import effects, replay
from games.core.journal import Player, Setup
from games.core.protocol import MatchResult, Phase, Reason
from lobby import matchmaking, ratings
from lobby.models import JournalPage, Match, Order, Replay, Result, Room, Seat, Ticket, User
from lobby.models.matches import DELETED_NAME
from lobby.worker.database import sqlstate
from lobby.worker.leases import Lease, in_lock_order, still_held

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
    records = [(lease, record) for lease in held for record in work[lease]]
    _lock_what_is_shared(records)
    pages = []
    for lease, record in records:
        if isinstance(record, effects.PageWritten):
            pages.append(JournalPage(match_id=record.match, entries=record.page))
        else:
            _store(lease, record)
    JournalPage.objects.bulk_create(pages)
    return held


def _lock_what_is_shared(records: Sequence[tuple[Lease, effects.Record]]) -> None:
    """All at once: room by room, two transactions could each come to hold what the other needs.

    A user's row stands for their careers, which may not exist yet.
    """
    endings = [record for _, record in records if isinstance(record, effects.MatchEnded)]
    users = [player.user for ended in endings for player in ended.players]
    uses_tickets = effects.SeatsChanged | effects.RoomClosed
    rooms = [lease.room for lease, record in records if isinstance(record, uses_tickets)]
    if users:
        list(in_lock_order(User.objects.filter(pk__in=users)).values_list("pk"))
    if rooms:
        list(in_lock_order(Ticket.objects.filter(room__in=rooms)).values_list("pk"))


def _live_match(room: Room) -> effects.SavedMatch | None:
    live = room.matches.filter(ended_at=None)
    live.update(tries=F("tries") + 1)  # counted first, in case rebuilding it kills this process
    if (match := live.first()) is None:
        return None
    pages = match.journal.order_by("pk").values_list("entries", flat=True)
    setup = Setup(match.id, bytes(match.seed), match.options)
    return effects.SavedMatch(setup, match.version, [bytes(page) for page in pages], match.tries)


def _last_result(room: Room) -> MatchResult | None:
    if room.phase == "finished" and (match := room.matches.order_by("-started_at").first()):
        return MatchResult(match.id, cast(Reason, match.reason), match.standings(), match.detail)
    return None


def _store(lease: Lease, record: effects.Record) -> None:
    room = Room.objects.filter(pk=lease.room)
    match record:
        case effects.SeatsChanged(phase=phase, seats=seats):
            room.update(phase=phase, players=len(seats))
            if not record.same_seats:
                _store_seats(lease, seats)
            if phase == "playing":
                matchmaking.use_tickets(lease.room, [seat.player for seat in seats])
        case effects.SpectatorsCounted(spectators=spectators):
            room.update(spectators=spectators)
        case effects.MatchOpened(setup=setup, version=version):
            _store_opening(room.get(), setup, version)
        case effects.MatchEnded():
            _store_ending(record)
        case effects.UserBarred(user=user):
            room.get().barred.add(*User.objects.filter(pk=user))
        case effects.OrderObeyed(order=order):
            Order.objects.filter(pk=order).delete()
        case effects.RoomClosed(requeued=requeued):
            room.update(closed_at=timezone.now(), worker=None, address="", players=0, spectators=0)
            _store_seats(lease, [])
            Order.objects.filter(room=lease.room).delete()
            matchmaking.call_off(lease.room, requeued)


def _store_seats(lease: Lease, seats: Sequence[effects.SavedSeat]) -> None:
    names = _account_names([seat.player for seat in seats])
    Seat.objects.filter(room=lease.room).delete()
    Seat.objects.bulk_create(
        Seat(
            room_id=lease.room,
            number=seat.seat,
            user_id=seat.player.user if seat.player.user in names else None,
            name=_present_name(seat.player, names),
            bot=seat.player.bot or "",
            colour=seat.colour,
            ready=seat.ready,
        )
        for seat in seats
    )


def _store_opening(room: Room, setup: Setup, version: int) -> None:
    Match.objects.create(
        id=setup.id,
        room=room,
        game=room.game,
        version=version,
        options=setup.options,
        seed=setup.seed,
        private=room.private,
        rated=room.reserved and not room.seats.exclude(user__is_guest=False).exists(),
    )
    if room.reserved:  # a rematch is not the queue's
        Room.objects.filter(pk=room.pk).update(reserved=False)


def _store_ending(ended: effects.MatchEnded) -> None:
    result = ended.result
    match = Match.objects.get(pk=result.match, ended_at=None)
    match.ended_at, match.reason, match.detail = timezone.now(), result.reason, result.detail
    match.rated &= bool(result.standings)
    match.save(update_fields=["ended_at", "reason", "detail", "rated"])
    Replay.objects.create(match_id=result.match, format=replay.FORMAT, data=ended.replay)
    names = _account_names(ended.players)
    standings = {standing.seat: standing for standing in result.standings}
    results = [
        Result(
            match_id=result.match,
            seat=seat,
            user_id=player.user if player.user in names else None,
            name=_present_name(player, names),
            bot=player.bot or "",
            colour=colour,
            rank=standings[seat].rank if standings else None,
            score=standings[seat].score if standings else 0,
        )
        for seat, (player, colour) in enumerate(zip(ended.players, ended.colours, strict=True))
    ]
    if result.standings:
        ratings.count_match(match, results)
    Result.objects.bulk_create(results)


def _present_name(player: Player, names: Mapping[int | None, str]) -> str:
    return player.name if player.bot else names.get(player.user, DELETED_NAME)


def _account_names(players: Sequence[Player]) -> dict[int | None, str]:
    """Less those of accounts that have been deleted since the players sat down."""
    accounts = User.objects.filter(pk__in=[player.user for player in players])
    return dict(accounts.values_list("pk", "username"))
