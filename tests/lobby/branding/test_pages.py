"""Setting the site's name, logo and colour, and where they show."""

import re
from base64 import b64encode
from hashlib import sha256

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.staticfiles import finders
from django.db import OperationalError, connection
from django.test import Client, RequestFactory
from django.utils.html import escape
from django.views.defaults import server_error
from PIL import Image

from config.thread_pools import pool_for
from lobby.branding import MAX_LOGO_BYTES, cache, forms
from lobby.branding.cache import branding_cache
from lobby.models import Branding, LogoFile
from lobby.roster.cards import Card
from lobby.roster.sheet import render_sheet
from tests.lobby.admin.forms import Page
from tests.lobby.admin.test_actions import said
from tests.lobby.admin.test_admin import staff
from tests.lobby.branding.pictures import disc, encoded, opened, upload

pytestmark = pytest.mark.django_db

PAGE = "/admin/lobby/branding/"
MARKUP = '</title><b onclick="x">R&D\'s'


def form_of(page):
    return Page(page).fields("_save")


@pytest.fixture
def save(admin_client):
    def save(**edits):
        return admin_client.post(PAGE, form_of(admin_client.get(PAGE)) | edits, follow=True)

    return save


def icons(client):
    return {
        (icon["sizes"], icon["purpose"]): icon["src"]
        for icon in client.get("/manifest.webmanifest").json()["icons"]
    }


def test_the_name_replaces_playhalls_everywhere_and_stays_text(save, admin_client):
    save(name=MARKUP, welcome=f"Hello {MARKUP}")
    paths = ["/", "/accounts/login/", "/no/such/page/", "/admin/login/"]
    pages = [Client().get(path).text for path in paths]
    pages += [admin_client.get(path).text for path in ("/admin/", "/admin/lobby/user/", PAGE)]
    pages.append(Client().get("/", headers={"Host": "unknown.example"}).text)
    pages.append(render_sheet([Card("Ada", "ABCDEFGHJKMN")], "http://testserver/card/"))
    for page in pages:
        assert f"{escape(MARKUP)}</title>" in page
        assert escape(MARKUP) in page.partition("<body")[2]
        assert "<b onclick" not in page
        assert ">Playhall<" not in page
    assert f"Hello {escape(MARKUP)}" in pages[0]
    assert Client().get("/manifest.webmanifest").json()["name"] == MARKUP


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Chess \t\n club ", "Chess club"),
        ("\u202b" + "نادي الشطرنج", "نادي الشطرنج"),
        ("\u0645\u06cc\u200c\u0631", "\u0645\u06cc\u200c\u0631"),
        ("\u200b\u3164", "Playhall"),
    ],
)
def test_a_name_loses_stray_spaces_and_embeddings(save, typed, shown):
    save(name=typed)
    assert Branding.current().shown_name == shown


@pytest.mark.parametrize("field", ["name", "welcome"])
@pytest.mark.parametrize(("control", "point"), [("\0", "U+0000"), ("\u202e", "U+202E")])
def test_a_control_character_is_refused_by_its_number(save, field, control, point):
    assert f"{point} is a control character." in save(**{field: f"Chess{control} club"}).text
    assert getattr(Branding.current(), field) == ""


def test_another_process_sees_a_change_without_a_query_for_each_page(
    client, monkeypatch, django_assert_num_queries
):
    now = 1000
    monkeypatch.setattr(cache, "monotonic", lambda: now)
    branding_cache.refresh()
    Branding.objects.create(pk=1, name="Chess club")
    with django_assert_num_queries(0):
        assert "Chess club" not in client.get("/no/such/page/").text
    now += 2
    with django_assert_num_queries(1):
        assert all("Chess club" in client.get("/no/such/page/").text for _ in range(3))


def test_an_error_page_keeps_the_name_during_an_outage_and_seldom_waits_for_it(save, monkeypatch):
    def fail(*query):
        attempts.append(now)
        raise OperationalError

    save(name="Chess club")
    branding_cache.expires_at, attempts = 0, []
    monkeypatch.setattr(cache, "monotonic", lambda: now)
    with connection.execute_wrapper(fail):
        for now in range(0, 20, 5):  # noqa: B007 - The clock above reads it.
            assert "Chess club" in server_error(RequestFactory().get("/")).text
    assert attempts == [0, 15]


def test_the_policy_allows_the_colour_even_if_it_changes_while_a_page_is_drawn(save, client):
    assert "<style" not in client.get("/").text
    save(accent="Navy")
    (style,) = re.findall("<style>(.*?)</style>", client.get("/").text)
    assert "--accent:#000080" in style
    source = f"'sha256-{b64encode(sha256(style.encode()).digest()).decode()}'"
    assert source in client.get("/")["Content-Security-Policy"]
    save(accent="teal")
    assert source in client.get("/")["Content-Security-Policy"]


def test_playhalls_own_icons_have_the_sizes_that_the_manifest_gives(client):
    found = icons(client)
    assert found.keys() == {("192x192", "any"), ("512x512", "any"), ("512x512", "maskable")}
    found["180x180", ""] = re.search('touch-icon" href="(.*?)"', client.get("/").text)[1]
    for (sizes, _), address in found.items():
        with Image.open(finders.find(address.removeprefix("/static/"))) as icon:
            assert f"{icon.width}x{icon.height}" == sizes


def test_a_logo_is_kept_for_good_at_its_address_until_it_is_replaced_or_removed(save, client):
    usual = icons(client)
    save(logo=upload())
    first = icons(client)
    for (sizes, _), address in first.items():
        response = client.get(address)
        assert "{}x{}".format(*opened(response.content).size) == sizes
        assert response["Content-Type"] == "image/png"
        assert "immutable" in response["Cache-Control"]
        assert not response.cookies
    save(name="Chess club")
    assert icons(client) == first
    save(logo=upload(encoded(disc("navy"))), remove_logo="on")
    assert [client.get(each).url for each in first.values()] == list(icons(client).values())
    save(remove_logo="on")
    assert (icons(client), LogoFile.objects.count()) == (usual, 0)
    assert client.get("/logo/0/other.png").status_code == 404
    assert [entry.get_change_message() for entry in LogEntry.objects.order_by("pk")][:2] == [
        "Changed Logo.",
        "Changed Name of the site.",
    ]


def test_a_logo_that_is_sent_twice_is_saved_once(admin_client):
    form = form_of(admin_client.get(PAGE))
    for _ in range(2):
        assert admin_client.post(PAGE, form | {"logo": upload()}).status_code == 302
    assert LogEntry.objects.count() == 1


def test_a_file_of_cards_holds_the_logo_once(save):
    save(logo=upload())
    sheet = render_sheet([Card("Ada", "ABCDEFGHJKMN")] * 3, "http://a.example/card/", as_file=True)
    assert sheet.count(b64encode(LogoFile.objects.get(name="logo").png).decode()) == 1
    assert "src=" not in sheet


@pytest.mark.parametrize(
    ("size", "cause"), [(0, "is empty"), (9, "not a PNG"), (MAX_LOGO_BYTES + 1, "than 15 MB")]
)
def test_a_refused_logo_loses_no_other_field(save, admin_client, size, cause):
    save(logo=upload())
    digest = Branding.current().logo_digest
    refused = save(name="Chess club", welcome="Hello", accent="teal", logo=upload(b"x" * size))
    assert cause in refused.text
    admin_client.post(PAGE, form_of(refused))
    stored = Branding.objects.values_list("name", "welcome", "accent", "logo_digest")
    assert list(stored) == [("Chess club", "Hello", "#008080", digest)]


def test_a_good_logo_in_a_refused_form_is_asked_for_again(save):
    assert "Choose the picture again" in save(accent="greenish", logo=upload()).text
    assert not LogoFile.objects.exists()


def test_a_logo_is_decoded_outside_any_transaction_and_off_the_pages_threads(save, monkeypatch):
    depths, make_logo = [], forms.make_logo
    monkeypatch.setattr(
        forms,
        "make_logo",
        lambda file: depths.append(len(connection.atomic_blocks)) or make_logo(file),
    )
    save(logo=upload())
    assert depths == [len(connection.atomic_blocks)]
    others = [("GET", "/"), ("GET", PAGE), ("POST", "/rooms/"), ("POST", "/admin/lobby/user/")]
    assert pool_for("POST", PAGE) not in [pool_for(*each) for each in others]


def test_an_old_page_changes_only_what_was_edited_on_it(save, admin_client):
    old = form_of(admin_client.get(PAGE))
    save(name="Chess club", accent="teal")
    assert said(admin_client.post(PAGE, old, follow=True)) == ["Nothing was changed."]
    admin_client.post(PAGE, old | {"welcome": "Hello"})
    stored = Branding.objects.values_list("name", "welcome", "accent")
    assert list(stored) == [("Chess club", "Hello", "#008080")]


@pytest.mark.parametrize(("permission", "saved"), [("change_switches", 0), ("change_branding", 1)])
def test_the_page_takes_its_own_permission(client, permission, saved):
    assert client.post(PAGE, {"name": "Mine"}).url.startswith("/admin/login/")
    staff(client, permission)
    assert (PAGE in client.get("/admin/").text) == saved
    assert client.post(PAGE, {"name": "Mine"}).status_code == (302 if saved else 403)
    assert Branding.objects.count() == saved
