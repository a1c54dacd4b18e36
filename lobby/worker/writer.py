"""Turns the records of one commit into rows, with few queries however many rooms they are from."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from games.core import effects, replay
from games.core.journal import Player
from lobby import matchmaking, ratings
from lobby.models import JournalPage, Match, Order, Reel, Replay, Result, Room, Seat, Ticket, User
from lobby.models.matches import DELETED_NAME
from lobby.worker.leases import Lease, in_lock_order


class Writer:
    """For use within a transaction that holds the records' rooms."""

    def __init__(self, records: Sequence[tuple[Lease, effects.Record]]) -> None:
        self._records = records
        self._names: dict[int | None, str] = {}  # less the accounts that have been deleted
        self._ticketed: set[int | None] = set()  # rooms
        self._seats: dict[int, Sequence[effects.SavedSeat]] = {}  # by room, not yet written
        self._pages: list[JournalPage] = []
        self._reels: list[Reel] = []
        self._replay_ends: dict[str, bytes] = {}  # by match
        self._results: list[Result] = []

    def write(self) -> None:
        self._lock_what_is_shared()
        for lease, record in self._records:
            if isinstance(record, effects.PageWritten):
                self._pages.append(JournalPage(match_id=record.match, entries=record.page))
            elif isinstance(record, effects.ReelFilled):
                self._reels.append(Reel(match_id=record.match, **record.reel._asdict()))
            else:
                self._write(lease.room, record)
        self._write_seats()
        JournalPage.objects.bulk_create(self._pages)
        Reel.objects.bulk_create(self._reels)
        self._join_reels()
        Result.objects.bulk_create(self._results)

    def _lock_what_is_shared(self) -> None:
        """All at once: room by room, two transactions could each come to hold what the other needs.

        A user's row stands for their careers, which may not exist yet.
        """
        endings = [record for _, record in self._records if isinstance(record, effects.MatchEnded)]
        uses_tickets = effects.SeatsChanged | effects.RoomClosed
        if users := [player.user for ended in endings for player in ended.players]:
            accounts = in_lock_order(User.objects.filter(pk__in=users))
            self._names.update(accounts.values_list("pk", "username"))
        if rooms := [lease.room for lease, each in self._records if isinstance(each, uses_tickets)]:
            tickets = in_lock_order(Ticket.objects.filter(room__in=rooms))
            self._ticketed.update(tickets.values_list("room", flat=True))

    def _write(self, pk: int, record: effects.Record) -> None:
        room = Room.objects.filter(pk=pk)
        match record:
            case effects.SeatsChanged(phase=phase, seats=seats):
                room.update(phase=phase, players=len(seats), marks=record.marks)
                if not record.same_seats:
                    self._seats[pk] = seats
                if phase == "playing" and pk in self._ticketed:
                    matchmaking.use_tickets(pk, [seat.player for seat in seats])
            case effects.SpectatorsCounted(spectators=spectators):
                room.update(spectators=spectators)
            case effects.MatchOpened():
                self._open_match(room.get(), record)
            case effects.MatchEnded():
                self._end_match(record)
            case effects.UserBarred(user=user):
                room.get().barred.add(*User.objects.filter(pk=user))
            case effects.OrderObeyed(order=order):
                Order.objects.filter(pk=order).delete()
            case effects.RoomClosed(requeued=requeued):
                now = timezone.now()
                room.update(closed_at=now, worker=None, address="", players=0, spectators=0)
                self._seats[pk] = []
                Order.objects.filter(room=pk).delete()
                matchmaking.call_off(pk, requeued)

    def _write_seats(self) -> None:
        seats = [(room, seat) for room, each in self._seats.items() for seat in each]
        if unknown := {seat.player.user for _, seat in seats} - {None, *self._names}:
            self._names.update(User.objects.filter(pk__in=unknown).values_list("pk", "username"))
        if self._seats:
            Seat.objects.filter(room__in=self._seats).delete()
        Seat.objects.bulk_create(
            Seat(
                room_id=room,
                number=seat.seat,
                colour=seat.colour,
                ready=seat.ready,
                **self._who(seat.player),
            )
            for room, seat in seats
        )
        self._seats.clear()

    def _open_match(self, room: Room, opened: effects.MatchOpened) -> None:
        rated = False
        if room.reserved:  # a rematch is not the queue's
            self._write_seats()
            rated = not room.seats.exclude(user__is_guest=False).exists()
            Room.objects.filter(pk=room.pk).update(reserved=False)
        Match.objects.create(
            id=opened.setup.id,
            room=room,
            game=room.game,
            version=opened.version,
            options=opened.setup.options,
            seed=opened.setup.seed,
            private=room.private,
            rated=rated,
        )

    def _end_match(self, ended: effects.MatchEnded) -> None:
        result = ended.result
        match = Match.objects.get(pk=result.match, ended_at=None)
        match.ended_at, match.reason, match.detail = timezone.now(), result.reason, result.detail
        match.rated &= bool(result.standings)
        match.save(update_fields=["ended_at", "reason", "detail", "rated"])
        standings = {standing.seat: standing for standing in result.standings}
        results = [
            Result(
                match_id=result.match,
                seat=seat,
                colour=colour,
                rank=standings[seat].rank if standings else None,
                score=standings[seat].score if standings else 0,
                **self._who(player),
            )
            for seat, (player, colour) in enumerate(zip(ended.players, ended.colours, strict=True))
        ]
        if result.standings:
            ratings.count_match(match, results)
        self._results += results
        self._replay_ends[result.match] = ended.replay

    def _join_reels(self) -> None:
        if not self._replay_ends:
            return
        parts: dict[str, list[Any]] = {match: [] for match in self._replay_ends}
        reels = Reel.objects.filter(match__in=parts)
        for match, data in reels.order_by("pk").values_list("match", "data"):
            parts[match].append(data)
        reels.delete()
        Replay.objects.bulk_create(
            Replay(match_id=match, format=replay.FORMAT, data=b"".join([*parts[match], end]))
            for match, end in self._replay_ends.items()
        )

    def _who(self, player: Player) -> dict[str, Any]:
        """As the account stands now: it may have been renamed or deleted since they sat down."""
        return {
            "user_id": player.user if player.user in self._names else None,
            "name": player.name if player.bot else self._names.get(player.user, DELETED_NAME),
            "bot": player.bot or "",
        }
