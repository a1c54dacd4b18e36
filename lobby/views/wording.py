"""Translates the server's messages for pages and the API. The browser does that for sockets."""

from django.utils.formats import number_format
from django.utils.translation import gettext

from games.core.messages import Message
from games.core.protocol import RefusedError


def translated(refusal: RefusedError) -> str:
    return gettext(Message[refusal.reply.key.upper()].sentence) % refusal.reply.facts


def points_text(points: float) -> str:
    """Show an event's points as static/client/event/points.js does."""
    if points % 1 == 0.5:
        return f"{int(points) or ''}½"
    return number_format(f"{points:.2f}".rstrip("0").rstrip("."))
