"""The admin site's front page: what is going on now, as far as the viewer may know."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, F, Prefetch
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse

from lobby.cluster import heartbeats
from lobby.events.listing import with_progress
from lobby.models import Event, Notice, Room, Seat, SiteSettings, User, Worker

SHOWN = 50  # This limits the events, rooms and people shown. Their own lists have the rest.


def front_page(request: HttpRequest) -> HttpResponse:
    def may_see(model: str) -> bool:
        return any(request.user.has_perm(f"lobby.{verb}_{model}") for verb in ("view", "change"))

    context: dict[str, Any] = {}
    if may_see("event"):
        context["events"] = _events()
    if may_see("room"):
        context["rooms"] = _rooms()
    if may_see("user"):
        context["people"] = _people(with_seats=may_see("room"))
    if may_see("worker"):
        context["workers"] = _workers()
    if may_see("notice"):
        context["notices"] = {"current": Notice.objects.current()}
    if may_see("switches"):
        context["switches"] = SiteSettings.current()
    return admin.AdminSite.index(admin.site, request, context)


def _events() -> dict[str, Any]:
    events = Event.objects.open().order_by("-changed_at")
    return {"count": events.count(), "shown": with_progress(events).select_related("host")[:SHOWN]}


def _rooms() -> dict[str, Any]:
    rooms = Room.objects.open().order_by("-pk")
    return {"count": rooms.count(), "shown": rooms.prefetch_related("seats")[:SHOWN]}


def _people(*, with_seats: bool) -> dict[str, Any]:
    online = heartbeats.online()
    users = User.objects.filter(pk__in=online.users).order_by("key")
    if with_seats:
        seats = Seat.objects.filter(room__closed_at=None).select_related("room")
        users = users.prefetch_related(Prefetch("seat_set", seats, to_attr="seats_taken"))
    return {"count": len(online.users), "strangers": online.strangers, "shown": users[:SHOWN]}


def _workers() -> dict[str, Any]:
    # The silence is measured by the database's clock, as leases are.
    workers = Worker.objects.annotate(held=Count("rooms"), silence=Now() - F("seen_at"))
    return {"shown": workers.order_by("name")}
