"""What comes out of a table: messages to deliver, records to store and requests for its bots."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from games.core.bot import Sight
from games.core.contract import Level
from games.core.protocol import CloseCode
from games.core.room.records import Record

SocketId = str


class Packed(Struct, tag=True, array_like=True, gc=False):
    """The base of the small values that cross the channel layer."""


class Broadcast(Packed):
    """A broadcast goes to every socket in the room, so it holds only what a stranger may see."""

    text: str
    skip: Sequence[SocketId] = ()  # These sockets are sent a frame of their own.
    replaceable: bool = False  # If true, the next broadcast makes up for the loss of this one.


class Snapshot(Packed):
    """The room's whole state, for one socket. A socket is sent nothing before its first."""

    socket: SocketId
    texts: Sequence[str]


class Send(Packed):
    socket: SocketId
    text: str


class Close(Packed):
    socket: SocketId
    code: CloseCode


DirectDelivery = Snapshot | Send | Close
Delivery = Broadcast | DirectDelivery


class BotRequest(NamedTuple):
    match: str
    level: Level
    sight: Sight
    # For a bot that imagines, this is the true game, frozen, or else why it could not be frozen.
    game: bytes | BaseException | None = None


class Effects(Struct):
    deliveries: list[Delivery] = []
    records: list[Record] = []
    bot_requests: list[BotRequest] = []
    faults: list[BaseException] = []

    def take(self) -> "Effects | None":
        if not (self.deliveries or self.records or self.bot_requests or self.faults):
            return None
        taken = Effects(self.deliveries, self.records, self.bot_requests, self.faults)
        self.deliveries, self.records, self.bot_requests, self.faults = [], [], [], []
        return taken
