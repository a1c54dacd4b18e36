"""Asks a table's bots for their moves. The thinking is done elsewhere."""

from contextlib import suppress

from games.core.contract import Action, Seat
from games.core.protocol import Act, RefusedError
from games.core.room.effects import BotRequest
from games.core.room.state import RoomState

PAUSE_MS = 500  # before a bot's turn, so that people can follow the move that came before


class BotDriver:
    def __init__(self, play: RoomState) -> None:
        self._play = play
        self._match_id: str | None = None
        self._thinking: set[Seat] = set()
        self._asked: dict[Seat, int] = {}  # the frame that each was last shown
        self._ask_at: dict[Seat, int] = {}

    def due(self) -> list[int]:
        return list(self._ask_at.values())

    def questions(self, now: int) -> list[BotRequest]:
        match = self._play.match if self._play.phase == "playing" else None
        if (match_id := match.setup.id if match else None) != self._match_id:
            self._match_id, self._thinking, self._asked, self._ask_at = match_id, set(), {}, {}
        questions = []
        for occupant in self._play.seating.bots():
            seat, level = occupant.seat, occupant.player.bot
            assert level
            if not (match and occupant.playing and match.awaits(seat)) or seat in self._thinking:
                self._ask_at.pop(seat, None)
            elif self._is_time(seat, match.moment, now):
                self._thinking.add(seat)
                self._asked[seat] = match.moment
                questions.append(BotRequest(match.setup.id, level, match.sight(seat)))
        return questions

    def answer(self, question: BotRequest, action: Action | None) -> None:
        """A bot's move goes the way of a person's, and like one it may come too late."""
        if question.match != self._match_id:
            return
        seat, moment = question.sight.seat, question.sight.moment
        self._thinking.discard(seat)
        if action is not None and (occupant := self._play.seating.at(seat)):
            with suppress(RefusedError):
                self._play.act(occupant, Act(action, turn=moment, seq=moment + 1))

    def _is_time(self, seat: Seat, moment: int, now: int) -> bool:
        if self._play.ticked:  # a bot that has just dropped in is not in the last frame
            return self._asked.setdefault(seat, moment) != moment
        if self._ask_at.setdefault(seat, now + PAUSE_MS) > now:
            return False
        del self._ask_at[seat]
        return True
