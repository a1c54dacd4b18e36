"""The messages of a room's socket, in both directions."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from games.core.bot import Level
from games.core.contract import Action, Options, Seat, View

PROTOCOL = 1
MAX_MESSAGE_LENGTH = 4096

Count = Annotated[int, Meta(ge=0, le=2**53)]  # a browser's numbers are exact up to here
Phase = Literal["waiting", "countdown", "playing", "paused", "finished"]
Reason = Literal["finished", "resigned", "timeout", "abandoned", "aborted"]


class CloseCode(IntEnum):
    DONE = 1000
    REPLACED = 4001
    FORBIDDEN = 4003
    NO_SUCH_ROOM = 4004
    OVERLOADED = 4008
    RESTARTING = 4012


# From the client


class Sit(Struct, tag="sit"): ...


class Stand(Struct, tag="stand"): ...


class Ready(Struct, tag="ready"): ...


class Resign(Struct, tag="resign"): ...


class Act(Struct, tag="act"):
    action: Annotated[Action, Meta(max_length=200)]
    turn: Count | None = None
    seq: Count | None = None
    match: str | None = None


class AddBot(Struct, tag="add_bot"):
    level: Level = "normal"


class RemoveBot(Struct, tag="remove_bot"):
    seat: Count


class Remove(Struct, tag="remove"):
    name: str


class Chat(Struct, tag="chat"):
    text: str


class Ping(Struct, tag="ping"):
    t: int | float | str | None = None


Request = (
    Sit | Stand | Ready | Resign | Act | AddBot | RemoveBot | Remove | Chat
)  # what the table answers


# From the server


class Welcome(Struct, tag="welcome"):
    protocol: int
    name: str | None


class TakenSeat(Struct):
    seat: Seat
    name: str
    colour: str
    ready: bool
    connected: bool
    bot: bool
    playing: bool  # false between matches, and after resigning one that goes on


class Room(Struct, tag="room"):
    phase: Phase
    match: str | None
    owner: str | None
    options: Options
    starts_in: int | None
    seats: Sequence[TakenSeat]
    spectators: int
    capacity: int
    reserved: bool  # the queue has given out the seats, and not everybody has arrived
    preview: View | None  # the opening position, during the countdown to a new match


class TurnFrame(Struct, tag="frame"):
    match: str
    turn: int
    view: View
    waiting_on: Sequence[Seat]
    clocks: Sequence[int] | None
    legal: Sequence[Action] | UnsetType = UNSET
    secret: View | UnsetType | None = UNSET


class TickFrame(Struct, tag="frame"):
    tick: int
    view: View
    acks: Sequence[tuple[Seat, int, int]]
    legal: Sequence[Action] | UnsetType = UNSET  # both only for a seat, in a game with own frames
    secret: View | UnsetType | None = UNSET


class Standing(Struct):
    seat: Seat
    name: str
    rank: int
    score: int


class MatchResult(Struct, tag="result"):
    match: str
    reason: Reason
    standings: Sequence[Standing]
    detail: str = ""  # why an aborted match was stopped
    view: View | None = None  # the final position


class Said(Struct, tag="chat"):
    name: str
    text: str
    aside: bool  # from a spectator during a match, and so not sent to its players


class Notice(Struct, tag="notice"):
    text: str


class Outage(Struct, tag="outage"):
    """The room's table does not answer. The next `room` ends it."""

    message: str


class Pong(Struct, tag="pong"):
    t: int | float | str | None


class Error(Struct, tag="error"):
    code: str
    message: str


class RefusedError(Exception):
    """A request that changes nothing and is answered with an `error`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.reply = Error(code, message)


_decoder: msgspec.json.Decoder[Request | Ping] = msgspec.json.Decoder(Request | Ping)
_encoder = msgspec.json.Encoder()


def encode(message: Struct) -> str:
    return _encoder.encode(message).decode()


def decode(text: str) -> Request | Ping:
    if len(text) > MAX_MESSAGE_LENGTH:
        raise RefusedError("bad_message", f"A message is at most {MAX_MESSAGE_LENGTH} characters.")
    try:
        return _decoder.decode(text)
    except msgspec.ValidationError as error:
        raise RefusedError("bad_message", str(error)) from None
    except msgspec.DecodeError as error:
        raise RefusedError("bad_message", f"That is not valid JSON. {error}") from None
    except RecursionError:
        raise RefusedError("bad_message", "The JSON is nested too deeply.") from None
