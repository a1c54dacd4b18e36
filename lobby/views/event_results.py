"""An event's lasting page, and its CSV file."""

from collections.abc import Iterator
from itertools import groupby

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from lobby import csv_files
from lobby.events.crosstable import Crosstable, Row
from lobby.models import Event
from lobby.views.crosstable import CrosstableLayout
from lobby.views.event_lookup import with_event

ON_A_STEP = 4  # The podium names this many of those who share a place, and counts the rest.
COLUMNS = ["rank", "name", "points", "buchholz", "sonneborn_berger", "status"]
ROUND_COLUMNS = ["points", "rivals", "seat", "note", "match"]


@require_safe
@gzip_page
@with_event
def page(request: HttpRequest, event: Event) -> HttpResponse:
    table = Crosstable(event)
    is_ranked = any(row.score.points for row in table.standings)
    best = [row for row in table.standings if is_ranked and row.rank and row.rank <= 3]
    steps = [list(rows) for _, rows in groupby(best, lambda row: row.rank)]
    context = {
        "event": event,
        "table": table,
        "layout": CrosstableLayout(table),
        "podium": [(rows[:ON_A_STEP], len(rows[ON_A_STEP:])) for rows in steps],
    }
    return render(request, "events/results.html", context)


@require_safe
@with_event
def csv_file(request: HttpRequest, event: Event) -> HttpResponse:
    table = Crosstable(event)
    by_round = [f"round_{each.number}_{name}" for each in table.rounds for name in ROUND_COLUMNS]
    header = csv_files.first_line([*COLUMNS, *by_round])
    rows = csv_files.lines(_cells(row, len(table.rounds)) for row in table.standings)
    return HttpResponse(header + rows, headers=csv_files.http_headers(f"{event.title}.csv"))


def _cells(row: Row, rounds: int) -> Iterator[object]:
    yield from (row.rank, row.member.name, *row.score, row.member.status)
    for number in range(1, rounds + 1):
        if (entry := row.entries.get(number)) is None:
            yield from [None] * len(ROUND_COLUMNS)
            continue
        room = entry.room
        yield entry.points
        yield ", ".join(rival.member.name for rival in entry.rivals)
        yield room and room.entries.index(entry)
        yield " ".join(entry.notes)
        yield room and room.pairing.match


urlpatterns = [
    path("<str:code>/results/", page, name="event_results"),
    path("<str:code>/results.csv", csv_file, name="event_csv"),
]
