"""Translates the server's messages for pages and the API. The browser does that for sockets."""

from django.utils.formats import number_format
from django.utils.translation import gettext, ngettext

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.text import fill, isolated


def translated(refusal: RefusedError) -> str:
    message, facts = Message[refusal.reply.key.upper()], refusal.reply.facts
    if plural := message.plural:
        return fill(ngettext(plural.one, plural.many, int(facts[plural.fact])), **facts)
    return fill(gettext(message.sentence), **facts)


def points_text(points: float) -> str:
    """Show an event's points as static/client/event/points.js does."""
    if points % 1 == 0.5:
        return isolated(f"{int(points) or ''}½")
    return number_format(f"{points:.2f}".rstrip("0").rstrip("."))
