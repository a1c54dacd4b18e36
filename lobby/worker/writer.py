"""Turns the records of one commit into rows, with few queries however many rooms they are from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from games.core.match import replay
from games.core.match.journal import Player
from games.core.room import effects
from lobby.matchmaking import tickets
from lobby.models import JournalPage, Match, Order, Reel, Replay, Result, Room, Seat, Ticket, User
from lobby.models.matches import DELETED_NAME
from lobby.results import ratings
from lobby.worker.leases import Lease, in_lock_order


class Writer:
    """For use within a transaction that holds the records' rooms."""

    def __init__(self, records: Sequence[tuple[Lease, effects.Record]]) -> None:
        self._records = records
        self._names: dict[int | None, str] = {}  # less the accounts that have been deleted
        self._ticketed: set[int | None] = set()  # rooms
        self._changes: defaultdict[int, dict[str, Any]] = defaultdict(dict)  # of rooms' fields
        self._seats: dict[int, Sequence[effects.SavedSeat]] = {}  # by room, not yet written
        self._opened: list[Match] = []
        self._pages: list[JournalPage] = []
        self._reels: list[Reel] = []
        self._endings: list[effects.MatchEnded] = []

    def write(self) -> None:
        self._lock_what_is_shared()
        self._opening = Room.objects.in_bulk(self._rooms_with(effects.MatchOpened))
        for lease, record in self._records:
            self._take(lease.room, record)
        _update(Room.objects.all(), self._changes)
        self._write_seats()
        Match.objects.bulk_create(self._opened)
        JournalPage.objects.bulk_create(self._pages)
        Reel.objects.bulk_create(self._reels)
        if self._endings:
            self._end_matches()
            self._join_reels()

    def _rooms_with(self, *kinds: type) -> list[int]:
        return [lease.room for lease, record in self._records if isinstance(record, kinds)]

    def _lock_what_is_shared(self) -> None:
        """All at once: room by room, two transactions could each come to hold what the other needs.

        A user's row stands for their careers, which may not exist yet.
        """
        endings = [record for _, record in self._records if isinstance(record, effects.MatchEnded)]
        if users := [player.user for ended in endings for player in ended.players]:
            accounts = in_lock_order(User.objects.filter(pk__in=users))
            self._names.update(accounts.values_list("pk", "username"))
        if rooms := self._rooms_with(effects.SeatsChanged, effects.RoomClosed):
            tickets = in_lock_order(Ticket.objects.filter(room__in=rooms))
            self._ticketed.update(tickets.values_list("room", flat=True))

    def _take(self, room: int, record: effects.Record) -> None:
        """Sets aside what many rooms may have at once, and writes what is rare."""
        match record:
            case effects.PageWritten():
                self._pages.append(JournalPage(match_id=record.match, entries=record.page))
            case effects.ReelFilled():
                self._reels.append(Reel(match_id=record.match, **record.reel._asdict()))
            case effects.SeatsChanged(phase=phase, seats=seats):
                self._changes[room].update(phase=phase, players=len(seats))
                if not record.same_seats:
                    self._seats[room] = seats
                if phase == "playing" and room in self._ticketed:
                    tickets.use_tickets(room, [seat.player for seat in seats])
            case effects.SpectatorsCounted(spectators=spectators):
                self._changes[room].update(spectators=spectators)
            case effects.MatchOpened():
                self._open_match(self._opening[room], record)
            case effects.MatchEnded():
                self._endings.append(record)
            case effects.CommandsTaken(marks=marks):
                Room.objects.filter(pk=room).update(marks=marks)
            case effects.UserBarred(user=user):
                Room.objects.get(pk=room).barred.add(*User.objects.filter(pk=user))
            case effects.OrderObeyed(order=order):
                Order.objects.filter(pk=order).delete()
            case effects.RoomClosed(requeued=requeued):
                self._changes[room].update(
                    closed_at=timezone.now(), worker=None, address="", players=0, spectators=0
                )
                self._seats[room] = []
                Order.objects.filter(room=room).delete()
                tickets.call_off(room, requeued)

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
            room.reserved = self._changes[room.pk]["reserved"] = False
        match = Match(
            id=opened.setup.id,
            room=room,
            game=room.game,
            version=opened.version,
            options=opened.setup.options,
            seed=opened.setup.seed,
            private=room.private,
            rated=rated,
        )
        self._opened.append(match)

    def _end_matches(self) -> None:
        live = Match.objects.filter(ended_at=None)
        matches = live.in_bulk([ended.result.match for ended in self._endings])
        now, changes, results, counted = timezone.now(), {}, [], []
        for ended in self._endings:
            result = ended.result
            if (match := matches.pop(result.match, None)) is None:
                raise Match.DoesNotExist(f"Match {result.match} is not under way.")
            changes[match.id] = {
                "ended_at": now,
                "reason": result.reason,
                "detail": result.detail,
                "rated": match.rated and bool(result.standings),
            }
            results += (rows := self._results(ended))
            if result.standings:
                counted.append((match, rows))
        _update(live, changes)
        ratings.count_matches(counted)
        Result.objects.bulk_create(results)

    def _results(self, ended: effects.MatchEnded) -> list[Result]:
        standings = {standing.seat: standing for standing in ended.result.standings}
        return [
            Result(
                match_id=ended.result.match,
                seat=seat,
                colour=colour,
                rank=standings[seat].rank if standings else None,
                score=standings[seat].score if standings else 0,
                **self._who(player),
            )
            for seat, (player, colour) in enumerate(zip(ended.players, ended.colours, strict=True))
        ]

    def _join_reels(self) -> None:
        ends = {ended.result.match: ended.replay for ended in self._endings}
        parts: dict[str, list[Any]] = {match: [] for match in ends}
        reels = Reel.objects.filter(match__in=parts)
        for match, data in reels.order_by("pk").values_list("match", "data"):
            parts[match].append(data)
        reels.delete()
        Replay.objects.bulk_create(
            Replay(match_id=match, format=replay.FORMAT, data=b"".join([*parts[match], end]))
            for match, end in ends.items()
        )

    def _who(self, player: Player) -> dict[str, Any]:
        """As the account stands now: it may have been renamed or deleted since they sat down."""
        return {
            "user_id": player.user if player.user in self._names else None,
            "name": player.name if player.bot else self._names.get(player.user, DELETED_NAME),
            "bot": player.bot or "",
        }


def _update(rows: QuerySet[Any], changes: Mapping[Any, Mapping[str, Any]]) -> None:
    """Rows that change alike share a query. `bulk_update` costs more than one for each."""
    alike = defaultdict(list)
    for pk, fields in changes.items():
        alike[frozenset(fields.items())].append(pk)
    for same, pks in alike.items():
        rows.filter(pk__in=pks).update(**dict(same))
