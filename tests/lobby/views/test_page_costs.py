"""Common pages do a bounded amount of work, and their remembered parts are never stale."""

import re

import pytest
import segno
from django.template import Context, Engine
from django.test import Client
from django.utils import translation

from lobby.accounts.cookies import own_name
from lobby.models import User
from lobby.rooms.creating import create_room

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada(client):
    client.force_login(user := User.objects.create_user("Ada"))
    client.cookies[own_name("")] = client.session.session_key
    return user


@pytest.mark.parametrize(("path", "most"), [("/", 7), ("/rooms/{}/", 5), ("/api/rooms", 1)])
def test_a_page_takes_a_few_queries(client, ada, django_assert_max_num_queries, path, most):
    rooms = [create_room(ada, "reversi", {}, private=False) for _ in range(8)]
    with django_assert_max_num_queries(most):
        assert client.get(path.format(rooms[0].code)).status_code == 200


def test_a_rooms_qr_code_is_drawn_once_for_all_its_visitors(client, ada, monkeypatch):
    drawn, draw = [], segno.make_qr
    monkeypatch.setattr(segno, "make_qr", lambda link: drawn.append(link) or draw(link))
    paths = [create_room(ada, "reversi", {}, private=True).get_absolute_url() for _ in range(2)]
    for path in paths * 3:
        assert f'value="http://testserver{path}"' in client.get(path).text
    assert drawn == [f"http://testserver{path}" for path in paths]


def test_each_visitor_gets_their_own_token_in_a_remembered_form():
    for _ in range(2):
        browser = Client(enforce_csrf_checks=True)
        page = browser.get("/").text
        token = re.search(r'(?s)class="new-room".*?csrfmiddlewaretoken" value="(\w+)', page)[1]
        assert browser.post("/rooms/", {"csrfmiddlewaretoken": token}).status_code == 302


def test_a_remembered_part_follows_its_values_and_the_language_and_sees_nothing_else():
    parts = {"part": '{% load i18n %}{% translate "Yes" %} {{ shown }}{{ secret }}'}
    engine = Engine(
        loaders=[
            (
                "django.template.loaders.cached.Loader",
                [("django.template.loaders.locmem.Loader", parts)],
            )
        ],
        libraries={"i18n": "django.templatetags.i18n"},
        builtins=["lobby.templatetags.cached_parts"],
    )
    page = engine.from_string('{% include_cached "part" shown=shown %}')

    def text(language, shown):
        with translation.override(language):
            return page.render(Context({"shown": shown, "secret": "!"}))

    texts = [text("en", "<a>"), text("de", "<a>"), text("en", 1)]
    assert texts == ["Yes &lt;a&gt;", "Ja &lt;a&gt;", "Yes 1"]
