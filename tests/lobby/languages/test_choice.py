"""Each person's language: from the browser, from the menu, and from the account."""

import re

import pytest
from django.db import connection
from django.test import Client, RequestFactory
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from lobby.downloads import BATCH_BYTES, download
from lobby.models import User
from lobby.rooms.creating import create_room
from tests.catalogues import said_in
from tests.lobby.people import PASSWORD, log_in

pytestmark = pytest.mark.django_db


def browser(asks_for="en-GB,en;q=0.9", user=None, **settings):
    client = Client(headers={"Accept-Language": asks_for}, **settings)
    if user:
        client.force_login(user)
    return client


def language_of(client, path="/"):
    return re.search(r'<html lang="([\w-]+)"', client.get(path).text)[1]


def choose(client, language, **headers):
    return client.post("/language/", {"language": language}, headers=headers)


@pytest.fixture
def ada():
    return User.objects.create_user("Ada", PASSWORD)


@pytest.mark.parametrize(
    ("language", "headers"),
    [
        ("zh-hans", ["zh", "zh-CN,zh;q=0.9", "zh-SG", "zh-Hans-HK"]),
        ("zh-hant", ["zh-TW,zh;q=0.9", "zh-HK", "zh-MO", "zh-Hant-HK"]),
        ("ar", ["ar-EG", "ar-DZ", "fr,ar;q=0.8,en;q=0.5"]),
        ("en", ["", "*", "de", "en-US,ar;q=0.9", "\xff;;"]),
    ],
)
def test_the_language_follows_the_browser(language, headers):
    assert {language_of(browser(header), "/nowhere/x") for header in headers} == {language}


def test_a_stranger_overrides_the_browser_and_follows_it_again():
    client = browser("zh-TW", enforce_csrf_checks=True)
    page = "http://testserver/leaderboards/?page=2"
    assert (
        choose(client, "ar", Referer=page, Origin="http://testserver", Host="testserver").url
        == page
    )
    assert language_of(client) == "ar"
    assert 'value="ar" aria-current' in client.get("/").text
    choose(client, "")
    assert language_of(client) == "zh-hant"
    assert {"Accept-Language", "Cookie"} <= set(client.get("/")["Vary"].split(", "))


def test_a_choice_follows_the_account_and_leaves_a_shared_tablet_with_it(ada):
    tablet, phone = browser(), browser(user=ada)
    choose(tablet, "ar")
    log_in(tablet, "Ada")
    assert language_of(tablet) == language_of(phone) == "ar"
    choose(phone, "zh-hans")
    assert language_of(tablet) == "zh-hans"
    tablet.post("/accounts/logout/")
    assert language_of(tablet) == "en"
    choose(tablet, "zh-hant")  # Somebody else leaves this behind.
    log_in(tablet, "Ada")
    assert language_of(tablet) == "zh-hans"
    choose(tablet, "")
    assert language_of(tablet) == language_of(phone) == "en"


def test_a_script_gets_english_whatever_its_account_has_chosen(ada):
    choose(page := browser(user=ada), "ar")
    (script := Client()).force_login(ada)
    titles = [each.get("/api/games").json()["games"][0]["title"] for each in (script, page)]
    assert titles == ["Arena", said_in("ar", "Arena")]


def test_a_choice_costs_a_page_no_query(ada):
    choose(page := browser(user=ada), "ar")
    (script := Client()).force_login(ada)
    counts = []
    for client in (script, page, script, page):
        with CaptureQueriesContext(connection) as queries:
            client.get("/")
        counts.append(len(queries))
    assert counts[2] == counts[3]


def test_another_site_can_neither_choose_nor_be_led_to(ada):
    client = browser(user=ada)
    assert choose(client, "ar", Origin="https://elsewhere.example").status_code == 403
    assert language_of(client) == "en"
    assert choose(client, "xx\0", Referer="https://elsewhere.example/").url == "/"
    assert language_of(client) == "en"


def test_a_language_that_was_removed_gives_way_to_the_browser():
    user = User.objects.create_user("Ada", language="fr")
    assert language_of(browser("ar", user)) == "ar"


def test_the_menu_on_a_forms_answer_leads_back_to_the_form():
    client, form = browser(), "http://testserver/accounts/login/?next=/queue/reversi/"
    page = client.post("/accounts/login/", headers={"Referer": form}).text
    back = re.search(r'(?s)language-menu.*?name="next" value="(.*?)"', page)[1]
    assert client.post("/language/", {"language": "ar", "next": back}).url == form


def test_two_people_read_their_own_language_in_the_remembered_parts_of_a_page(ada, settings):
    settings.STORAGES = {"staticfiles": {"BACKEND": "lobby.static_files.storage.SnapshotStorage"}}
    room = create_room(ada, "reversi", {}, private=False).get_absolute_url()
    for language in ("ar", "en", "zh-hans", "zh-hant", "ar"):
        client = browser(language, ada)
        assert f">{said_in(language, 'Reversi')}<" in client.get("/").text
        page = client.get(room).text
        assert said_in(language, "Copy the link to play") in page
        name = "catalogue.js" if language == "en" else f"catalogue-{language}.js"
        assert re.search(rf'src="/static/v-\w+/{name}"', page)


def test_error_pages_and_the_admin_site_have_the_language_and_the_menu(ada, monkeypatch):
    monkeypatch.setattr("lobby.inbox.entries_for", None)
    client = browser(user=ada, raise_request_exception=False)
    choose(client, "ar")
    for path, status in {"/": 500, "/nowhere/x": 404, "/admin/login/": 200}.items():
        response = client.get(path)
        assert response.status_code == status
        assert '<html lang="ar" dir="rtl"' in response.text
        assert '<bdi lang="zh-hant">繁體中文</bdi>' in response.text


@pytest.mark.django_db(transaction=True)
async def test_a_long_download_keeps_its_language_to_the_end():
    content = (translation.get_language().encode().ljust(BATCH_BYTES) for _ in range(3))
    with translation.override("ar"):
        response = download(RequestFactory().get("/"), content, {})
    assert [part.strip() async for part in response] == [b"ar"] * 3


def test_each_socket_of_an_inbox_has_its_own_language(scripts):
    (token,) = scripts.tokens(1)
    scripts.room(token, "arena")
    for query, language in {"?language=zh-TW": "zh-hant", "": "en", "?language=xx": "en"}.items():
        (item,) = scripts.open(f"/ws/inbox/{query}", token).until("inbox")["items"]
        sentence = said_in(language, "Your %(game)s room is open")
        assert item["text"] == sentence % {"game": said_in(language, "Arena")}
