"""Draws every page in a made-up, right-to-left language, in which each marked letter is "ж".

Everything that people type here is Greek, so any Latin word on a page has passed by the catalogues.
"""

import re
from html.parser import HTMLParser

import pytest
from django.contrib import admin
from django.template.loader import render_to_string
from django.test import Client
from django.test.signals import template_rendered
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation.trans_real import DjangoTranslation

from games.core.room.seating import bot_player
from lobby.accounts import setup
from lobby.challenges.sending import send_challenge
from lobby.events import controls
from lobby.models import Block, LoginCard, Match, Room, Token, User, Worker
from lobby.rooms.creating import create_room, play_the_computer
from tests.lobby.admin.forms import Page
from tests.lobby.events import stored
from tests.lobby.people import play
from tests.lobby.records.requests import imported
from tests.site import ROOT
from tests.unmarked import Readable, has_words

pytestmark = pytest.mark.django_db

LANGUAGE = "ur"  # Django knows that it runs from right to left, and has no formats for it.
DECIMAL_SIGN = "\N{ARABIC DECIMAL SEPARATOR}"
KEPT = re.compile(r"(%\(\w+\)[\w.]*?[sdr]|%[sd%]|\{\w*\}|<[^>]*>|&\w+;)|[A-Za-z]")
GREEK = re.compile(r"[\u0391-\u03c9]")
ISOLATE = re.compile("[\u2066\u2068][^\u2066\u2068\u2069]*\u2069")
# These are codes, IDs, addresses and the names of standards.
NOT_WORDS = re.compile(
    r"\b[2-9A-Z]{3,4}(-?[2-9A-Z]{3,4})+\b|\bmatch\d+|\b[a-z2-7]{16}\b|\S*testserver\S*|\b(UTC|PGN)\b"
)
# The command line's pages are English.
NOT_DRAWN = ("contest/",)


def made_up(text):
    return KEPT.sub(lambda found: found[1] or "ж", text.rpartition("\x04")[2])


@pytest.fixture
def language(settings, monkeypatch):
    settings.LANGUAGES, settings.LANGUAGE_CODE = [(LANGUAGE, "ж")], LANGUAGE
    settings.DECIMAL_SEPARATOR = DECIMAL_SIGN
    monkeypatch.setattr(DjangoTranslation, "gettext", lambda self, text: made_up(text))
    monkeypatch.setattr(DjangoTranslation, "ngettext", lambda self, _, many, n: made_up(many))
    with translation.override(LANGUAGE):
        yield


class Directions(HTMLParser):
    """Finds typed text that shares a line with translated text, and is not isolated from it."""

    INLINE = frozenset(["a", "b", "strong", "em"])

    def __init__(self, html):
        super().__init__()
        self.lines, self.attributes, self._isolating = [""], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.attributes += [value or "" for name, value in attrs]
        if tag == "bdi" or (tag in self.INLINE and "dir" in dict(attrs)):
            self._isolating.append(tag)
        elif tag not in self.INLINE:
            self.lines.append("")

    def handle_endtag(self, tag):
        if self._isolating[-1:] == [tag]:
            self._isolating.pop()
        elif tag not in self.INLINE:
            self.lines.append("")

    def handle_data(self, data):
        self.lines[-1] += "" if self._isolating else data


def faults_in(html):
    english = [text for text in Readable(html).texts if has_words(NOT_WORDS.sub("", text))]
    page = Directions(html.rpartition('id="content-main"')[2])  # Django draws the admin's frame.
    mixed = []
    for line in page.lines:
        outside = ISOLATE.sub("", ISOLATE.sub("", ISOLATE.sub("", line)))
        if GREEK.search(outside) and "ж" in outside:
            mixed.append(" ".join(line.split()))
    return {*english, *mixed, *(each for each in page.attributes if DECIMAL_SIGN in each)}


class Tour:
    def __init__(self):
        self.faults = {}

    def see(self, client, address, form=None, status=(200,)):
        send = client.get if form is None else client.post
        response = send(address, form, follow=True)
        assert response.status_code in status, address
        self.read(address, response.text)
        return response

    def read(self, place, html):
        if "/admin/" in place and 'id="content-main"' not in html:
            html = html.replace("</h1>", '</h1><i id="content-main"></i>')
        for fault in faults_in(html):
            self.faults.setdefault(fault, place)


def logged_in(user):
    (client := Client()).force_login(user)
    return client


def see_the_site(tour, root):
    alpha, beta, gamma, gone = map(stored.account, ["Άλφα", "Βήτα", "Γάμμα", "Δέλτα"])
    own, stranger = logged_in(alpha), Client()
    events = []
    for kind in "party", "swiss", "round_robin":
        names = ["Άλφα", "Βήτα", "Γάμμα", "Δέλτα", "Ζήτα"]
        events.append(
            stored.new_event(*names, host="Άλφα", title="Γιορτή", format=kind, listed=True)
        )
        stored.play_round(events[-1], absent=["Γάμμα"])
    stored.start_round(events[0], game="duel")
    controls.correct_result(events[1], 1, 1, [1, 1])
    controls.finish(events[1])
    matches = [play(alpha, beta, rated=True, options={"clock": "none"}) for _ in range(2)]
    matches.append(play(gone, alpha, beta, gamma, root, game="arena", reason="resigned"))
    matches[-1].results.create(
        seat=5, name=bot_player("easy", []).name, bot="easy", rank=1, score=-3, left="timeout"
    )
    matches.append(play(alpha, beta, reason="aborted", detail_key="rules_failed"))
    gone.delete()
    rooms = [create_room(alpha, game, {}, private=False) for game in ("arena", "duel", "snake")]
    rooms.append(play_the_computer(beta, "reversi", "hard"))
    rooms.append(send_challenge(root, "reversi", {}, ["Ρίζα", "Άλφα"], rated=True, private=False))
    Block.objects.create(user=alpha, blocked=gamma)
    Token.objects.issue(alpha, "Κλειδί")
    record = f"/matches/{imported(own, 'f5d6c3')}/"

    pages = "", "host/", "results/", "screen/"
    for address in [
        *("/", "/online/", "/challenge/", "/events/new/", "/imports/", "/leaderboard/", record),
        *("/accounts/", "/accounts/password/", "/accounts/delete/", "/players/Άλφα/", "/card/"),
        *(f"/events/{e.code}/{page}" for e in events for page in pages),
        *(match.get_absolute_url() for match in matches),
        *(address for room in rooms for address in (room.get_absolute_url(), room.watch_url)),
    ]:  # fmt: skip
        tour.see(own, address)
    tour.see(logged_in(stored.account("Ωμέγα")), "/queue/duel/")
    tour.see(own, "/challenge/", {"rivals": "Ουδείς", "game": "duel"})
    tour.see(own, "/rooms/", {"game": "reversi", "option-clock": "ποτέ"})
    tour.see(own, "/events/new/", {"format": "swiss"})
    for address in "/", rooms[0].get_absolute_url(), "/accounts/signup/", "/accounts/guest/":
        tour.see(stranger, address)
    tour.see(stranger, events[0].get_absolute_url())
    tour.see(stranger, "/rooms/222222/", status=[404])
    tour.see(stranger, "/rooms/", {"game": "duel"})
    tour.see(stranger, "/accounts/guest/", {"nickname": "Δж"})
    tour.see(stranger, "/accounts/guest/", {"nickname": "Ξένος", "next": "/resume/"})
    tour.see(stranger, "/accounts/logout/", {})
    problems = ["400", "403", "403_csrf", "404", "500", "too_many_codes", "unknown_address"]
    for name in *problems, "accounts/closed", "accounts/locked":
        tour.read(name, render_to_string(f"{name}.html", {"minutes": 10}))


def see_the_admin_site(tour, root):
    client, lists = logged_in(root), "/admin/lobby/{}/".format
    Worker.objects.create(name="1", seen_at=timezone.now() - timezone.timedelta(minutes=1))
    tour.see(Client(), "/admin/")
    tour.see(client, lists("notice") + "add/", {"text": "Προσοχή", "minutes": 5})
    tour.see(client, lists("sitesettings") + "1/change/", {"challenges": "accounts"})
    tour.see(
        client, lists("branding"), {"name": "Σχολείο", "welcome": "Καλώς", "accent": "#123456"}
    )
    pupils = {"group": "Τάξη", "text": "\n".join(["Ήτα Θήτα", "Άλφα", "Ήτα Θήτα"])}
    tour.see(client, lists("logincard") + "add/")
    preview = tour.see(client, lists("logincard") + "add/", pupils)
    tour.see(client, lists("logincard") + "add/", Page(preview).fields("confirm") | {"confirm": ""})

    def act(record, action, **answers):
        form = {"action": action, "_selected_action": record.pk, **answers}
        return tour.see(client, lists(record._meta.model_name), form)

    user, room = stored.account("Βήτα"), Room.objects.open().filter(pairing=None).first()
    act(user, "mute")
    act(user, "rename", answered="", username="Κάππα")
    act(user, "reset_password")
    act(room, "close", answered="")
    act(Match.objects.first(), "delete_selected")
    act(LoginCard.objects.first(), "renew")
    client.post(lists("match"), {"action": "export", "_selected_action": Match.objects.last().pk})
    event = {"title": "Άλλη", "wait_seconds": 9}
    tour.see(
        client, f"{lists('event')}{root.events_hosted.model.objects.first().pk}/change/", event
    )

    tour.see(client, "/admin/")
    tour.see(client, f"{lists('user')}{user.pk}/history/")
    tour.see(client, f"{lists('user')}add/")
    tour.see(client, f"{lists('user')}?q=1")
    for model in admin.site._registry:
        address = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        page = tour.see(client, address)
        records = re.findall(rf'href="({address}\w+/change/)', page.text)
        for record in dict.fromkeys(records[:2] + records[-1:]):
            tour.see(client, record)


def test_every_page_is_translated_and_isolates_what_people_typed(language):
    tour, drawn = Tour(), set()

    def note(template, **rest):
        drawn.add(template.name)

    template_rendered.connect(note)
    setup.issue_secret()
    tour.see(Client(), reverse("setup"), {})
    root = User.objects.create_superuser("Ρίζα")
    tour.see(Client(), reverse("setup"), status=[404])
    see_the_site(tour, root)
    see_the_admin_site(tour, root)
    assert len(tour.faults) == 0, "\n".join(f"{place}: {it}" for it, place in tour.faults.items())
    folder = ROOT / "templates"
    templates = {file.relative_to(folder).as_posix() for file in folder.rglob("*.html")}
    assert {name for name in templates - drawn if not name.startswith(NOT_DRAWN)} == set()


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("<p>ж waiting</p>", "<p>ж ABC-234</p>"),
        ('<a aria-label="Close"></a>', '<a class="close"></a>'),
        ("<p>ж <b>Άλφα</b></p>", "<p>ж <b><bdi>Άλφα</bdi></b></p>"),
        ("<p>ж Άλφα</p>", "<p>ж \u2068Ωψ\u2069</p>"),
        (f'<circle r="1{DECIMAL_SIGN}5">', f"<p>1{DECIMAL_SIGN}5</p>"),
    ],
)
def test_each_kind_of_fault_is_found(wrong, right):
    assert faults_in(wrong)
    assert not faults_in(right)
