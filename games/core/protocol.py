"""The messages of a room's socket, in both directions."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Annotated, ClassVar, Literal, Self

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from games.core.contract import Action, Level, Options, Seat, View
from games.core.messages import Facts, Message
from games.core.offers import MAX_ACTION_LENGTH, Offer

PROTOCOL = 1
MAX_MESSAGE_LENGTH = 4096
MAX_FRAME_BYTES = 256 * 1024

Count = Annotated[int, Meta(ge=0, le=2**53)]  # A browser's numbers are exact up to here.
Phase = Literal["waiting", "countdown", "playing", "paused", "finished"]
Reason = Literal["finished", "agreed", "resigned", "timeout", "abandoned", "stopped", "aborted"]
ProposalKind = Literal["draw", "takeback"]
ProposalState = Literal["open", "declined", "withdrawn", "lapsed"]
WhyUnrated = Literal[
    "not_queue", "guest", "alone", "drop_in", "rematch", "event", "challenge", "played_on"
]


class CloseCode(IntEnum):
    DONE = 1000
    REPLACED = 4001
    FORBIDDEN = 4003
    NO_SUCH_ROOM = 4004
    OVERLOADED = 4008
    RESTARTING = 4012


# From the client


class BaseRequest(Struct):
    idempotent: ClassVar[bool] = False  # True if carrying it out twice does no harm.


class Sit(BaseRequest, tag="sit"):
    seat: Count | None = None  # A seat can be chosen only in a game with teams.
    idempotent = True


class Stand(BaseRequest, tag="stand"): ...


class Ready(BaseRequest, tag="ready"):
    idempotent = True


class Resign(BaseRequest, tag="resign"): ...


class Act(BaseRequest, tag="act"):
    action: Annotated[Action, Meta(max_length=MAX_ACTION_LENGTH)]
    turn: Count | None = None
    seq: Count | None = None
    match: str | None = None
    idempotent = True  # A repeat has a stale `turn`, and is refused.


class ProposalRequest(BaseRequest):
    """The code says "proposal", as an `Offer` is an action that takes a value."""

    kind: ProposalKind
    turn: Count | None = None  # With these two, a request that comes too late is refused.
    match: str | None = None


class Propose(ProposalRequest, tag="offer"): ...


class Accept(ProposalRequest, tag="accept"): ...


class Decline(ProposalRequest, tag="decline"): ...


class AddBot(BaseRequest, tag="add_bot"):
    level: Level = "normal"


class RemoveBot(BaseRequest, tag="remove_bot"):
    seat: Count


class Remove(BaseRequest, tag="remove"):
    name: str


class Chat(BaseRequest, tag="chat"):
    text: str
    idempotent = True  # Chat is never stored, so a repeat only replaces what was lost.


class Start(BaseRequest, tag="start"):
    """The owner starts the match without those who are not ready."""


class Hold(BaseRequest, tag="hold"):
    on: bool = True


class Lock(BaseRequest, tag="lock"):
    on: bool = True


class Ping(Struct, tag="ping"):
    t: int | float | str | None = None


# The table answers these. A consumer answers `Ping` itself.
OwnerRequest = AddBot | RemoveBot | Remove | Start | Hold | Lock
Request = Sit | Stand | Ready | Resign | Act | Propose | Accept | Decline | Chat | OwnerRequest


# From the server


class Welcome(Struct, tag="welcome"):
    protocol: int
    name: str | None


class TakenSeat(Struct, omit_defaults=True):
    seat: Seat
    name: str
    colour: str
    ready: bool
    connected: bool
    bot: bool
    playing: bool  # False between matches, and after leaving a match that goes on.
    team: int | None = None


class ProposalStatus(Struct):
    may_offer: Sequence[Seat]
    seat: Seat | None = None  # These two are about the latest proposal of its kind.
    state: ProposalState | None = None


class LastRound(Struct):
    """The drop-in round before the one that is on."""

    result: "MatchResult"
    colours: Sequence[str]  # They are by that round's seats.
    ended_ago: int  # in milliseconds


class Room(Struct, tag="room"):
    phase: Phase
    match: str | None
    owner: str | None
    options: Options
    starts_in: int | None
    seats: Sequence[TakenSeat]
    spectators: int
    capacity: int
    reserved: bool  # True while the seats are kept for players who have yet to arrive.
    wait_left: int | None  # They have this many milliseconds left to do so.
    challenger: str | None  # While those players have a challenge to accept, this is who sent it.
    preview: View | None  # During the countdown to a new match, this is its opening position.
    rated: bool  # This and the reason are about the match that is on, or else about the next.
    why_unrated: WhyUnrated | None
    clocks_stopped: bool  # If true, a turn game's clocks wait for players who were cut off.
    pause: str | None  # While the room's event is paused, this is its host's message, or "".
    chat: bool  # False if the host of the room's event has turned chat off.
    held: bool
    locked: bool
    watchers: Sequence[str]  # These are the first of the spectators who are logged in.
    proposals: Mapping[ProposalKind, ProposalStatus]  # It has the kinds that the match allows.
    last_round: LastRound | UnsetType = UNSET  # Only a snapshot has it.


class TurnFrame(Struct, tag="frame"):
    match: str
    turn: int
    view: View
    waiting_on: Sequence[Seat]
    clocks: Sequence[int] | None
    legal: Sequence[Action] | UnsetType = UNSET
    secret: View | UnsetType | None = UNSET
    offers: Sequence[Offer] | UnsetType = UNSET  # These three are left out unless there are any.
    optional: Sequence[Action] | UnsetType = UNSET
    deadline: int | UnsetType = UNSET  # The phase has this many milliseconds left.
    accepted: int | UnsetType = UNSET  # The seat's last action for an offer led to this turn.
    undone: int | UnsetType = UNSET  # After a takeback, `turn` is so far ahead of the replay's.


class TickFrame(Struct, tag="frame"):
    tick: int
    view: View
    acks: Sequence[tuple[Seat, int, int]]
    legal: Sequence[Action] | UnsetType = UNSET  # Only a seat's own frame has these.
    secret: View | UnsetType | None = UNSET
    offers: Sequence[Offer] | UnsetType = UNSET


class Standing(Struct, omit_defaults=True):
    seat: Seat
    name: str
    rank: int
    score: int
    team: int | None = None


class Departure(Struct):
    seat: Seat
    reason: Reason

    @classmethod
    def each_of(cls, left: Mapping[Seat, Reason]) -> list[Self]:
        return [cls(*each) for each in sorted(left.items())]


class MatchResult(Struct, tag="result"):
    match: str
    reason: Reason
    standings: Sequence[Standing]
    view: View | None = None  # This is the final position.
    detail: str = ""  # This says why an aborted match was stopped.
    detail_key: str = ""
    left: Sequence[Departure] = ()
    rated: bool = False
    stored: bool = True  # A drop-in round in which nobody played is not stored.

    @classmethod
    def aborted(
        cls, match: str, why: Message, left: Mapping[Seat, Reason], view: View | None = None
    ) -> Self:
        return cls(match, "aborted", [], view, why.sentence, why.key, Departure.each_of(left))


class Said(Struct, tag="chat"):
    name: str
    text: str
    aside: bool  # True if a spectator said it during a match, so its players were not sent it.


class Notice(Struct, tag="notice"):
    text: str


class Outage(Struct, tag="outage"):
    """The room's table does not answer. The next `room` message ends the outage."""

    message: str
    key: str
    facts: Facts


class Pong(Struct, tag="pong"):
    t: int | float | str | None


class Error(Struct, tag="error"):
    code: str
    message: str
    key: str
    facts: Facts

    @classmethod
    def of(cls, message: Message, /, **facts: int | str) -> Self:
        return cls(message.code, message.english(facts), message.key, facts)


class RefusedError(Exception):
    """A request that changes nothing and is answered with an `error`."""

    def __init__(self, message: Message, /, **facts: int | str) -> None:
        self.reply = Error.of(message, **facts)
        super().__init__(self.reply.message)


_decoder: msgspec.json.Decoder[Request | Ping] = msgspec.json.Decoder(Request | Ping)
_encoder = msgspec.json.Encoder()


def encode(message: Struct) -> str:
    return _encoder.encode(message).decode()


def decode(text: str) -> Request | Ping:
    if len(text) > MAX_MESSAGE_LENGTH:
        raise RefusedError(Message.TOO_LONG, limit=MAX_MESSAGE_LENGTH)
    try:
        return _decoder.decode(text)
    except msgspec.ValidationError as error:
        raise RefusedError(Message.WRONG_FIELDS, reason=str(error)) from None
    except msgspec.DecodeError as error:
        raise RefusedError(Message.NOT_JSON, reason=str(error)) from None
    except RecursionError:
        raise RefusedError(Message.TOO_DEEP) from None
