"""The page of cards to print, which the admin site shows and the command writes to a file."""

from collections.abc import Sequence
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from lobby.rooms.links import leads_only_here
from lobby.roster.cards import Card


def render_sheet(cards: Sequence[Card], login_url: str, *, as_file: bool = False) -> str:
    """A file carries its own styles. The site's Content-Security-Policy forbids a page to."""
    context = {
        "cards": cards,
        "login_url": login_url,
        "address": login_url.removeprefix("https://").removesuffix("/"),
        "only_here": leads_only_here(login_url),
        "styles": as_file and Path(str(finders.find("css/cards.css"))).read_text("utf-8"),
    }
    return render_to_string("cards/sheet.html", context)
