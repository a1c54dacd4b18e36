import pytest
from django.utils import timezone

from lobby.models import User, Worker
from lobby.rooms.creating import create_room
from lobby.worker import leases
from tests.lobby.worker.rig import claim


@pytest.fixture
def code(db):
    for worker in ("first", "second"):
        leases.renew(worker)
    return create_room(User.objects.create_user("ada"), "reversi", {}, private=False).code


def test_a_room_has_one_worker(code):
    assert claim("first", code).epoch == 1
    leases.renew("second")
    assert leases.claimable_rooms("second") == set()
    assert claim("second", code) is None


def test_a_silent_workers_rooms_go_to_another_under_a_new_epoch(code):
    old = claim("first", code)
    Worker.objects.filter(name="first").update(seen_at=timezone.now() - 2 * leases.LEASE)
    assert leases.renew("second")
    new = claim("second", code)
    assert leases.still_held([old, new]) == {new}
    assert not leases.renew("first")


@pytest.mark.django_db(transaction=True)
def test_a_worker_that_was_taken_for_dead_gets_no_room(code):
    Worker.objects.all().delete()
    assert claim("first", code) is None


def test_a_room_of_a_game_that_this_worker_lacks_is_left_to_others(code, settings):
    settings.PLAYHALL_GAMES = ["duel"]
    assert claim("first", code) is None


def test_rooms_claimed_together_stop_at_the_workers_share(code):
    codes = [code, *(create_room(None, "reversi", {}, private=False).code for _ in range(6))]
    codes.reverse()
    first, closed = leases.claim("first", [*codes, "GONE"])
    assert ([lease.code for lease in first], closed) == (codes[:4], {"GONE"})
    again, _ = leases.claim("first", codes)
    assert [(lease.code, lease.epoch) for lease in again] == [(code, 2) for code in codes[:4]]
    assert [lease.code for lease in leases.claim("second", codes)[0]] == codes[4:]
