"""Turns tables' records into rows, with few queries however many rooms they come from.

It decides nothing. The rest of the site learns of changes from `rooms_changed` and `match_ended`.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import IntegrityError, OperationalError, transaction
from django.db.models import Case, F, QuerySet, When
from django.utils import timezone

from games.core.match import replay
from games.core.match.journal import NOBODY, Player, departures, players_and_colours, read_pages
from games.core.messages import Message
from games.core.protocol import MatchResult
from games.core.room import records
from games.core.room.records import MatchEnded, Record
from lobby.models import (
    Challenge,
    JournalPage,
    Match,
    Replay,
    ReplayChunk,
    Result,
    Room,
    Seat,
    StartingPosition,
    User,
)
from lobby.models.matches import DELETED_NAME
from lobby.models.rooms import RoomCommand
from lobby.results import match_ended, ratings
from lobby.rooms.signals import rooms_changed
from lobby.worker import loading
from lobby.worker.database import DEADLOCK, sqlstate
from lobby.worker.leases import Lease, in_lock_order, still_held

VACATED = Case(When(occupied__isnull=False, then=False))  # It stays null until a first visit.


def commit(work: Mapping[Lease, Sequence[Record]]) -> set[Lease]:
    """Store several rooms' records in one transaction, and return the leases that were good."""
    tell_site = match_ended.announce
    while True:
        try:
            with transaction.atomic():
                held = still_held(work)
                if ended := _Rows().write([(each.room, r) for each in held for r in work[each]]):
                    tell_site(ended)
                return held
        # A listener's wrong foreign key fails only at the commit, as an IntegrityError.
        except (match_ended.ListenerError, IntegrityError):
            if tell_site is match_ended.postpone:
                raise
            tell_site = match_ended.postpone
        except OperationalError as error:
            if sqlstate(error) != DEADLOCK:  # After a deadlock, nothing is stored and we try again.
                raise


def close(lease: Lease, why: Message) -> None:
    """Close a room for which no table can be made, and abort its match without asking the rules."""
    endings = []
    for match in loading.live_matches([lease.room]).values():
        journal = read_pages(match.pages)
        result = MatchResult.aborted(match.setup.id, why, departures(journal))
        endings.append(
            MatchEnded(result, *players_and_colours(journal), replay.Recorder().finish())
        )
    commit({lease: [*endings, records.RoomClosed()]})


def set_tries(tries: Mapping[str, int]) -> None:
    _update(Match.objects.all(), {match: {"tries": count} for match, count in tries.items()})


class _Rows:
    """Collects the rows of one transaction, so that all of one kind share a query."""

    def __init__(self) -> None:
        self._room_fields: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        self._seats: dict[int, Sequence[records.SavedSeat]] = {}
        self._playing: defaultdict[int, list[int | None]] = defaultdict(list)
        self._closed: dict[int, list[int | None] | None] = {}
        self._openings: list[tuple[int, records.MatchOpened]] = []
        self._pages: list[JournalPage] = []
        self._chunks: list[ReplayChunk] = []
        self._endings: list[MatchEnded] = []
        self._discarded: list[str] = []
        self._names: dict[int | None, str] = {}  # Deleted accounts are not among them.

    def write(self, work: Sequence[tuple[int, Record]]) -> list[str]:
        """Return the IDs of the matches that have ended."""
        for room, record in work:
            self._add(room, record)
        self._read_names()
        if self._playing or self._closed:
            rooms_changed.send(None, playing=self._playing, closed=self._closed)
        _update(Room.objects.all(), self._room_fields)
        self._write_seats()
        self._open_matches()
        JournalPage.objects.bulk_create(self._pages)
        added = Counter(page.match_id for page in self._pages)
        for count in set(added.values()):
            matches = Match.objects.filter(pk__in=[pk for pk in added if added[pk] == count])
            matches.update(pages_written=F("pages_written") + count)
        ReplayChunk.objects.bulk_create(self._chunks)
        if self._discarded:
            Match.objects.filter(pk__in=self._discarded).delete()
        if self._endings:
            self._end_matches()
            self._write_replays()
        return [ended.result.match for ended in self._endings]

    def _add(self, room: int, record: Record) -> None:
        """Collect a record of a kind that many rooms may have at once, or write a rare one."""
        match record:
            case records.PageWritten():
                self._pages.append(JournalPage(match_id=record.match, entries=record.page))
            case records.ChunkFilled():
                self._chunks.append(ReplayChunk(match_id=record.match, **record.chunk._asdict()))
            case records.ChunksOutdated():
                self._chunks = [each for each in self._chunks if each.match_id != record.match]
                ReplayChunk.objects.filter(match=record.match).delete()
            case records.PhaseChanged():
                self._room_fields[room].update(phase=record.phase)
            case records.SeatsChanged():
                self._room_fields[room].update(players=len(record.seats))
                self._seats[room] = record.seats
            case records.SpectatorsCounted():
                self._room_fields[room].update(
                    spectators=record.spectators,
                    watchers=tuple(record.users),
                    occupied=record.occupied or VACATED,
                )
            case records.UsersPlaying():
                self._playing[room] += record.users
            case records.MatchOpened():
                self._room_fields[room].update(started=True)
                self._openings.append((room, record))
            case MatchEnded():
                self._endings.append(record)
            case records.MatchDiscarded():
                self._discarded.append(record.match)
            case records.StartHeld():
                self._room_fields[room].update(held=record.held)
            case records.AccessChanged():
                access = {
                    "locked_to": record.locked_to,
                    "barred_browsers": record.barred_browsers,
                    "browsers": record.browsers,
                }
                Room.objects.filter(pk=room).update(access=access, locked=bool(record.locked_to))
            case records.OffsetsChanged():
                Room.objects.filter(pk=room).update(command_offsets=record.offsets)
            case records.UserBarred():
                barred = Room.objects.get(pk=room).barred
                (barred.add if record.barred else barred.remove)(
                    *User.objects.filter(pk=record.user)
                )
            case records.RoomCommandDone():
                RoomCommand.objects.filter(pk=record.command).delete()
            case records.ChallengeEnded():
                declined_by = User.objects.filter(pk=record.declined_by or 0).first()
                Challenge.objects.filter(room=room).update(
                    outcome=record.outcome, declined_by=declined_by
                )
            case records.RoomClosed():
                self._room_fields[room].update(
                    closed_at=timezone.now(),
                    worker=None,
                    address="",
                    players=0,
                    spectators=0,
                    watchers=(),
                )
                self._seats[room] = []
                blameless = record.blameless
                self._closed[room] = None if blameless is None else [p.user for p in blameless]
                RoomCommand.objects.filter(room=room).delete()
            case _:
                raise TypeError(f"{type(record).__name__} is not a record that can be stored.")

    def _read_names(self) -> None:
        """The accounts that get results are locked too, all at once and before any other row that
        rooms share. Two transactions that locked them match by match could wait for each other.
        """
        if users := [player.user for ended in self._endings for player in ended.players]:
            accounts = in_lock_order(User.objects.filter(pk__in=users))
            self._names.update(accounts.values_list("pk", "username"))
        seated = {seat.player.user for seats in self._seats.values() for seat in seats}
        if others := seated - {None, *self._names}:
            self._names.update(User.objects.filter(pk__in=others).values_list("pk", "username"))

    def _who(self, player: Player) -> dict[str, Any]:
        """The account may have been renamed or deleted since its player sat down."""
        keeps_name = player.bot or player == NOBODY
        return {
            "user_id": player.user if player.user in self._names else None,
            "name": player.name if keeps_name else self._names.get(player.user, DELETED_NAME),
            "bot": player.bot or "",
        }

    def _write_seats(self) -> None:
        if self._seats:
            Seat.objects.filter(room__in=self._seats).delete()
        Seat.objects.bulk_create(
            Seat(
                room_id=room,
                number=s.seat,
                colour=s.colour,
                ready=s.ready,
                out=s.out,
                **self._who(s.player),
            )
            for room, seats in self._seats.items()
            for s in seats
        )

    def _open_matches(self) -> None:
        rooms = Room.objects.in_bulk([room for room, _ in self._openings])
        rated = ratings.opening_ratings([room for room, opened in self._openings if opened.rated])
        playing_on = [pk for pk, room in rooms.items() if room.policy.position_seats]
        positions = StartingPosition.objects.defer("line").in_bulk(playing_on)
        Match.objects.bulk_create(
            Match(
                id=opened.setup.id,
                room_id=room,
                game=rooms[room].game,
                version=opened.version,
                options=opened.setup.options,
                seed=opened.setup.seed,
                private=rooms[room].private,
                rated=opened.rated,
                opening_ratings=rated[room],
                tick_rate=opened.tick_rate,
                source_id=positions[room].source_id if room in positions else None,
                source_turn=positions[room].turn if room in positions else None,
            )
            for room, opened in self._openings
        )

    def _end_matches(self) -> None:
        now, changes, results = timezone.now(), {}, []
        for ended in self._endings:
            result = ended.result
            changes[result.match] = {
                "ended_at": now,
                "reason": result.reason,
                "detail_key": result.detail_key,
                "rated": result.rated,
            }
            standings = {standing.seat: standing for standing in result.standings}
            left = {departure.seat: departure.reason for departure in result.left}
            results += [
                Result(
                    match_id=result.match,
                    seat=seat,
                    colour=ended.colours[seat],
                    rank=standings[seat].rank if standings else None,
                    score=standings[seat].score if standings else 0,
                    team=standings[seat].team if standings else None,
                    left=left.get(seat, ""),
                    **self._who(player),
                )
                for seat, player in enumerate(ended.players)
            ]
        if _update(Match.objects.filter(ended_at=None), changes) != len(self._endings):
            raise Match.DoesNotExist("Only a match that is being played can end.")
        Result.objects.bulk_create(results)

    def _write_replays(self) -> None:
        Replay.objects.bulk_create(
            Replay(match_id=ended.result.match, format=replay.FORMAT, data=ended.replay)
            for ended in self._endings
        )


def _update(rows: QuerySet[Any], changes: Mapping[Any, Mapping[str, Any]]) -> int:
    """Rows with equal changes share a query. `bulk_update` is slower than even a query for each."""
    alike = defaultdict(list)
    for pk, fields in changes.items():
        alike[frozenset(fields.items())].append(pk)
    return sum(rows.filter(pk__in=pks).update(**dict(same)) for same, pks in alike.items())
