"""What a queue's socket is told as time passes, on a made-up clock."""

import json

import pytest
from asgiref.sync import sync_to_async
from asgiref.testing import ApplicationCommunicator
from django.db import connections

from config.asgi import application
from games.net.tasks import cancel_all_tasks
from lobby.models import Token, User
from lobby.rooms.creating import create_room
from lobby.sockets import queue
from tests.site import PATIENCE


class QueueSocket(ApplicationCommunicator):
    """A socket to the real application, without a server in between."""

    async def next(self):
        return json.loads((await self.receive_output(PATIENCE))["text"])

    async def ping(self):
        await self.send_input({"type": "websocket.receive", "text": '{"type": "ping", "t": 0}'})


@pytest.fixture
async def join_queue(transactional_db):
    async def join(name, game):
        token = await sync_to_async(lambda: Token.objects.issue(User.objects.create_user(name)))()
        scope = {
            "type": "websocket",
            "path": f"/ws/queue/{game}/",
            "query_string": b"",
            "headers": [(b"host", b"localhost"), (b"authorization", f"Bearer {token}".encode())],
            "client": ("127.0.0.1", 1),
        }
        socket = QueueSocket(application, scope)
        await socket.send_input({"type": "websocket.connect"})
        assert (await socket.receive_output(PATIENCE))["type"] == "websocket.accept"
        return socket

    yield join
    await cancel_all_tasks()
    await sync_to_async(connections.close_all)()


def waiting(players, *, offer_bot, full):
    return {"type": "waiting", "players": players, "offer_bot": offer_bot, "full": full}


async def test_a_bot_is_offered_after_15_seconds_and_a_full_site_is_told(
    join_queue, monkeypatch, settings
):
    now = 0
    monkeypatch.setattr(queue, "now_ms", lambda: now)
    ada = await join_queue("Ada", "duel")
    assert await ada.next() == waiting(1, offer_bot=False, full=False)

    now = 14_999
    bo = await join_queue("Bo", "reversi")
    await bo.next()  # Whatever Ada was due at this time has been sent by now.
    await ada.ping()
    assert (await ada.next())["type"] == "pong"

    now = 15_000
    assert await ada.next() == waiting(1, offer_bot=True, full=False)

    settings.PLAYHALL_MAX_ROOMS = 1
    await sync_to_async(create_room)(None, "reversi", {}, private=False)
    await join_queue("Cy", "duel")
    assert await ada.next() == waiting(2, offer_bot=True, full=True)
