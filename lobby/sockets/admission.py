"""The ASGI application for sockets: decides who may enter where, and hands over to a consumer."""

import asyncio
import logging
from typing import Any
from urllib.parse import parse_qs

from games import registry
from games.core.match.journal import Player
from games.core.protocol import CloseCode, Error, RefusedError
from games.core.room.steward import REMOVED
from games.net.relay import NO_SUCH_ROOM
from games.net.socket import SocketConsumer
from games.net.tasks import per_loop
from lobby.matchmaking import tickets
from lobby.models import Room, Switches, User
from lobby.rate_limits import network_of
from lobby.rooms.finding import find_room
from lobby.sockets.database import in_database
from lobby.sockets.hall import HallConsumer
from lobby.sockets.identity import Headers, Identity, from_own_site, identify
from lobby.sockets.queue import QueueConsumer
from lobby.sockets.socket_registry import chat_refusal, local_sockets
from lobby.worker.database import OUTAGES

logger = logging.getLogger(__name__)

CLOSE_CODES = {  # every other refusal is FORBIDDEN
    "no_such_room": CloseCode.NO_SUCH_ROOM,
    "rate_limited": CloseCode.OVERLOADED,
    "too_many_rooms": CloseCode.OVERLOADED,
    "too_many_sockets": CloseCode.OVERLOADED,
    "unavailable": CloseCode.RESTARTING,
}

# With look-ups queued, their thread would never rest, and would starve the loop of the interpreter.
_turn = per_loop(asyncio.Lock)


class Refusal(SocketConsumer):
    """Accepts only to say why not: a refused handshake gives a browser no close code."""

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
    visits = local_sockets()
    address = network_of(scope["client"][0] if scope.get("client") else "")
    try:
        async with _turn():
            identity, consumer = await _look_up(scope, headers, address)
        visits.check_space(identity, address)
    except RefusedError as refusal:
        await Refusal(refusal.reply)(scope, receive, send)
    except OUTAGES:
        logger.exception("A socket could not be admitted")
        await Refusal(Error("unavailable", "The server is in trouble."))(scope, receive, send)
    else:
        headers.clear()  # or they would be kept, credentials and all, for as long as the socket
        scope["headers"].clear()
        with visits.hosting(consumer, identity, address):
            await consumer(scope, receive, send)


@in_database
def _look_up(scope: Any, headers: Headers, address: str) -> tuple[Identity | None, SocketConsumer]:
    user, identity = identify(headers)
    match scope["path"].lower().strip("/").split("/"):
        case ["ws", "hall"]:
            return identity, HallConsumer()
        case ["ws", "queue", game] if game in registry.installed():
            if user is None:
                raise RefusedError("login_required", "Log in to join a queue.")
            tickets.check_may_queue(user)
            return identity, QueueConsumer(user.pk, game, address)
        case ["ws", game, code] if (room := find_room(code, address, user)) and room.game == game:
            query = parse_qs(scope["query_string"].decode("latin1"), keep_blank_values=True)
            return identity, _room_consumer(room, user, watching="watch" in query)
    raise RefusedError(NO_SUCH_ROOM.code, NO_SUCH_ROOM.message)


def _room_consumer(room: Room, user: User | None, *, watching: bool) -> SocketConsumer:
    consumer_class = registry.installed()[room.game].consumer
    if user and room.barred.contains(user):
        raise RefusedError(REMOVED.code, REMOVED.message)
    if user is None or watching:
        return consumer_class(room.code, None)
    sent_by_queue = tickets.admit(user, room)
    consumer = consumer_class(room.code, Player(user.username, user.pk), sit=sent_by_queue)
    consumer.chat_refusal = chat_refusal(chat_is_on=Switches.current().chat, muted=user.is_muted)
    return consumer
