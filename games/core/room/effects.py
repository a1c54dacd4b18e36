"""What goes into a table, and what it asks its host to send and to store."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from games.core.bot import Level, Sight
from games.core.contract import Seat
from games.core.match.journal import Player, Setup
from games.core.match.replay import Reel
from games.core.protocol import CloseCode, MatchResult, Phase, Request

SocketId = str


class Message(Struct, tag=True, array_like=True, gc=False):
    """Something small that crosses the channel layer."""


# Commands


class Enter(Message):
    """A socket has opened or, if the table knows it already, wants the room's state again."""

    socket: SocketId
    player: Player | None
    opened: int  # orders one user's sockets, whichever the table hears of first


class Exit(Message):
    socket: SocketId


class Ask(Message):
    socket: SocketId
    request: Request


Command = Enter | Exit | Ask


OrderKind = Literal[
    "close",
    "abort",
    "remove",  # a user, for good
    "withdraw",  # a user from their seat
    "excuse",  # the same, unless they are in a match
]


class Order(NamedTuple):
    """From an administrator or the queue. It comes through the database, so it cannot be lost."""

    id: int
    kind: OrderKind
    match: str | None = None
    user: int | None = None


# To send


class Broadcast(Message):
    text: str
    skip: Sequence[SocketId] = ()  # those that get a frame of their own
    passing: bool = False  # the next one replaces it, so its loss needs no repair


class Snapshot(Message):
    """The room's whole state. A socket gets nothing before its first."""

    socket: SocketId
    texts: Sequence[str]


class Send(Message):
    socket: SocketId
    text: str


class Close(Message):
    socket: SocketId
    code: CloseCode


Private = Snapshot | Send | Close
Delivery = Broadcast | Private


# To store


class SavedSeat(Struct, frozen=True):
    seat: Seat
    player: Player
    colour: str
    ready: bool


class CommandOffset(NamedTuple):
    """How many of a relay's commands a table has carried out."""

    epoch: int
    line: int
    taken: int


class CommandsTaken(Struct):
    marks: dict[str, CommandOffset]  # by relay


class SeatsChanged(Struct):
    phase: Phase
    seats: Sequence[SavedSeat]
    same_seats: bool = False  # only the phase has changed


class SpectatorsCounted(Struct):
    spectators: int


class MatchOpened(Struct):
    setup: Setup
    version: int


class PageWritten(Struct):
    match: str
    page: bytes


class ReelFilled(Struct):
    match: str
    reel: Reel


class MatchEnded(Struct):
    result: MatchResult
    players: Sequence[Player]  # by seat
    colours: Sequence[str]
    replay: bytes  # what follows its reels


class UserBarred(Struct):
    user: int


class OrderObeyed(Struct):
    order: int


class RoomClosed(Struct):
    requeued: Sequence[Player]  # they came for a match that was called off


Record = (
    CommandsTaken
    | SeatsChanged
    | SpectatorsCounted
    | MatchOpened
    | PageWritten
    | ReelFilled
    | MatchEnded
    | UserBarred
    | OrderObeyed
    | RoomClosed
)


# To think about


class BotRequest(NamedTuple):
    match: str
    level: Level
    sight: Sight


class Effects(Struct):
    deliveries: list[Delivery] = []
    records: list[Record] = []
    commit_first: bool = False  # nobody may see the deliveries until the records are stored
    questions: list[BotRequest] = []
    faults: list[Exception] = []

    def store_first(self, record: Record) -> None:
        self.records.append(record)
        self.commit_first = True

    def take(self) -> "Effects | None":
        if not (self.deliveries or self.records or self.questions or self.faults):
            return None
        taken = Effects(
            self.deliveries, self.records, self.commit_first, self.questions, self.faults
        )
        self.deliveries, self.records, self.questions, self.faults = [], [], [], []
        self.commit_first = False
        return taken


# What was stored, for a table that takes over


class SavedMatch(Struct):
    setup: Setup
    version: int
    pages: Sequence[bytes]
    tries: int  # how many others have set out to rebuild it since one last succeeded
    frames_on_reels: int = 0


class SavedRoom(Struct):
    phase: Phase
    seats: Sequence[SavedSeat]
    live: SavedMatch | None
    last_result: MatchResult | None
    reserved: bool = False  # by the queue, for a match that has not begun
    barred: Sequence[int] = ()  # users
