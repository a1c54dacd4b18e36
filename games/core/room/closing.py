"""Decides when a room closes by itself, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from games.core.contract import Seat
from games.core.match.journal import Player
from games.core.match.turn_match import NEVER
from games.core.messages import Facts, Message
from games.core.room.records import ChallengeEnded, ChallengeOutcome
from games.core.room.seating import Occupant
from games.core.room.state import RoomState

CHALLENGE_ENDINGS: dict[ChallengeOutcome, Message] = {
    "declined": Message.CHALLENGE_DECLINED,
    "withdrawn": Message.CHALLENGE_WITHDRAWN,
    "expired": Message.CHALLENGE_EXPIRED,
    "called_off": Message.CHALLENGE_CALLED_OFF,
}


class Closing(NamedTuple):
    """Why a room is to close."""

    why: Message
    blameless: Sequence[Player] | None = None  # They came for a match that cannot take place.
    never_moved: Sequence[Occupant] = ()
    facts: Facts | None = None
    challenge: ChallengeEnded | None = None
    fault: BaseException | None = None  # This exception in the rules is the cause.


def end_of_challenge(outcome: ChallengeOutcome, by: Player | None = None) -> Closing:
    return Closing(
        CHALLENGE_ENDINGS[outcome],
        facts={"name": by.name} if by else None,
        challenge=ChallengeEnded(outcome, by.user if by else None),
    )


class ClosingRules:
    def __init__(self, state: RoomState, site_idle_ms: int) -> None:
        self._state = state
        self._idle_ms = state.policy.idle_ms or site_idle_ms
        self._last_activity = 0

    def note_activity(self, now: int) -> None:
        self._last_activity = now

    def deadlines(self) -> list[int | None]:
        return [*self._first_moves_due().values(), self._idle_at()]

    def due(self, now: int) -> Closing | None:
        state = self._state
        if state.reservation:
            is_late = (state.arrival_due() or NEVER) <= now
            if len(state.seating) < state.reservation.players:
                return self._call_off([each.player for each in state.seating], is_late=is_late)
            if is_late:
                return self._call_off(state.seating.present(), is_late=True)
        due = self._first_moves_due()
        if never_moved := [o for o in state.seating.people() if due.get(o.seat, NEVER) <= now]:
            return Closing(Message.RIVAL_NEVER_MOVED, never_moved=never_moved)
        if state.position and state.position.lost:
            return Closing(Message.CLOSED_NO_POSITION, fault=state.position.fault)
        if state.seating and not state.seating.people():
            return Closing(Message.CLOSED_ONLY_BOTS)
        if (idle_at := self._idle_at()) is not None and idle_at <= now:
            return Closing(Message.CLOSED_IDLE)
        return None

    def _call_off(self, blameless: list[Player], *, is_late: bool) -> Closing:
        """A player of the reserved match has stood up, or has not come in time."""
        if self._state.challenge_is_open:
            return end_of_challenge("expired" if is_late else "called_off")
        forfeit = self._state.policy.no_shows_forfeit
        return Closing(Message.NOT_PLAYED if forfeit else Message.CALLED_OFF, blameless)

    def _first_moves_due(self) -> dict[Seat, int]:
        state = self._state
        limit = state.policy.first_input_ms if state.ticked else state.policy.first_move_ms
        is_running = state.phase == "playing" and not state.clocks_stopped
        if state.match and limit and is_running and not state.drop_in:
            due = state.match.first_moves_due(limit)
            return {o.seat: due[o.seat] for o in state.seating.people() if o.seat in due}
        return {}

    def _idle_at(self) -> int | None:
        """A match is played out first, unless it is a drop-in round, which another would follow."""
        state = self._state
        if state.reservation or ((state.match or state.upcoming) and not state.drop_in):
            return None
        if state.policy.empty_ms is not None and not state.seating:
            return self._last_activity + state.policy.empty_ms
        return self._last_activity + self._idle_ms
