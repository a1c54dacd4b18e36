"""What kind of room a room is, and what the host of its event has asked of it."""

from typing import Literal

from msgspec import Struct

from games.core.contract import Seat
from games.core.protocol import WhyUnrated

ARRIVAL_MS = 20_000


class RoomPolicy(Struct, frozen=True):
    """It is stored when the room is made, and never changes.

    A new field needs a default, which the rooms that are already stored will get.
    """

    # The lobby finds rooms by their origin. The table obeys the other fields, and ignores this one.
    origin: Literal["created", "computer", "queue", "event", "challenge", "rehearsal"] = "created"
    # If true, nobody but the players who were seated in advance may sit before the first match,
    # and that match is called off unless they all arrive within `arrival_ms`.
    reserved: bool = False
    arrival_ms: int = ARRIVAL_MS
    no_shows_forfeit: bool = False  # If true, those who came play without the rest, if two came.
    # With "arrival", players who were seated in advance need not send `ready` for the first match.
    # A rematch always needs `ready`, and a drop-in round never does.
    start: Literal["ready", "arrival"] = "ready"
    rated: bool = False  # This is about the first match. A rematch is never rated.
    why_unrated: WhyUnrated = "not_queue"
    has_owner: bool = True  # If false, nobody can add bots, remove people or hold the start.
    first_move_ms: int | None = None  # A turn game is called off if a first move takes longer.
    first_input_ms: int | None = None  # It does the same for a ticked game that is not drop-in.
    rematches: bool = True  # If false, even a drop-in game plays one match, which nobody may join.
    grace_ms: int = 60_000  # A disconnected player keeps the seat for this long.
    # The room closes this long after its last request. None leaves that to the site's setting.
    idle_ms: int | None = None
    empty_ms: int | None = None  # If set, it applies in place of `idle_ms` while nobody sits.
    # If the room plays on from a position, these seats are still in the match there.
    position_seats: tuple[Seat, ...] = ()
    alone: bool = False  # If true, one person moves for all of those seats.

    def capacity(self, usual: int) -> int:
        return 1 if self.alone else len(self.position_seats) or usual

    @property
    def is_challenge(self) -> bool:
        """True if the players were seated without being asked, so that each has to accept."""
        return self.reserved and self.start == "ready"


class HostControls(Struct, frozen=True):
    """An event's host may change these at any time, for all the event's rooms at once."""

    pause: str | None = None  # While the event is paused, this is the host's message, or "".
    chat: bool = True
    arrival_ms: int | None = None  # If set, it applies in place of the policy's.
