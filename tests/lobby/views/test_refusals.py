"""A site behind a tunnel tells its host which setting is missing."""

import pytest
from django.test import Client

from lobby.views import refusals

pytestmark = pytest.mark.django_db


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(refusals, "_logged", set())
    return Client(enforce_csrf_checks=True)


@pytest.mark.parametrize(
    ("headers", "status"),
    [({"Origin": "https://tunnel.example"}, 403), ({"Host": "tunnel.example"}, 400)],
)
def test_the_page_and_one_line_of_the_log_name_the_setting(client, caplog, headers, status):
    for _ in range(2):
        page = client.post("/accounts/guest/", {"nickname": "Ada"}, headers=headers)
        assert (page.status_code, "PLAYHALL_URL" in page.text) == (status, True)
    (line,) = caplog.messages
    assert ("PLAYHALL_URL" in line, "tunnel.example" in line) == (True, True)


def test_made_up_addresses_cannot_fill_the_log(client, caplog):
    for number in range(refusals.MOST_LOGGED + 5):
        client.get("/", headers={"Host": f"host{number}.example"})
    assert len(caplog.messages) == refusals.MOST_LOGGED
