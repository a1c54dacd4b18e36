"""The account pages say which room they lead on to."""

import pytest

from lobby.rooms.creating import create_room
from tests.lobby.people import be_guest, users

pytestmark = pytest.mark.django_db

INVITED = "invited to play <b>Reversi</b> in the room of <b><bdi>Ada</bdi></b>"


@pytest.fixture
def link():
    return create_room(*users("Ada"), "reversi", {}, private=True).get_absolute_url()


def test_every_way_in_names_the_game_and_the_owner(client, link, settings):
    assert INVITED in client.get(link, follow=True).text
    assert INVITED in be_guest(client, "Ada", next=link).text
    for settings.PLAYHALL_SIGNUP in ("open", "closed"):
        assert INVITED in client.get("/accounts/signup/", {"next": link}).text


def test_codes_cannot_be_tried_there_past_the_limit(client, link, settings):
    settings.PLAYHALL_MAX_WRONG_CODES = 2
    for destination in ("/", "/nowhere", "/rooms/WRONG/", link, "/rooms/WRONG/"):
        page = client.get("/accounts/login/", {"next": destination})
        assert ("invited" in page.text) == (destination == link)
    page = client.get("/accounts/login/", {"next": link})
    assert (page.status_code, "invited" in page.text) == (200, False)
