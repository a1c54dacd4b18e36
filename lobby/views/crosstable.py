"""Lays an event's crosstable and rooms out for its results page.

A large event has thousands of cells, so their text is made here, where it costs a fraction of
what it would in a template.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from games import TickGame, registry
from lobby.events.crosstable import Crosstable, Entry, RoomResult, RoundResult, Row
from lobby.languages.games import title_of
from lobby.text import fill, joined, shown_name
from lobby.views.wording import points_text

COLUMNS = 12  # So many fit on paper. Further rounds go into further tables.
RIVALS_NUMBERED = 3
MARKS = {
    "first": ("•", gettext_lazy("Had the first seat, which moves first.")),
    "bye": (pgettext_lazy("crosstable", "bye"), gettext_lazy("Had no rival in this round.")),
    "forfeit": (
        pgettext_lazy("forfeit", "F"),
        gettext_lazy("Forfeited, by not coming or not playing on. It counts as a loss."),
    ),
    "walkover": (pgettext_lazy("walkover", "W"), gettext_lazy("Won because the others forfeited.")),
    "corrected": ("*", gettext_lazy("The host set this result. The match keeps its own.")),
    "playing": ("…", gettext_lazy("The match has not ended yet.")),
    "removed": ("?", gettext_lazy("The host has removed this rival. The points stand.")),
    "unpaired": ("\N{EN DASH}", gettext_lazy("Was not paired: came later, sat out or withdrew.")),
}


class Grid(NamedTuple):
    columns: Sequence[tuple[int | None, str]]  # Each has a number, and the name of a game or rival.
    rows: Sequence[tuple[Row, SafeString]]


class CrosstableLayout:
    def __init__(self, table: Crosstable) -> None:
        self._table = table
        self._used: set[str] = set()
        self._marks = {name: str(mark) for name, (mark, _meaning) in MARKS.items()}
        self._points, self._names = cache(points_text), cache(joined)
        self._versus, self._room_number = (
            pgettext("versus, before the rivals' numbers", "v %s"),
            _("Room %s"),
        )
        self._match_url = reverse("match", args=["ID"])
        games = registry.installed()
        self._real_time = {slug for slug in games if issubclass(games[slug].rules, TickGame)}
        # A removed rival would have no column, so that a row's points would not add up.
        self.by_rival = (
            table.event.format == "round_robin"
            and len(table.standings) <= COLUMNS
            and not any(row.entries for row in table.removed)
        )
        starts = range(0, len(table.rounds), COLUMNS)
        if self.by_rival:
            self.grids = [self._grid_of_rivals()]
        else:
            self.grids = [self._grid_of_rounds(table.rounds[at : at + COLUMNS]) for at in starts]
        self.rounds = [
            (
                each,
                title_of(each.game),
                format_html_join("", "{}", zip(map(self._room, each.rooms))),
            )
            for each in table.rounds
        ]
        self.key = [MARKS[name] for name in MARKS if name in self._used]

    def _grid_of_rounds(self, rounds: Sequence[RoundResult]) -> Grid:
        def cells(row: Row) -> SafeString:
            entries = (row.entries.get(each.number) for each in rounds)
            results = (self._result(e) if e else self._mark("unpaired") for e in entries)
            return format_html_join("", "<td>{}</td>", zip(results))

        is_party = self._table.event.format == "party"
        columns = [(each.number, title_of(each.game) if is_party else "") for each in rounds]
        return Grid(columns, [(row, cells(row)) for row in self._table.standings])

    def _grid_of_rivals(self) -> Grid:
        rows = self._table.standings

        def cells(row: Row) -> SafeString:
            met = defaultdict(list)
            for entry in row.entries.values():
                for rival in entry.rivals:
                    met[rival].append([self._result(entry)])
            results = (
                ("self" if rival is row else "", format_html_join("", "{}", met[rival]))
                for rival in rows
            )
            return format_html_join("", '<td class="{}">{}</td>', results)

        return Grid([(row.number, row.member.name) for row in rows], [(r, cells(r)) for r in rows])

    def _result(self, entry: Entry) -> SafeString:
        room, rivals = entry.room, entry.rivals
        if room is None:
            below = self._mark("bye")
        elif self.by_rival:
            below = ""
        elif not 0 < len(rivals) <= RIVALS_NUMBERED:
            below = self._room_number % room.pairing.number
        else:
            below = self._versus % " ".join(str(r.number or self._mark("removed")) for r in rivals)
        takes_turns = self._table.rounds[entry.round - 1].game not in self._real_time
        if room and room.entries[0] is entry and takes_turns:
            below = f"{below} {self._mark('first')}".strip()
        names = self._names(tuple(rival.member.name for rival in rivals[:RIVALS_NUMBERED]))
        return format_html(
            '<a class="result"{} title="{}">{}<small>{}</small></a>',
            self._link(room),
            names + ("…" if rivals[RIVALS_NUMBERED:] else ""),
            self._score(entry),
            below,
        )

    def _room(self, room: RoomResult) -> SafeString:
        pairing, entries = room.pairing, room.entries
        if len(entries) > 2:
            entries = sorted(entries, key=lambda each: each.points or 0, reverse=True)
        note = ""
        if pairing.ranks_before:
            before = [self._points(each.points_before) for each in entries]
            note = fill(_("Corrected from %(points)s"), points=" : ".join(before))
        elif pairing.corrected:
            note = _("Decided by the host")
        elif pairing.match__reason == "aborted":
            note = _("Stopped")
        elif pairing.stage != "ended":
            note = _("Playing") if pairing.stage == "playing" else _("Waiting for its players")
        seats = ((shown_name(each.row.member.name), self._score(each)) for each in entries)
        return format_html(
            '<li><a class="panel"{}><small>{}</small><small>{}</small>{}</a></li>',
            self._link(room),
            self._room_number % pairing.number,
            note,
            format_html_join("", "<bdi>{}</bdi>{}", seats),
        )

    def _score(self, entry: Entry) -> SafeString:
        if entry.points is None:
            return format_html("<b>{}</b>", self._mark("playing"))
        marks = "".join(self._mark(note) for note in entry.notes if note != "bye")
        return format_html("<b>{}<sup>{}</sup></b>", self._points(entry.points), marks)

    def _link(self, room: RoomResult | None) -> str:
        """An `a` without an address is no link. There may have been no match, or none is kept."""
        if room is None or room.pairing.match is None:
            return ""
        return format_html(' href="{}"', self._match_url.replace("ID", room.pairing.match))

    def _mark(self, name: str) -> str:
        """Only the marks that the page uses are explained on it."""
        self._used.add(name)
        return self._marks[name]
