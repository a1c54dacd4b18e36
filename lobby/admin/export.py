"""Results as a CSV file, sent while it is being read from the database."""

from collections.abc import Iterable, Iterator
from datetime import tzinfo
from typing import Any, cast

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Case, Count, Max, Min, QuerySet, When
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone, translation

from lobby import csv_files
from lobby.admin.log_summaries import export_summary
from lobby.downloads import download
from lobby.models import Result, User

AT_A_TIME = 1000
COLUMNS: dict[str, str | Case] = {
    "match": "match_id",
    "game": "match__game",
    "started_at": "match__started_at",
    "ended_at": "match__ended_at",
    "reason": "match__reason",
    "rated": "match__rated",
    "seat": "seat",
    "name": "name",
    "bot": "bot",
    "rank": "rank",
    "score": Case(When(rank__isnull=False, then="score")),
    "rating_before": "rating_before",
    "rating_after": "rating_after",
}
# Scripts rely on the times above being in UTC, so the reader's own are added after them.
LOCAL_COLUMNS = ["started_local", "ended_local", "time_zone"]


def export_results(request: HttpRequest, results: QuerySet[Result]) -> HttpResponseBase:
    results = results.filter(match__origin=None)  # An imported match counts for nobody.
    span = results.aggregate(
        count=Count("pk"), first=Min("pk", default=1), last=Max("pk", default=0)
    )
    _log(request, span["count"])
    name = f"playhall-results-{timezone.localdate():%Y-%m-%d}.csv"
    content = _file(results, span["first"], span["last"], timezone.get_current_timezone())
    return download(request, content, csv_files.http_headers(name))


def _file(results: QuerySet[Result], first: int, last: int, zone: tzinfo) -> Iterator[bytes]:
    yield csv_files.first_line([*COLUMNS, *LOCAL_COLUMNS])
    rows = results.order_by("pk").values_list(*COLUMNS.values())
    # Each range of keys has its own query, so that a broken download leaves no cursor open.
    for start in range(first, last + 1, AT_A_TIME):
        some = rows.filter(pk__range=(start, min(start + AT_A_TIME - 1, last)))
        yield csv_files.lines([(*row, *_local_times(row, zone)) for row in some])


def _local_times(row: Iterable[Any], zone: tzinfo) -> list[object]:
    cells = dict(zip(COLUMNS, row, strict=True))
    times = (cells["started_at"], cells["ended_at"])
    return [*(each and each.astimezone(zone) for each in times), str(zone)]


def _log(request: HttpRequest, count: int) -> None:
    with translation.override(None):  # The log is translated when it is read.
        summary = export_summary(count)
    LogEntry.objects.create(
        user=cast(User, request.user),
        content_type=ContentType.objects.get_for_model(Result),
        object_repr=summary,
        action_flag=CHANGE,
        change_message=f"{summary}.",
    )
