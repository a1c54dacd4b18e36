"""What a queue's socket is told as time passes, on a made-up clock."""

import asyncio
import json

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from asgiref.testing import ApplicationCommunicator
from django.db import connections

from config.asgi import application
from games.net.tasks import cancel_all_tasks
from lobby.models import Room, Ticket, Token, User
from lobby.rooms.creating import create_room
from lobby.sockets import admission, queue
from tests.site import PATIENCE


class QueueSocket(ApplicationCommunicator):
    """A socket to the real application, without a server in between."""

    async def next(self):
        return json.loads((await self.receive_output(PATIENCE))["text"])

    async def ping(self):
        await self.send_input({"type": "websocket.receive", "text": '{"type": "ping", "t": 0}'})


async def knock(path, token):
    scope = {
        "type": "websocket",
        "path": path,
        "query_string": b"",
        "headers": [(b"host", b"localhost"), (b"authorization", f"Bearer {token}".encode())],
        "client": ("127.0.0.1", 1),
    }
    socket = QueueSocket(application, scope)
    await socket.send_input({"type": "websocket.connect"})
    return socket


@pytest.fixture
async def join_queue(transactional_db):
    async def join(name, game):
        token = await sync_to_async(lambda: Token.objects.issue(User.objects.create_user(name)))()
        socket = await knock(f"/ws/queue/{game}/", token)
        assert (await socket.receive_output(PATIENCE))["type"] == "websocket.accept"
        return socket

    yield join
    await cancel_all_tasks()
    await sync_to_async(connections.close_all)()


def waiting(players, *, offer_bot, full):
    return {"type": "waiting", "players": players, "offer_bot": offer_bot, "full": full}


async def test_whoever_waits_is_counted_even_if_the_count_missed_their_ticket(
    join_queue, monkeypatch
):
    monkeypatch.setattr(queue.tickets, "waiting", lambda game: Ticket.objects.none())
    ada = await join_queue("Ada", "duel")
    assert (await ada.next())["players"] == 1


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
    assert await ada.next() == waiting(1, offer_bot=True, full=True)
    cy = await join_queue("Cy", "duel")
    assert await cy.next() == waiting(2, offer_bot=False, full=True)
    assert await ada.next() == waiting(2, offer_bot=True, full=True)


@pytest.mark.usefixtures("join_queue")
async def test_a_rooms_socket_does_not_wait_behind_a_crowd_for_the_queue(monkeypatch):
    look_up, order = admission._look_up, []

    def note_and_look_up(scope, *rest):
        order.append(scope["path"])
        return look_up(scope, *rest)

    monkeypatch.setattr(admission, "_look_up", note_and_look_up)
    paths = [*["/ws/queue/reversi/"] * 30, "/ws/reversi/ABCDEF/"]
    for socket in await asyncio.gather(*(knock(path, "wrong") for path in paths)):
        await socket.receive_output(PATIENCE)
    assert order.index(paths[-1]) <= 2


@pytest.mark.parametrize(("game", "rooms"), [("reversi", 50), ("snake", 4)])
def test_a_whole_round_takes_no_query_for_each_socket(
    transactional_db, django_assert_max_num_queries, game, rooms
):
    users = User.objects.bulk_create(User(username=f"p{n}", key=f"p{n}") for n in range(100))
    sockets = [queue.QueueConsumer(user.pk, game, "", is_page=True) for user in users]
    with django_assert_max_num_queries(60):
        queues = async_to_sync(queue._serve_round)(sockets, [], {})
    assert len(queues.rooms) == 100
    assert Room.objects.count() == rooms
