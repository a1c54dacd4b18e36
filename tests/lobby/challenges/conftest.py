import pytest
from django.test import Client

from lobby.inbox import entries_for
from lobby.models import Token, User


class Person:
    """A user with a script and a browser."""

    def __init__(self, name, **fields):
        self.user = User.objects.create_user(name, **fields)
        self.script = Client(headers={"Authorization": f"Bearer {Token.objects.issue(self.user)}"})
        self.browser = Client()
        self.browser.force_login(self.user)

    def challenge(self, *players, game="reversi", **fields):
        body = {"game": game, "players": players, **fields}
        return self.script.post("/api/rooms", body, "application/json")

    def fill_in(self, rivals, **fields):
        return self.browser.post("/challenge/", {"rivals": rivals, "game": "reversi", **fields})

    def inbox(self):
        return [entry.item() for entry in entries_for([self.user.pk])[self.user.pk]]


@pytest.fixture
def person(db):
    return Person


@pytest.fixture
def ada(person):
    return person("Ada")


@pytest.fixture
def bo(person):
    return person("Bo")
