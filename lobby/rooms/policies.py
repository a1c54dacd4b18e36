"""The policy of each kind of room that the site makes."""

from collections.abc import Sequence

from msgspec.structs import replace

from games import Seat
from games.core.protocol import WhyUnrated
from games.core.room.policy import ARRIVAL_MS, RoomPolicy

FIRST_MOVE_MS = 30_000
FIRST_INPUT_MS = 20_000
CHALLENGE_MS = 10 * 60_000

CREATED = RoomPolicy("created")
COMPUTER = RoomPolicy("computer", start="arrival")
ALONE = RoomPolicy("created", start="arrival", empty_ms=0, alone=True)
# Nobody has a link to a room of the queue's, so it closes once it is empty. A drop-in room is
# empty when it is made, and has to wait for the people whom the queue has sent to it.
QUEUE_DROP_IN = RoomPolicy("queue", why_unrated="drop_in", has_owner=False, empty_ms=2 * ARRIVAL_MS)


def for_challenge(*, rated: bool) -> RoomPolicy:
    """An owner could start without a player's consent, so the room has none. A challenger may
    have walked away while waiting, which must not cost them the match.
    """
    return RoomPolicy(
        "challenge",
        reserved=True,
        arrival_ms=CHALLENGE_MS,
        rated=rated,
        why_unrated="challenge",
        has_owner=False,
        first_move_ms=FIRST_MOVE_MS,
        first_input_ms=FIRST_INPUT_MS,
        empty_ms=0,
    )


def playing_on(policy: RoomPolicy, seats: Sequence[Seat]) -> RoomPolicy:
    """The first move may need thought, and leaving it undone costs nothing."""
    return replace(policy, position_seats=tuple(seats), why_unrated="played_on", first_move_ms=None)


def for_event_match(why_unrated: WhyUnrated | None) -> RoomPolicy:
    return RoomPolicy(
        "event",
        reserved=True,
        no_shows_forfeit=True,
        start="arrival",
        rated=why_unrated is None,
        why_unrated=why_unrated or "rematch",
        has_owner=False,
        rematches=False,
        idle_ms=30_000,  # Its players go back to the event's page soon after the result.
    )


def for_queue_match(why_unrated: WhyUnrated | None = None) -> RoomPolicy:
    return RoomPolicy(
        "queue",
        reserved=True,
        start="arrival",
        rated=why_unrated is None,
        why_unrated=why_unrated or "rematch",
        has_owner=False,
        first_move_ms=FIRST_MOVE_MS,
        empty_ms=0,
    )
