"""Decides when a table's bots are asked for their moves. The worker does the asking."""

from games.core.contract import GAME_FAULTS, Game, Seat
from games.core.copies import freeze
from games.core.room.effects import BotRequest
from games.core.room.state import RoomState

PAUSE_MS = 500  # A bot waits this long before its turn, so that people can follow the last move.


class BotDriver:
    def __init__(self, state: RoomState, bots_imagine: bool) -> None:
        self._state = state
        self._sends_game = bots_imagine and not state.ticked
        self._match_id: str | None = None
        self._thinking: set[Seat] = set()
        self._last_seen: dict[Seat, int] = {}  # In a ticked game, the tick that each last saw.
        self._ask_at: dict[Seat, int] = {}

    def deadlines(self) -> list[int]:
        if self._last_seen and self._state.match:  # A ticked game's bots are asked at each frame.
            return [self._state.match.due()]
        return list(self._ask_at.values())

    def due_requests(self, now: int) -> list[BotRequest]:
        match = self._state.match if self._state.phase == "playing" else None
        if (match_id := match.setup.id if match else None) != self._match_id:
            self._match_id, self._thinking, self._last_seen, self._ask_at = match_id, set(), {}, {}
        requests = []
        for occupant in self._state.seating.bots():
            seat, level = occupant.seat, occupant.player.bot
            assert level
            if not (match and occupant.playing and match.awaits(seat)) or seat in self._thinking:
                self._ask_at.pop(seat, None)
            elif self._is_due(seat, match.moment, now):
                self._thinking.add(seat)
                game = _frozen(match.game) if self._sends_game else None
                requests.append(BotRequest(match.setup.id, level, match.sight(seat), game))
        return requests

    def renewed(self, request: BotRequest) -> BotRequest | None:
        """Return None unless the seat is still playing a ticked match that has a newer frame."""
        match, seat = self._state.match, request.sight.seat
        if not (match and self._state.ticked and match.setup.id == request.match):
            return None
        if match.moment == request.sight.moment or seat not in match.game.seats:
            return None
        self._last_seen[seat] = match.moment
        return request._replace(sight=match.sight(seat))

    def accepts_answer(self, request: BotRequest) -> bool:
        """False if the answer is for a match that is no longer being played."""
        if request.match == self._match_id:
            self._thinking.discard(request.sight.seat)
        return request.match == self._match_id

    def _is_due(self, seat: Seat, moment: int, now: int) -> bool:
        if self._state.ticked:
            # A bot that has just dropped in is not in the last frame, so it waits for the next.
            seen, self._last_seen[seat] = self._last_seen.get(seat, moment), moment
            return seen != moment
        if self._ask_at.setdefault(seat, now + PAUSE_MS) > now:
            return False
        del self._ask_at[seat]
        return True


def _frozen(game: Game) -> bytes | BaseException:
    """A game that cannot be pickled can still be played, so this fault must not abort it."""
    try:
        return freeze(game)
    except GAME_FAULTS as fault:
        return fault
