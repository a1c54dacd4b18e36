"""Translates the server's messages: here for pages and the API, and in the browser for sockets."""

from django.http import HttpRequest
from django.utils.formats import number_format
from django.utils.translation import gettext
from django.views.i18n import JavaScriptCatalog

from games.core.messages import Message
from games.core.protocol import RefusedError


def translated(refusal: RefusedError) -> str:
    return gettext(Message[refusal.reply.key.upper()].sentence) % refusal.reply.facts


class Catalogue(JavaScriptCatalog):
    """Adds each message's sentence under its key, which is what a socket sends to a page."""

    packages = ["lobby"]

    def get_catalog(self) -> dict[str, list[str] | str]:
        sentences = {f"message:{each.key}": gettext(each.sentence) for each in Message}
        return {**super().get_catalog(), **sentences}


def catalogue_script() -> bytes:
    return Catalogue().get(HttpRequest()).content


def points_text(points: float) -> str:
    """Show an event's points as static/client/event/points.js does."""
    if points % 1 == 0.5:
        return f"{int(points) or ''}½"
    return number_format(f"{points:.2f}".rstrip("0").rstrip("."))
