"""What the migration gives to the ratings and the matches that were stored before it."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps

from games.core.match.replay import Recorder
from lobby.models import PlayerStats, Replay
from tests.lobby.people import play, users

pytestmark = pytest.mark.django_db


def migrate():
    import_module("lobby.migrations.0006_ratings").convert_rows(apps, None)


@pytest.mark.parametrize(
    ("game", "frame", "tick_rate"),
    [
        ("arena", '{"tick":600}', 60),
        ("reversi", '{"turn":9}', None),
        ("gone", '{"tick":600}', 20),
        ("gone", '{"turn":9}', None),
    ],
)
def test_a_stored_match_gets_its_tick_rate(game, frame, tick_rate):
    match = play(*users("ada", "bo"), game=game)
    match.started_at = match.ended_at - timedelta(seconds=30)
    match.save()
    (recorder := Recorder()).add(frame)
    Replay.objects.create(match=match, format=1, data=recorder.finish())
    migrate()
    match.refresh_from_db()
    assert match.tick_rate == tick_rate


def test_a_stored_rating_stays_and_is_established_by_ten_matches():
    for user, matches in zip(users("ada", "bo"), (9, 10), strict=True):
        PlayerStats.objects.create(user=user, game="duel", rating=1800, rated_matches=matches)
    migrate()
    stats = PlayerStats.objects.order_by("user").values_list("rating", "provisional")
    assert list(stats) == [(1800, True), (1800, False)]
