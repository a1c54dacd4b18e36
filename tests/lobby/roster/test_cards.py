"""Logging in with a card."""

from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.core import serializers
from django.test import Client
from django.utils import timezone

from lobby.models import LoginCard, RateLimitHit, Token, User
from lobby.roster import cards
from lobby.roster.plan import make_plan
from tests.lobby.people import PASSWORD, be_guest, play

pytestmark = pytest.mark.django_db

WRONG = "2222-3333-4444"


@pytest.fixture
def codes(settings):
    settings.PLAYHALL_SIGNUP = "closed"
    return dict(cards.enrol(make_plan(["Ada", "Bo"], None), None)[1].cards())


def browser(code=None, **headers):
    (client := Client(**headers)).get("/card/")
    if code:
        client.post("/card/", {"code": code})
    return client


def who(client):
    return get_user(client).get_username()


def test_a_code_works_however_it_is_typed(codes):
    code = codes["Ada"]
    wide = "".join(chr(ord(sign) + 0xFEE0) for sign in code)
    for typed in (
        code.lower(),
        " ".join(code),
        f" {code[:4]}\u2013{code[4:]}\n",
        wide,
        f"http://a/card/#{code}",
    ):
        assert who(browser(typed)) == "Ada"


def test_a_get_neither_logs_in_nor_spends_the_card(client, codes):
    assert codes["Ada"] not in client.get("/card/", {"code": codes["Ada"]}).text.split("<main>")[1]
    assert who(client) == ""
    assert who(browser(codes["Ada"])) == who(browser(codes["Ada"])) == "Ada"


def test_the_database_alone_does_not_tell_a_code(codes, settings):
    assert codes["Ada"] not in serializers.serialize("json", LoginCard.objects.all())
    settings.SECRET_KEY = "another key"
    assert who(browser(codes["Ada"])) == ""


def test_a_card_takes_over_a_shared_device(codes):
    client = browser(codes["Ada"])
    assert "Ada</bdi></b> is logged in" in client.get("/card/").text
    client.post("/card/", {"code": WRONG})
    assert who(client) == "Ada"
    client.post("/card/", {"code": codes["Bo"]})
    assert who(client) == "Bo"


def test_a_guest_who_has_played_is_warned_first(client, codes, settings):
    settings.PLAYHALL_SIGNUP = "open"
    be_guest(client, "Cy")
    play(get_user(client), User.objects.get(username="Bo"))
    assert "loses that account" in client.post("/card/", {"code": codes["Ada"]}).text
    client.post("/card/", {"code": codes["Ada"], "warned": ""})
    assert who(client) == "Ada"


def test_a_card_scanned_after_the_login_page_leads_where_that_did(client, codes):
    page = client.get("/accounts/login/?next=/rooms/ABC234/")
    assert 'href="/card/?next=/rooms/ABC234/"' in page.text
    assert client.post("/card/", {"code": codes["Ada"]}).url == "/rooms/ABC234/"
    assert client.post("/card/", {"code": codes["Bo"]}).url == "/"
    client.cookies["after_card"] = "//example.org/"
    assert client.post("/card/", {"code": codes["Ada"], "next": "//example.org/"}).url == "/"


def test_a_site_without_cards_offers_none(client):
    assert "/card/" not in client.get("/accounts/login/").text


def test_one_pupils_typos_lock_only_their_browser_and_only_for_a_while(codes, settings):
    settings.PLAYHALL_MAX_WRONG_CODES = 11
    clumsy = browser()
    statuses = [clumsy.post("/card/", {"code": WRONG}).status_code for _ in range(13)]
    assert statuses == [200] * 10 + [429] * 3
    assert clumsy.post("/card/", {"code": codes["Ada"]}).status_code == 429
    assert who(browser(codes["Bo"])) == "Bo"
    RateLimitHit.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert clumsy.post("/card/", {"code": codes["Ada"]}).status_code == 302


def test_new_browsers_do_not_give_an_address_endless_guesses(codes, settings):
    settings.PLAYHALL_MAX_WRONG_CODES = 3
    for _ in range(3):
        browser(WRONG)
    assert who(browser(codes["Ada"])) == ""
    assert who(browser(codes["Ada"], REMOTE_ADDR="192.0.2.7")) == "Ada"


@pytest.mark.parametrize(("typed", "words"), [("2222-3333", "has 12"), ("2222-3333-444o", "“O”")])
def test_what_cannot_be_a_code_is_explained_and_not_counted(client, typed, words):
    assert words in client.post("/card/", {"code": typed}).text
    assert not RateLimitHit.objects.exists()


def test_a_banned_pupil_is_told_so(client, codes):
    User.objects.update(is_active=False)
    assert "has banned this account" in client.post("/card/", {"code": codes["Ada"]}).text
    assert "_auth_user_id" not in client.session


def test_renewing_ends_all_that_the_old_card_led_to(codes):
    finder, other = browser(codes["Ada"]), browser(codes["Bo"])
    finder.post("/accounts/password/", {"new_password1": PASSWORD, "new_password2": PASSWORD})
    finder.post("/accounts/", {"label": "mine"})
    assert who(finder) == who(browser(codes["Ada"])) == str(Token.objects.get().user) == "Ada"
    (card,) = cards.renew([LoginCard.objects.get(user__username="Ada")]).cards()
    assert who(finder) == who(browser(codes["Ada"])) == ""
    assert not Token.objects.exists()
    assert not User.objects.get(username="Ada").has_usable_password()
    assert (who(browser(card.code)), who(other)) == ("Ada", "Bo")


@pytest.mark.parametrize("rank", ["is_staff", "is_superuser"])
def test_a_card_and_its_logins_end_when_the_pupil_becomes_staff(codes, rank):
    client = browser(codes["Ada"])
    setattr(ada := get_user(client), rank, True)
    ada.save(update_fields=[rank])
    assert who(client) == who(browser(codes["Ada"])) == ""


def test_a_password_reset_ends_the_card(codes):
    (ada := User.objects.get(username="Ada")).set_password(PASSWORD)
    ada.save()
    assert who(browser(codes["Ada"])) == ""
    assert User.objects.get(username="Ada").check_password(PASSWORD)


def test_the_account_pages_ask_for_no_password(codes):
    client = browser(codes["Ada"])
    account = client.get("/accounts/").text
    assert "You log in with your card" in account
    assert "Change password" not in account
    assert "earn a rating" not in client.get("/accounts/password/").text
    client.post("/accounts/delete/", {"name": "ada"})
    assert [str(card) for card in LoginCard.objects.all()] == ["Bo"]
