"""The jobs that each worker runs once a minute. None of them deletes anybody's history."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from lobby import lockout
from lobby.accounts import operations
from lobby.cluster import heartbeats, removed_games
from lobby.matchmaking import tickets
from lobby.models import Event, RateLimitHit, User
from lobby.results import match_ended, reviews

SWEEP_EVERY_SECONDS = 60
AT_A_TIME = 200  # Deleting more guests at once would hold the database for too long.


def sweep() -> None:
    match_ended.retry_missed()
    removed_games.close_overdue()
    RateLimitHit.objects.filter(expires_at__lt=timezone.now()).delete()
    SessionStore.clear_expired()
    tickets.expire_tickets()
    heartbeats.expire()
    lockout.expire()
    reviews.expire()
    _expire_guests()


def _expire_guests() -> None:
    joined_before = timezone.now() - timedelta(hours=settings.PLAYHALL_GUEST_HOURS)
    guests = operations.guests_who_never_played().filter(date_joined__lt=joined_before)
    guests = guests.exclude(memberships__event__in=Event.objects.open())  # It may be next week.
    offline = guests.exclude(last_login__gte=joined_before).exclude(
        pk__in=heartbeats.online().users
    )
    chosen = list(offline.values_list("pk", flat=True)[:AT_A_TIME])
    User.objects.filter(pk__in=chosen).delete()
