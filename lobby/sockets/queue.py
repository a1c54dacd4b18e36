"""The queues' sockets. In each process, one task queries the database for all of them."""

import asyncio
import secrets
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from msgspec import Struct

from games import Level
from games.core.messages import Message
from games.core.protocol import AddBot, CloseCode, Error, RefusedError, Request, encode
from games.net.consumer import SocketConsumer
from games.net.tasks import keep_running, now_ms, per_loop, wait_and_clear
from lobby import inbox
from lobby.matchmaking import tickets
from lobby.models import Room, Ticket
from lobby.models.keys import among
from lobby.sockets.database import in_database

ROUND_EVERY_SECONDS = 0.25
# A round reads the whole queue, and its rooms share the worker's queries. So the more people a
# round has taken in, the longer the queue rests before the next one.
REST_SECONDS_AN_ARRIVAL = 0.05
LONGEST_REST_SECONDS = 1
BOT_AFTER_MS = 15_000


class Waiting(Struct, tag="waiting"):
    players: int
    full: bool  # If true, every room is in use, so the queue stands still.
    offer_bot: bool


class Matched(Struct, tag="matched"):
    code: str
    socket: str
    url: str

    @classmethod
    def to(cls, room: Room) -> "Matched":
        return cls(room.code, room.socket_path, room.get_absolute_url())


class Queues(NamedTuple):
    """What one round of matching found. The counts and `moving` are by game."""

    holders: Mapping[int, str]  # For each user with a ticket, this is the socket that holds it.
    rooms: Mapping[int, Room]  # These users have been given a room.
    before: Mapping[str, int]  # This counts those who waited before this round's matches.
    waiting: Mapping[str, int]
    moving: Mapping[str, bool]
    refusals: Mapping[str, Error]  # These sockets asked for a bot in vain.
    playing: Mapping[str, Room]  # These sockets are pages whose users have a match on.


class QueueConsumer(SocketConsumer):
    def __init__(self, user: int, game: str, address: str, *, is_page: bool = False) -> None:
        super().__init__()
        self.id = secrets.token_urlsafe(9)
        self.user = user
        self.game = game
        self.address = address
        self.is_page = is_page  # A script may play several matches at once, but a person cannot.
        self._entered_at = now_ms()
        self.has_ticket = False
        self._last_sent: Waiting | Matched | None = None

    async def connect(self) -> None:
        local_queue_service().enter(self)

    async def disconnect(self, code: int) -> None:
        local_queue_service().exit(self)

    def request(self, request: Request) -> None:
        if not isinstance(request, AddBot):
            raise RefusedError(Message.ONLY_ADD_BOT)
        local_queue_service().ask_for_bot(self, request.level)

    def update(self, queues: Queues) -> None:
        playing_in = queues.playing.get(self.id)
        if playing_in and not self.has_ticket:
            self._send_if_new(Matched.to(playing_in))
            return
        self.has_ticket = True
        if refusal := queues.refusals.get(self.id):
            self.deliver(encode(refusal))
        holder = queues.holders.get(self.user)
        matched = isinstance(self._last_sent, Matched)
        if holder is None and playing_in and not matched:  # That match began in another tab.
            self.turn_away(Error.of(Message.OWN_MATCH_IS_ON), CloseCode.FORBIDDEN)
        elif holder is None:  # A matched ticket was used or forfeited. Any other was lost.
            self.close_with(CloseCode.DONE if matched else CloseCode.RESTARTING)
        elif holder != self.id:
            self.close_with(CloseCode.REPLACED)
        elif room := queues.rooms.get(self.user):
            if self._last_sent is None:  # The protocol always sends `waiting` first.
                self._send_if_new(Waiting(queues.before[self.game], full=False, offer_bot=False))
            self._send_if_new(Matched.to(room))
        else:
            offer_bot = now_ms() - self._entered_at >= BOT_AFTER_MS
            full = not queues.moving[self.game]
            # Another process may have returned this ticket to the queue just after the count.
            players = max(queues.waiting[self.game], 1)
            self._send_if_new(Waiting(players, full, offer_bot))

    def _send_if_new(self, message: Waiting | Matched) -> None:
        if message != self._last_sent:
            self._last_sent = message
            self.deliver(encode(message))


class QueueService:
    def __init__(self) -> None:
        self._sockets: list[QueueConsumer] = []  # The oldest is first, so a user's newest wins.
        self._gone: list[str] = []
        self._bots: dict[QueueConsumer, Level] = {}
        self._news = asyncio.Event()
        self._task = keep_running(self._serve)

    def enter(self, socket: QueueConsumer) -> None:
        self._sockets.append(socket)
        self._news.set()

    def exit(self, socket: QueueConsumer) -> None:
        self._sockets.remove(socket)
        self._gone.append(socket.id)
        self._news.set()

    def ask_for_bot(self, socket: QueueConsumer, level: Level) -> None:
        self._bots.setdefault(socket, level)
        self._news.set()

    async def _serve(self) -> None:
        await wait_and_clear(
            self._news, ROUND_EVERY_SECONDS if self._sockets or self._gone else None
        )
        # If the round fails, the tickets of those who have gone expire without their heartbeat.
        sockets, gone, self._gone = list(self._sockets), self._gone, []
        bots, self._bots = self._bots, {}
        arrivals = sum(not socket.has_ticket for socket in sockets)
        queues = await _serve_round(sockets, gone, bots)
        for socket in sockets:
            socket.update(queues)
        await asyncio.sleep(min((1 + arrivals) * REST_SECONDS_AN_ARRIVAL, LONGEST_REST_SECONDS))


@in_database
def _serve_round(
    sockets: Sequence[QueueConsumer], gone: Sequence[str], bots: Mapping[QueueConsumer, Level]
) -> Queues:
    ours = Ticket.objects.filter(among([socket.user for socket in sockets], "user"))
    with transaction.atomic():
        # Always lock in one order.
        list((ours | tickets.held_by(gone)).order_by("pk").select_for_update().values_list("pk"))
        playing = _rooms_in_play([socket for socket in sockets if socket.is_page])
        tickets.held_by(playing).filter(room=None).delete()
        new = [each for each in sockets if not each.has_ticket and each.id not in playing]
        tickets.enter([tickets.Arrival(each.user, each.game, each.id) for each in new])
        tickets.leave(gone)
        tickets.keep_alive([socket.id for socket in sockets])
    refusals = {}
    for socket, level in bots.items():
        try:
            tickets.take_a_bot(socket.id, level, socket.address)
        except RefusedError as refusal:
            refusals[socket.id] = refusal.reply
    before = {game: tickets.waiting(game).count() for game in {each.game for each in sockets}}
    moving = {game: tickets.match_up(game) for game in before}
    waiting = {game: tickets.waiting(game).count() for game in moving}
    rows = ours.values_list("user", "socket", "room")
    given = Room.objects.filter(among({room for _, _, room in rows if room}))
    by_id = given.only("code", "game").in_bulk()
    holders = {user: socket for user, socket, _ in rows}
    rooms = {user: by_id[room] for user, _, room in rows if room in by_id}
    return Queues(holders, rooms, before, waiting, moving, refusals, playing)


def _rooms_in_play(sockets: Sequence[QueueConsumer]) -> dict[str, Room]:
    matches = inbox.matches_of({socket.user for socket in sockets})
    rooms = Room.objects.in_bulk([match.code for match in matches.values()], field_name="code")
    return {each.id: rooms[matches[each.user].code] for each in sockets if each.user in matches}


local_queue_service = per_loop(QueueService)
