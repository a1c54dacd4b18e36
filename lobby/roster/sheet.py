"""The page of cards to print, which the admin site shows and the command writes to a file."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from lobby.models import LogoFile
from lobby.rooms.links import leads_only_here
from lobby.roster.cards import Card


def render_sheet(cards: Sequence[Card], login_url: str, *, as_file: bool = False) -> str:
    """A file carries its own styles. The site's Content-Security-Policy forbids a page to."""
    context = {
        "cards": cards,
        "login_url": login_url,
        "address": login_url.removeprefix("https://").removesuffix("/"),
        "only_here": leads_only_here(login_url),
        "styles": as_file and _own_styles(),
    }
    return render_to_string("cards/sheet.html", context)


def _own_styles() -> str:
    """The logo is in a rule, so that the file holds it once and not once for each card."""
    if uploaded := LogoFile.objects.filter(name="logo").first():
        kind, logo = "png", bytes(uploaded.png)
    else:
        kind, logo = "svg+xml", _static_file("images/logo.svg")
    rule = f".site-logo {{ content: url(data:image/{kind};base64,{b64encode(logo).decode()}) }}"
    return _static_file("css/cards.css").decode() + rule


def _static_file(name: str) -> bytes:
    return Path(str(finders.find(name))).read_bytes()
