"""The ASGI application for sockets: decides who may enter where, and hands over to a consumer."""

import asyncio
import logging
from contextlib import nullcontext
from typing import Any
from urllib.parse import parse_qs

from django.db.models import QuerySet

from games import registry
from games.core.match.journal import Player
from games.core.messages import Message
from games.core.protocol import CloseCode, Error, RefusedError
from games.net.consumer import SocketConsumer
from games.net.tasks import per_loop
from lobby.events import members
from lobby.events.finding import find_event
from lobby.languages.choice import language_named
from lobby.matchmaking import tickets
from lobby.models import Room, SiteSettings, User
from lobby.models.prepared import Parameter, PreparedQuery
from lobby.rate_limits import network_of
from lobby.rooms.browsers import browser_of
from lobby.rooms.finding import find_by_watch_key, find_room
from lobby.sockets.database import in_database
from lobby.sockets.event import EventConsumer
from lobby.sockets.hall import HallConsumer
from lobby.sockets.identity import Headers, Identity, from_own_site, identify
from lobby.sockets.inbox import InboxConsumer
from lobby.sockets.queue import QueueConsumer
from lobby.sockets.socket_registry import chat_refusal, local_sockets
from lobby.worker.database import OUTAGES

logger = logging.getLogger(__name__)

CLOSE_CODES = {  # Every other refusal closes with FORBIDDEN.
    "no_such_room": CloseCode.NO_SUCH_ROOM,
    "not_found": CloseCode.NO_SUCH_ROOM,
    "rate_limited": CloseCode.OVERLOADED,
    "too_many_rooms": CloseCode.OVERLOADED,
    "too_many_sockets": CloseCode.OVERLOADED,
    "unavailable": CloseCode.RESTARTING,
}

# Sockets are admitted one at a time. If look-ups were queued, their thread would never rest, and
# the event loop would seldom get the interpreter.
_admission_lock = per_loop(asyncio.Lock)
# Of the sockets for inboxes, and of those for queues, only one at a time waits for that lock. So
# players get into their rooms first, after a restart or when a crowd joins a queue.
_locks_of_later_kinds = per_loop(lambda: {"inbox": asyncio.Lock(), "queue": asyncio.Lock()})


class RefusingConsumer(SocketConsumer):
    """Accepts the socket only to say why it is refused, which a failed handshake cannot."""

    def __init__(self, why: Error) -> None:
        super().__init__()
        self._why = why

    async def connect(self) -> None:
        self.turn_away(self._why, CLOSE_CODES.get(self._why.code, CloseCode.FORBIDDEN))


async def admit(scope: Any, receive: Any, send: Any) -> None:
    headers = {name.decode("latin1"): value.decode("latin1") for name, value in scope["headers"]}
    if not from_own_site(headers):
        await receive()
        await send({"type": "websocket.close"})
        return
    sockets = local_sockets()
    address = network_of(scope["client"][0] if scope.get("client") else "")
    kind = scope["path"].lower().strip("/").removeprefix("ws/").partition("/")[0]
    try:
        async with _locks_of_later_kinds().get(kind) or nullcontext(), _admission_lock():
            identity, consumer = await _look_up(scope, headers, address)
        sockets.check_space(consumer, identity, address)
    except RefusedError as refusal:
        await RefusingConsumer(refusal.reply)(scope, receive, send)
    except OUTAGES:
        logger.exception("A socket could not be admitted")
        await RefusingConsumer(Error.of(Message.UNAVAILABLE))(scope, receive, send)
    else:
        headers.clear()  # They hold credentials, and would otherwise live as long as the socket.
        scope["headers"].clear()
        with sockets.registered(consumer, identity, address):
            await consumer(scope, receive, send)


@in_database
def _look_up(scope: Any, headers: Headers, address: str) -> tuple[Identity | None, SocketConsumer]:
    user, identity = identify(headers)
    query = parse_qs(scope["query_string"].decode("latin1"), keep_blank_values=True)
    match scope["path"].lower().strip("/").split("/"):
        case ["ws", "hall"]:
            return identity, HallConsumer()
        case ["ws", "inbox"]:
            language = language_named(query.get("language", [""])[0])
            return identity, InboxConsumer(user.pk if user else None, language)
        case ["ws", "hall", "events", code]:
            event = find_event(code, address, user)
            if user and "watch" not in query:
                members.note_return(event, user)
            viewer = None if "watch" in query else user
            return identity, EventConsumer(event.pk, viewer, brief="brief" in query)
        case ["ws", "queue", game] if game in registry.installed():
            if user is None:
                raise RefusedError(Message.LOG_IN_TO_QUEUE)
            tickets.check_may_queue(user)
            is_page = identity is not None and identity.token is None
            return identity, QueueConsumer(user.pk, game, address, is_page=is_page)
        case ["ws", game, code] if (room := find_room(code, address, user)) and room.game == game:
            return identity, _room_consumer(room, user, headers, watching="watch" in query)
        case ["ws", game, "watch", key] if (room := find_by_watch_key(key)) and room.is_playable:
            if room.game == game:
                return identity, _room_consumer(room, user, headers, watching=True)
    raise RefusedError(Message.NO_SUCH_ROOM)


def _room_consumer(
    room: Room, user: User | None, headers: Headers, *, watching: bool
) -> SocketConsumer:
    consumer_class = registry.installed()[room.game].consumer
    if user and _is_barred(room.pk, user.pk):
        raise RefusedError(Message.REMOVED)
    if user is None or watching:
        consumer = consumer_class(room.code, None)
        consumer.viewer = Player(user.username, user.pk) if user else None
    else:
        sent_by_queue = tickets.seats_on_entry(user, room)
        consumer = consumer_class(room.code, Player(user.username, user.pk), sit=sent_by_queue)
        consumer.chat_refusal = chat_refusal(SiteSettings.current().chat, muted=user.is_muted)
    consumer.browser = browser_of(headers.get("cookie", ""))
    return consumer


@PreparedQuery
def _is_barred(room: Parameter, user: Parameter) -> QuerySet[Room, Any]:
    return Room.objects.filter(pk=room, barred=user).values_list("pk")
