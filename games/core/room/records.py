"""The records that a table asks to have stored, and what the next table gets back from them."""

from collections.abc import Sequence
from enum import IntEnum
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct

from games.core.contract import Options, Seat
from games.core.match.journal import Player, Setup
from games.core.match.replay import Chunk
from games.core.protocol import MatchResult, Phase
from games.core.room.policy import HostControls, RoomPolicy

ChallengeOutcome = Literal["declined", "withdrawn", "expired", "called_off"]


class Urgency(IntEnum):
    """Who is waiting for a record to be committed."""

    BACKGROUND = 0  # Nobody is: the room's messages go out without it.
    SOON = 1  # The room's messages are held back, but it may wait to share other rooms' commit.
    NOW = 2  # The room's messages are held back, in the middle of a match.


class Record(Struct, kw_only=True):
    urgency: Urgency = Urgency.SOON
    # If true, a commit needs only the room's last record of this type.
    replaces_earlier: ClassVar[bool] = False


class SavedSeat(Struct, frozen=True):
    seat: Seat
    player: Player
    colour: str
    ready: bool
    out: bool = False  # If true, the player has left the match, which goes on.


class SeatsChanged(Record):
    seats: Sequence[SavedSeat]
    replaces_earlier = True


class PhaseChanged(Record):
    phase: Phase
    replaces_earlier = True


class SpectatorsCounted(Record):
    spectators: int
    users: Sequence[int | None] = ()  # These are the spectators who are logged in.
    occupied: bool = False  # If true, the room has a socket, whether a player's or a spectator's.
    replaces_earlier = True


class UsersPlaying(Record):
    """These users sit in a running match: it has started or resumed, or one of them dropped in."""

    users: Sequence[int | None]


class MatchOpened(Record):
    setup: Setup
    version: int
    rated: bool = False
    tick_rate: int | None = None


class PageWritten(Record):
    match: str
    page: bytes


class ChunkFilled(Record):
    match: str
    chunk: Chunk


class ChunksOutdated(Record):
    """A move was taken back, so the replay is recorded again from its first frame."""

    match: str


class MatchEnded(Record):
    result: MatchResult
    players: Sequence[Player]  # Both lists are by seat.
    colours: Sequence[str]
    replay: bytes  # This is the end of the replay, which follows the stored chunks.


class MatchDiscarded(Record):
    match: str


class StartHeld(Record):
    held: bool
    replaces_earlier = True


class AccessChanged(Record):
    locked_to: list[int] | None = None  # If the room is locked, only these users may enter.
    barred_browsers: dict[str, int] = {}  # Each was barred together with this user.
    browsers: dict[str, int] = {}  # These seated users' browsers are known, even after a restart.
    replaces_earlier = True


class UserBarred(Record):
    user: int
    barred: bool = True


class RoomCommandDone(Record):
    command: int


class CommandOffset(NamedTuple):
    """How many commands a table has carried out in one session with a relay."""

    epoch: int
    session: int
    taken: int


class OffsetsChanged(Record):
    offsets: dict[str, CommandOffset]  # The keys are relays' channels.
    replaces_earlier = True


class ChallengeEnded(Record):
    """The room closes before the match to which its players were challenged."""

    outcome: ChallengeOutcome
    declined_by: int | None = None


class RoomClosed(Record):
    # If a reserved match was called off, these players were not to blame for that.
    blameless: Sequence[Player] | None = None


class SavedMatch(Struct):
    setup: Setup
    version: int
    pages: Sequence[bytes]
    rated: bool
    tries: int  # This counts the rebuilds that have begun since the last one succeeded.
    frames_in_chunks: int
    pages_written: int


class SavedPosition(Struct):
    """Every match of the room starts from here."""

    version: int  # This and the seed are those of the earlier match.
    seed: bytes
    line: bytes  # This is a journal page, with the entries that lead to the position.


class SavedRoom(Struct):
    policy: RoomPolicy
    options: Options
    owner: Player | None
    started: bool  # True once the room's first match has begun.
    phase: Phase
    seats: Sequence[SavedSeat]
    live: SavedMatch | None
    last_result: MatchResult | None
    barred_users: Sequence[int]
    access: AccessChanged
    held: bool
    controls: HostControls = HostControls()
    position: SavedPosition | None = None
