"""A form acts once however often it is sent, and works however old its page is."""

import asyncio
import re
import threading
from copy import deepcopy
from datetime import timedelta

import pytest
from asgiref.sync import sync_to_async
from django.contrib.auth import get_user
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connections
from django.test import Client
from django.utils import timezone

from config.thread_pools import POOLS
from lobby import submissions
from lobby.accounts import operations
from lobby.models import Room, Submission, Token, User
from tests.lobby.asgi import Request
from tests.lobby.people import PASSWORD, users
from tests.site import PATIENCE

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "eight grey wagtails"
ROOM = {"game": "reversi"}
SIGN_UP = {"username": "Ada", "password1": PASSWORD, "password2": PASSWORD}


class Browser(Client):
    def __init__(self, cookies=None):
        super().__init__(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})
        self.cookies.update(deepcopy(cookies or {}))

    def form(self, page="/accounts/login/", **fields):
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', self.get(page).text)[1]
        return {"csrfmiddlewaretoken": token, **fields}

    def post_and_lose_the_answer(self, path, form):
        return Browser(self.cookies).post(path, form)


@pytest.fixture
def browser():
    return Browser()


@pytest.fixture
def ada(browser):
    browser.force_login(ada := User.objects.create_user("Ada", PASSWORD))
    return ada


@pytest.mark.parametrize("repeat", ["answer lost", "answer arrived", "page reloaded"])
@pytest.mark.parametrize(
    ("path", "fields"), [("/accounts/guest/", {"nickname": "Ada"}), ("/accounts/signup/", SIGN_UP)]
)
def test_a_newcomer_who_sends_the_form_twice_is_logged_in_once(browser, path, fields, repeat):
    form = browser.form(next="/leaderboard/", **fields)
    send = browser.post if repeat == "answer arrived" else browser.post_and_lose_the_answer
    send(path, form)
    if repeat == "page reloaded":
        form = browser.form(next="/leaderboard/", **fields)
    assert browser.post(path, form).url == "/leaderboard/"
    assert get_user(browser) == User.objects.get()


@pytest.mark.parametrize("path", ["/rooms/", "/computer/"])
def test_a_form_makes_one_room_each_time_that_it_is_shown(browser, ada, path):
    form = browser.form("/", **ROOM)
    assert browser.post(path, form).url == browser.post(path, form).url
    assert Room.objects.count() == 1
    browser.post(path, browser.form("/", **ROOM))
    browser.post(path, {**form, submissions.SHOWING_FIELD: "after Back"})
    assert Room.objects.count() == 3


def test_a_form_acts_again_once_another_has_acted(browser):
    browser.force_login(User.objects.create_superuser("Ada"))
    (bo,) = users("Bo")
    form = browser.form("/admin/lobby/user/", _selected_action=bo.pk)
    for action in ("mute", "unmute", "mute"):
        browser.post("/admin/lobby/user/", {**form, "action": action})
        bo.refresh_from_db()
        assert bo.is_muted == (action == "mute")


def test_a_script_with_one_fixed_token_logs_in_again_after_logging_out(browser):
    ada = User.objects.create_user("Ada", PASSWORD)
    for page in ("login", "logout", "login"):
        browser.cookies["csrftoken"] = token = "a" * 32
        form = {"csrfmiddlewaretoken": token, "username": "Ada", "password": PASSWORD}
        assert browser.post(f"/accounts/{page}/", form).status_code == 302
    assert get_user(browser) == ada


def test_a_form_with_another_file_is_no_repeat(browser, ada):
    form = browser.form("/", **ROOM)
    for content in (b"one", b"one", b"two"):
        browser.post("/rooms/", {**form, "file": SimpleUploadedFile("list.csv", content)})
    assert Room.objects.count() == 2


def test_a_repeat_shows_the_one_token_which_is_not_stored_readably(browser, ada):
    form = browser.form("/accounts/", label="bot")
    browser.post_and_lose_the_answer("/accounts/", form)
    token = re.search(r"ph_[\w-]{43}", browser.post("/accounts/", form, follow=True).text)[0]
    assert Token.objects.bearer(f"Bearer {token}") == Token.objects.get()
    assert token not in str(list(Submission.objects.values()))


def test_a_password_that_is_changed_twice_leaves_its_owner_logged_in(browser, ada):
    new = dict.fromkeys(["new_password1", "new_password2"], NEW_PASSWORD)
    form = browser.form(old_password=PASSWORD, **new)
    browser.post_and_lose_the_answer("/accounts/password/", form)
    assert browser.post("/accounts/password/", form).url == "/accounts/"
    assert get_user(browser) == ada


def test_an_answer_is_given_to_no_other_browser_or_site(browser):
    form = browser.form(nickname="Ada")
    browser.post_and_lose_the_answer("/accounts/guest/", form)
    other = Browser()
    assert "is taken" in other.post("/accounts/guest/", other.form(nickname="Ada")).text
    assert Browser().post("/accounts/guest/", form).status_code == 403
    assert browser.post("/accounts/guest/", form, headers={"Origin": "null"}).status_code == 403


def test_a_refused_form_is_judged_afresh(browser):
    users("Ada")
    form = browser.form(nickname="Ada")
    assert "is taken" in browser.post("/accounts/guest/", form).text
    User.objects.all().delete()
    assert browser.post("/accounts/guest/", form).url == "/"


def test_a_form_whose_process_died_can_be_sent_again(browser, ada):
    form = browser.form("/", **ROOM)
    browser.post("/rooms/", form)
    Submission.objects.update(answer="", expires_at=timezone.now() - timedelta(seconds=1))
    assert browser.post("/rooms/", form).status_code == 302
    assert Submission.objects.count() == 1


def test_a_script_that_sends_the_cookies_value_means_every_request(browser, ada):
    browser.get("/")
    for _ in range(2):
        browser.post("/rooms/", {**ROOM, "csrfmiddlewaretoken": browser.cookies["csrftoken"].value})
    assert Room.objects.count() == 2


def test_a_page_from_before_logging_in_still_works(browser):
    old = browser.form("/", **ROOM)
    browser.post("/accounts/guest/", browser.form(nickname="Ada"))
    for origin in ("null", "http://testserver:8001"):
        assert browser.post("/rooms/", old, headers={"Origin": origin}).status_code == 403
    assert browser.post("/rooms/", ROOM).status_code == 403
    del browser.defaults["HTTP_ORIGIN"]
    assert browser.post("/rooms/", old).status_code == 403
    answer = browser.post("/rooms/", old, headers={"Origin": "http://testserver"})
    assert answer.url == Room.objects.get().get_absolute_url()


@pytest.fixture
def held_up(transactional_db, monkeypatch):
    """Holds up a request that has just made a guest. One event says so, and one releases it."""
    register, made, released = operations.register, threading.Event(), threading.Event()

    def register_and_wait(*arguments):
        register(*arguments)
        made.set()
        assert released.wait(PATIENCE)

    monkeypatch.setattr(operations, "register", register_and_wait)
    return made, released


@pytest.mark.django_db(transaction=True)
async def test_repeats_wait_without_a_thread_for_a_first_request_that_was_given_up(held_up):
    made, released = held_up
    browser = Browser()
    form = await sync_to_async(browser.form)(nickname="Ada")
    cookies = f"csrftoken={browser.cookies['csrftoken'].value}"
    first = Request("/accounts/guest/", form, cookies)
    assert await asyncio.to_thread(made.wait, PATIENCE)
    await first.leave()
    repeats = [Request("/accounts/guest/", form, cookies) for _ in range(2 * POOLS["posts"][0])]
    assert await Request("/rooms/", {}) == 403  # It is behind them in the same pool.
    assert not any(each.status for each in repeats)
    released.set()
    assert set(await asyncio.gather(*repeats)) == {302}
    for name, value in repeats[-1].headers:
        if name == b"Set-Cookie":
            browser.cookies.load(value.decode())
    assert (await sync_to_async(get_user)(browser)).username == "Ada"
    await sync_to_async(connections.close_all)()
