"""Links and codes as they come out of a chat."""

import pytest

from lobby.rooms.codes import spaced_code
from lobby.rooms.creating import create_room

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("tail", [")", ").", ",", "%22", "%3E", "_", "%E3%80%82", "%20"])
def test_a_link_that_ends_in_punctuation_leads_to_its_page(client, tail):
    room = create_room(None, "reversi", {}, private=False).get_absolute_url()
    for page in ("/", room, f"{room}watch/", "/leaderboard/"):
        assert client.get(page + tail).headers["Location"] == page


@pytest.mark.parametrize("path", ["/nowhere/)", "/%2Fexample.org/)", "/%5Cexample.org/)"])
def test_a_mended_link_leads_only_to_a_page_of_the_site(client, path):
    assert client.get(path).status_code == 404


def test_a_code_that_was_copied_with_its_label_leads_to_the_room(client):
    room = create_room(None, "reversi", {}, private=True)
    found = client.get("/join/", {"code": f"Room code {spaced_code(room.code)}"})
    assert found.headers["Location"] == room.get_absolute_url()
