"""Limits that stop one script and let a classroom through."""

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from games.core.protocol import RefusedError
from lobby.models import RateLimitHit, Room, Seat, User
from lobby.rate_limits import network_of
from lobby.rooms.creating import create_room, play_the_computer
from lobby.rooms.finding import find_room
from tests.lobby.people import be_guest, log_in, sign_up, users

pytestmark = pytest.mark.django_db

SCHOOL, HOME = "192.0.2.1", "192.0.2.2"


def open_room(owner, address):
    return create_room(owner, "duel", {}, private=False, address=address)


@pytest.mark.parametrize(
    ("client", "network"),
    [
        ("192.0.2.1", "192.0.2.1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("2001:DB8:0:1:2:3:4:5", "2001:db8:0:1::/64"),
        ("nonsense", "unknown"),
    ],
)
def test_a_subscriber_is_one_network(client, network):
    assert network_of(client) == network


def test_the_defaults_let_forty_clumsy_pupils_at_one_address_play():
    for number in range(40):
        name, client = f"pupil {number}", Client(REMOTE_ADDR=SCHOOL)
        assert be_guest(Client(REMOTE_ADDR=SCHOOL), f"guest {number}").status_code == 302
        assert sign_up(Client(REMOTE_ADDR=SCHOOL), name).status_code == 302
        log_in(client, name, "a slip")
        log_in(client, name)
        assert find_room("WRONG2", SCHOOL) is None
        pupil = get_user(client)
        assert find_room(open_room(pupil, SCHOOL).code, SCHOOL)
        play_the_computer(pupil, "duel", "easy", SCHOOL)
    assert Room.objects.open().count() == 80


def test_accounts_and_guests_share_an_allowance_that_mistakes_do_not_spend(settings):
    settings.PLAYHALL_MAX_SIGNUPS = 2
    for make, name in [(sign_up, "Ada"), (sign_up, "ada"), (be_guest, "/"), (be_guest, "Bo")]:
        make(Client(REMOTE_ADDR=SCHOOL), name)
    for make in (sign_up, be_guest):
        page = make(Client(REMOTE_ADDR=SCHOOL), "Cy")
        assert page.status_code == 429
        assert "Try again in an hour" in page.text
    assert User.objects.count() == 2
    assert be_guest(Client(REMOTE_ADDR=HOME), "Cy").status_code == 302
    RateLimitHit.objects.update(expires_at=timezone.now())
    assert be_guest(Client(REMOTE_ADDR=SCHOOL), "Di").status_code == 302


def test_one_user_has_only_so_many_open_rooms(settings):
    settings.PLAYHALL_MAX_ROOMS_PER_USER = 1
    ada, bo = users("Ada", "Bo")
    open_room(ada, SCHOOL)
    with pytest.raises(RefusedError, match="one person"):
        open_room(ada, HOME)
    open_room(bo, SCHOOL)
    ada.rooms.update(closed_at=timezone.now())
    open_room(ada, SCHOOL)


def test_one_address_has_only_so_many_open_rooms(settings):
    settings.PLAYHALL_MAX_ROOMS_PER_ADDRESS = 1
    ada, bo = users("Ada", "Bo")
    open_room(ada, SCHOOL)
    with pytest.raises(RefusedError, match="your network"):
        open_room(bo, SCHOOL)
    open_room(bo, HOME)
    for _ in range(2):
        open_room(None, "")  # the queue's rooms are nobody's


def test_the_site_has_only_so_many_rooms_with_bots(settings):
    settings.PLAYHALL_MAX_BOT_MATCHES = 2
    (ada,) = users("Ada")
    crowded = play_the_computer(ada, "arena", "easy")  # its three bots count once
    play_the_computer(ada, "duel", "easy")
    with pytest.raises(RefusedError, match="bots are busy"):
        play_the_computer(ada, "duel", "easy")
    assert Room.objects.count() == 2
    open_room(ada, HOME)
    Seat.objects.filter(room=crowded).delete()
    play_the_computer(ada, "duel", "easy")
