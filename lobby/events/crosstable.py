"""Arranges an event's results by member and by round. Each result is visited once."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lobby.events import scoring
from lobby.events.scoring import Score
from lobby.events.summary import EventRecord, MemberRow
from lobby.models import Event

Note = Literal["bye", "playing", "forfeit", "walkover", "corrected"]


@dataclass(eq=False)
class Row:
    """Rows are told apart by their numbers, as all deleted accounts have the same name."""

    member: MemberRow
    score: Score
    rank: int | None = None  # A member whom the host removed has no rank and no number.
    number: int | None = None
    entries: dict[int, "Entry"] = field(default_factory=dict)  # The keys are rounds' numbers.


@dataclass(eq=False)
class Entry:
    """What one member did in one round."""

    row: Row
    round: int
    points: float | None
    notes: list[Note]
    room: "RoomResult | None" = None  # A bye has none.
    points_before: float | None = None  # The match gave these, before the host's correction.
    seat: int = 0

    @property
    def rivals(self) -> list[Row]:
        if self.room is None:
            return []
        entries, teams = self.room.entries, self.room.pairing.teams
        return [entries[each].row for each in scoring.rivals_of(self.seat, len(entries), teams)]


@dataclass(eq=False)
class RoomResult:
    pairing: Any  # It is one of `EventRecord.pairings`.
    entries: list[Entry] = field(default_factory=list)  # They are in seat order.


@dataclass
class RoundResult:
    number: int
    game: str
    byes: list[Entry]
    rooms: list[RoomResult] = field(default_factory=list)

    @property
    def bye_names(self) -> list[str]:
        return [bye.row.member.name for bye in self.byes]


class Crosstable:
    def __init__(self, event: Event) -> None:
        record = EventRecord(event)
        self.event = event
        self.state = event.state(round_is_on=any(each.stage != "ended" for each in record.pairings))
        self.date = record.rounds[0].started_at if record.rounds else event.created_at
        self._rows = {pk: Row(member, record.scores[pk]) for pk, member in record.members.items()}
        self.standings = []
        for number, (rank, member) in enumerate(record.ranked(), 1):
            row = self._rows[member.pk]
            row.rank, row.number = rank, number
            self.standings.append(row)
        self.removed = [row for row in self._rows.values() if row.member.status == "removed"]
        self.rounds = [
            RoundResult(each.number, each.game, [self._bye(pk, each.number) for pk in each.byes])
            for each in record.rounds
        ]
        for pairing in record.pairings:
            self.rounds[pairing.round - 1].rooms.append(self._room(pairing))

    def _bye(self, member: int, round_number: int) -> Entry:
        row = self._rows[member]
        points = scoring.scores(self.event.format, [], [member])[member].points
        row.entries[round_number] = Entry(row, round_number, points, ["bye"])
        return row.entries[round_number]

    def _room(self, pairing: Any) -> RoomResult:
        room = RoomResult(pairing)
        points, before = (self._points(pairing, r) for r in (pairing.ranks, pairing.ranks_before))
        for seat, member in enumerate(pairing.members):
            row, notes = self._rows[member], _notes(pairing, seat)
            entry = Entry(row, pairing.round, points[seat], notes, room, before[seat], seat)
            row.entries[pairing.round] = entry
            room.entries.append(entry)
        return room

    def _points(self, pairing: Any, ranks: scoring.Ranks | None) -> list[float | None]:
        if ranks is None:
            return [None] * len(pairing.members)
        points = scoring.points_in_room(self.event.format, ranks, pairing.teams)
        return list(map(scoring.tidy, points))


def _notes(pairing: Any, seat: int) -> list[Note]:
    if pairing.stage != "ended":
        return ["playing"]
    notes: list[Note] = []
    rivals = scoring.rivals_of(seat, len(pairing.ranks), pairing.teams)
    if pairing.ranks[seat] is None:
        notes.append("forfeit")
    elif rivals and all(pairing.ranks[rival] is None for rival in rivals):
        notes.append("walkover")
    return [*notes, "corrected"] if pairing.corrected else notes
