"""Chooses the events that other pages name. Only its own people learn of an unlisted event."""

from collections.abc import Mapping
from datetime import timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from lobby.events.summary import EventRecord
from lobby.models import Event, Match, Member, Pairing, User
from lobby.models.events import IN_EVENT, EventQuerySet
from lobby.models.keys import among
from lobby.models.prepared import Parameter, PreparedQuery

IN_HALL = 10
IN_HALL_FOR = timedelta(days=7)  # A club that meets weekly keeps its event in the hall.
EVENTS_A_PAGE = 5


def with_progress(events: EventQuerySet) -> EventQuerySet:
    """Add `round_is_on` and `taking_part`, so that a list needs no query for each event."""
    unended = Pairing.objects.filter(event=OuterRef("pk")).exclude(stage="ended")
    members = Member.objects.filter(event=OuterRef("pk"), status__in=IN_EVENT, user__is_active=True)
    count = Subquery(members.values("event").annotate(count=Count("pk")).values("count"))
    return events.annotate(round_is_on=Exists(unended), taking_part=Coalesce(count, 0))


def in_hall(user: User | None) -> tuple[list[Event], list[Event]]:
    """Return the user's own open events, and the other open events that are listed.

    A host sees even idle events, as those count against the limit until they are finished.
    """
    key, since = user.pk if user else None, timezone.now() - IN_HALL_FOR
    if not _any_for_hall(key, since):  # Most of the time, this one query saves three.
        return [], []
    own = [*_hosted(key), *_joined(key, since)] if user else []
    return own, _listed_except([event.pk for event in own], since)


@PreparedQuery
def _any_for_hall(user: Parameter, since: Parameter) -> QuerySet[Event, Any]:
    wanted = Q(changed_at__gt=since) | Q(host=user)
    return Event.objects.filter(wanted, finished_at=None).values_list("pk")[:1]


def _open_events() -> EventQuerySet:
    return with_progress(Event.objects.open()).order_by("-changed_at")


@PreparedQuery
def _hosted(user: Parameter) -> QuerySet[Event]:
    return _open_events().filter(host=user)[: settings.PLAYHALL_MAX_EVENTS_PER_USER]


@PreparedQuery
def _joined(user: Parameter, since: Parameter) -> QuerySet[Event]:
    return _open_events().filter(changed_at__gt=since).known_to(user).exclude(host=user)[:IN_HALL]


@PreparedQuery
def _listed_except(keys: Parameter, since: Parameter) -> QuerySet[Event]:
    return _open_events().filter(changed_at__gt=since, listed=True).exclude(among(keys))[:IN_HALL]


def pairing_of(match: Match, viewer: User | None) -> Pairing | None:
    """Return the match's pairing, if it has one and the viewer may know of its event."""
    known = Q(event__listed=True)
    if viewer:
        known |= Q(event__in=Event.objects.known_to(viewer))
    return Pairing.objects.filter(known, match=match).select_related("event").first()


class Attendance(NamedTuple):
    event: Event
    finished: bool
    hosted: bool
    rank: int | None  # It is None unless the user has been paired, and a result is in.
    out_of: int


def attended_by(
    user: User, page_number: str | None, *, unlisted_too: bool
) -> tuple[list[Attendance], Page[Event]]:
    """List the events that the user has joined or hosted. The newest come first."""
    events = Event.objects.known_to(user).order_by("-pk")
    if not unlisted_too:
        events = events.filter(listed=True)
    page = Paginator(events, EVENTS_A_PAGE).get_page(page_number)
    keys = [event.pk for event in page]
    pairings = Pairing.objects.filter(event__in=keys).values_list("event")
    counts = pairings.annotate(Count("pk"), ended=Count("pk", filter=Q(stage="ended")))
    progress = {event: (total, ended) for event, total, ended in counts}
    cohosted = set(user.events_cohosted.filter(pk__in=keys).values_list("pk", flat=True))
    attended = []
    for event in page:
        total, ended = progress.get(event.pk, (0, 0))
        ranks, out_of = _ranks(event, (event.code, event.version, ended)) if ended else ({}, 0)
        finished = event.state(round_is_on=ended < total) == "finished"
        hosted = event.host_id == user.pk or event.pk in cohosted
        attended.append(Attendance(event, finished, hosted, ranks.get(user.pk), out_of))
    return attended, page


@lru_cache(maxsize=256)
def _ranks(event: Event, version: object) -> tuple[Mapping[int | None, int], int]:
    """Places are not stored, so each process works them out once for each state of an event.

    Workers end pairings without raising the event's version, so `version` must count those too.
    """
    ranked = EventRecord(event).ranked()
    return {member.user: rank for rank, member in ranked if member.paired}, len(ranked)
