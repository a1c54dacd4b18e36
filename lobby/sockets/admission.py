"""The ASGI application for sockets: decides who may enter where, and hands over to a consumer."""

from typing import Any
from urllib.parse import parse_qs

from channels.db import database_sync_to_async

from games import registry
from games.core.journal import Player
from games.core.protocol import CloseCode, RefusedError, encode
from games.net.socket import SocketConsumer
from lobby.models import User
from lobby.rooms import find_room
from lobby.sockets.hall import HallConsumer, local_hall
from lobby.sockets.identity import Headers, from_own_site, identify


class Refusal(SocketConsumer):
    """Accepts only to say why not: a refused handshake gives a browser no close code."""

    def __init__(self, refusal: RefusedError, code: CloseCode) -> None:
        super().__init__()
        self._reply = refusal.reply
        self._code = code

    async def connect(self) -> None:
        await self.deliver(encode(self._reply))
        await self.dismiss(self._code)


async def admit(scope: Any, receive: Any, send: Any) -> None:
    headers = {name.decode("latin1"): value.decode("latin1") for name, value in scope["headers"]}
    if not from_own_site(headers):
        await receive()
        await send({"type": "websocket.close"})
        return
    query = parse_qs(scope["query_string"].decode("latin1"), keep_blank_values=True)
    user, consumer = await _look_up(scope["path"], headers, watching="watch" in query)
    with local_hall().counting(user):
        await consumer(scope, receive, send)


@database_sync_to_async
def _look_up(path: str, headers: Headers, *, watching: bool) -> tuple[User | None, SocketConsumer]:
    try:
        user = identify(headers)
    except RefusedError as refusal:
        return None, Refusal(refusal, CloseCode.FORBIDDEN)
    match path.strip("/").split("/"):
        case ["ws", "hall"]:
            return user, HallConsumer()
        case ["ws", game, code] if (room := find_room(code)) and room.game == game.lower():
            player = Player(user.username, user.pk) if user and not watching else None
            return user, registry.installed()[room.game].consumer(room.code, player)
    nowhere = RefusedError("no_such_room", "There is no open room at this address.")
    return user, Refusal(nowhere, CloseCode.NO_SUCH_ROOM)
