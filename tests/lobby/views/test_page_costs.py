"""Common pages do a bounded amount of work, and their remembered parts are never stale."""

import gzip
import re

import pytest
import segno
from django.template import Context, Engine
from django.test import Client
from django.utils import translation

from games import registry
from lobby.accounts.cookies import own_name
from lobby.models import User
from lobby.rooms.creating import create_room
from lobby.roster.plan import State, make_plan, rename
from lobby.views.games import describe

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


def test_making_a_room_takes_a_few_queries(client, ada, django_assert_max_num_queries):
    for _ in range(8):
        with django_assert_max_num_queries(8):
            assert (
                client.post("/api/rooms", {"game": "duel"}, "application/json").status_code == 201
            )


def test_the_hall_asks_little_for_somebody_in_no_room(client, ada, django_assert_max_num_queries):
    with django_assert_max_num_queries(6):
        assert client.get("/").status_code == 200


def test_a_rooms_page_is_compressed_and_repeats_no_guess_but_the_hall_is_plain(client, ada):
    room = create_room(ada, "reversi", {}, private=True)
    client.defaults["HTTP_ACCEPT_ENCODING"] = "gzip"
    for path in (room.get_absolute_url(), f"/rooms/{room.code}/watch/", room.watch_url):
        page = gzip.decompress(client.get(f"{path}?next=/a-guess&code=a-guess").content).decode()
        assert "Reversi" in page
        assert "a-guess" not in page
    assert room.code in client.get("/").text


def test_a_remembered_description_is_each_callers_own_and_follows_the_language(
    settings, monkeypatch
):
    settings.STORAGES = {"staticfiles": {"BACKEND": "lobby.static_files.storage.SnapshotStorage"}}
    game = registry.installed()["reversi"]
    describe(game)["fewest"] = 9
    assert describe(game)["fewest"] == 2
    monkeypatch.setattr(game.rules, "summary", "Yes")
    with translation.override("de"):
        assert describe(game)["summary"] == "Ja"


def test_a_class_list_takes_queries_only_for_names_in_use(ada, django_assert_max_num_queries):
    names = ["ADA", "\u0410d\u0430", *(f"Pupil {number}" for number in range(200))]
    with django_assert_max_num_queries(20):
        entries = make_plan(names, None)
        rename(entries, dict(enumerate(names)))
    assert entries[0].state == State.TAKEN
    assert [bool(entry.error) for entry in entries] == [True, True] + [False] * 200


def test_a_rooms_qr_code_is_drawn_once_for_all_its_visitors(client, ada, monkeypatch):
    drawn, draw = [], segno.make_qr
    monkeypatch.setattr(
        segno, "make_qr", lambda link, **how: drawn.append(link) or draw(link, **how)
    )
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
