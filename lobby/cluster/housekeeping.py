"""Deletes what has expired. Nothing here is anybody's history."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from lobby import lockout
from lobby.accounts import operations
from lobby.cluster import presence, removed_games
from lobby.matchmaking import tickets
from lobby.models import Strike, User

AT_A_TIME = 200  # so that no sweep holds the database for long


def sweep() -> None:
    removed_games.close_overdue()
    Strike.objects.filter(expires_at__lt=timezone.now()).delete()
    SessionStore.clear_expired()
    tickets.expire_tickets()
    presence.expire()
    lockout.expire()
    _expire_guests()


def _expire_guests() -> None:
    joined_before = timezone.now() - timedelta(hours=settings.PLAYHALL_GUEST_HOURS)
    guests = operations.guests_who_never_played().filter(date_joined__lt=joined_before)
    offline = guests.exclude(pk__in=presence.read().users)
    chosen = list(offline.values_list("pk", flat=True)[:AT_A_TIME])
    User.objects.filter(pk__in=chosen).delete()
