"""What expires by itself."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.core.match.journal import Player
from lobby import rate_limits
from lobby.cluster import heartbeats, housekeeping
from lobby.models import RateLimitHit, User
from lobby.rooms.creating import create_room, seat_in_advance
from tests.lobby.people import play

pytestmark = pytest.mark.django_db


def joined(name, hours_ago, is_guest=True):
    date_joined = timezone.now() - timedelta(hours=hours_ago)
    return User.objects.create_user(name, is_guest=is_guest, date_joined=date_joined)


def test_only_old_guests_who_never_played_and_are_away_expire():
    joined("gone", 25)
    new, account = joined("new", 23), joined("account", 25, is_guest=False)
    played, seated, online = (joined(name, 25) for name in ("played", "seated", "online"))
    play(played, game="snake")
    seat_in_advance(create_room(new, "duel", {}, private=False), [Player("seated", seated.pk)])
    heartbeats.report_online(heartbeats.Online({online.pk}))
    housekeeping.sweep()
    assert set(User.objects.all()) == {new, account, played, seated, online}


def test_a_crowd_of_guests_goes_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr(housekeeping, "AT_A_TIME", 2)
    for number in range(3):
        joined(f"guest {number}", 25)
    for left in (1, 0):
        housekeeping.sweep()
        assert User.objects.count() == left


def test_rate_limit_hits_go_when_they_no_longer_count():
    rate_limits.SIGNUPS.spend("old")
    RateLimitHit.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    rate_limits.SIGNUPS.spend("new")
    housekeeping.sweep()
    assert RateLimitHit.objects.get().address == "new"
