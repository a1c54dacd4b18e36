"""Makes events, for the pages and the API."""

import re

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import transaction
from msgspec import Struct

from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.text import one_line
from lobby.accounts.names import name_key
from lobby.events.games import choose_game
from lobby.languages.games import title_of
from lobby.models import Event, User
from lobby.models.events import DEFAULT_WAIT_SECONDS, FORMATS, MAX_TITLE_LENGTH
from lobby.rooms.creating import unused_codes
from lobby.text import joined

MAX_ROUNDS = 200
WAIT_SECONDS = range(1, 3601)


class EventRequest(Struct, forbid_unknown_fields=True):
    title: str
    format: str
    game: str | None = None
    options: dict[str, int | str] | None = None
    rounds: int | None = None
    rated: bool = False
    double: bool = False
    listed: bool = False
    group: str | None = None
    wait: int = DEFAULT_WAIT_SECONDS


def create_event(host: User, asked: EventRequest) -> Event:
    event = Event(
        title=clean_title(asked.title),
        format=_format_named(asked.format),
        planned_rounds=asked.rounds,
        double=asked.double,
        rated=asked.rated,
        listed=asked.listed,
        for_group=bool(asked.group),
        group=_group_named(asked.group) if asked.group else None,
        host=host,
        wait_seconds=clean_wait(asked.wait),
    )
    if asked.rounds is not None and not 1 <= asked.rounds <= MAX_ROUNDS:
        raise RefusedError(Message.ROUND_LIMIT, limit=MAX_ROUNDS)
    if event.double and event.format != "round_robin":
        raise RefusedError(Message.ONLY_ROUND_ROBIN_DOUBLE)
    if event.rated and event.format == "party":
        raise RefusedError(Message.PARTY_NOT_RATED)
    if asked.game:
        rules, event.options, _ = choose_game(event.format, asked.game, asked.options or {})
        event.game = rules.slug
        if event.rated and getattr(rules, "drop_in", False):
            raise RefusedError(Message.GAME_NOT_RATED, game=title_of(rules.slug))
    elif event.format != "party" or asked.options:
        raise RefusedError(Message.NO_GAME_CHOSEN)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=host.pk)  # Requests count one by one.
        limit = settings.PLAYHALL_MAX_EVENTS_PER_USER
        if Event.objects.open().filter(host=host).count() >= limit:
            raise RefusedError(Message.USER_EVENT_LIMIT, limit=limit)
        (event.code,) = unused_codes(1, private=False)
        event.save()
    return event


def clean_text(typed: str, limit: int) -> str:
    if len(text := one_line(typed)) > limit:
        raise RefusedError(Message.TEXT_TOO_LONG, limit=limit)
    return text


def clean_title(typed: str) -> str:
    if not (title := clean_text(typed, MAX_TITLE_LENGTH)):
        raise RefusedError(Message.NO_TITLE)
    return title


def clean_wait(seconds: int) -> int:
    if seconds not in WAIT_SECONDS:
        raise RefusedError(Message.BAD_WAIT, least=WAIT_SECONDS[0], most=WAIT_SECONDS[-1])
    return seconds


def _format_named(typed: str) -> str:
    names = {name.replace("_", ""): name for name in FORMATS}
    if name := names.get(re.sub(r"[\s_-]", "", typed.lower())):
        return name
    raise RefusedError(Message.NO_SUCH_FORMAT, format=typed, formats=joined(FORMATS))


def _group_named(typed: str) -> Group:
    """A group's exact name wins, as two groups may differ only in case."""
    alike = [group for group in Group.objects.all() if name_key(group.name) == name_key(typed)]
    if not alike:
        raise RefusedError(Message.NO_SUCH_GROUP, name=typed)
    return min(alike, key=lambda group: group.name != typed.strip())
