"""A bot's seat in one room. It reads the room's messages, and says what to decide and to send."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from config.tools.bots.link import Message
from games import Action, Offer, Sight
from games.core import actions
from games.core.contract import Legal, Options


class Decision(NamedTuple):
    sight: Sight
    match: str
    is_turn: bool
    knows_legal: bool  # If false, only the site can say whether an action is legal.
    # If true, a rival's move has crossed the seat's own, whose frame should be about to come.
    doubtful: bool


class Seat:
    """`known_legal` gives a seat's actions for a game whose frames leave them out."""

    def __init__(self, send: Callable[..., None], known_legal: Callable[[Options], Legal]) -> None:
        self.name: str | None = None
        self.played: set[str] = set()  # The seat has been in these matches.
        self.fault = ""  # Once this is set, the seat resigns.
        self.number: int | None = None  # It is None unless the seat is in a match.
        self._send = send
        self._known_legal = known_legal
        self._match = ""
        self._room: Message = {}
        self._frame: Message | None = None
        self._seq = 0
        self._answered = -1  # The frames up to this turn or tick need no answer.
        self._sent: tuple[int, Action] | None = None  # No frame has yet confirmed this move.
        self._crossed = False
        self._asked_for = ""  # This is `sit` or `ready`, until the room shows that it is done.

    @property
    def is_playing(self) -> bool:
        return self.number is not None and self._room.get("phase") == "playing"

    def receive(self, message: Message) -> None:
        match message["type"]:
            case "welcome":
                self.name = message["name"]
                self._room, self._frame, self._seq, self._asked_for = {}, None, 0, ""
            case "outage":
                self._room = {}
            case "room":
                self._enter(message)
            case "frame":
                self._see(message)
            case "error" if self._sent and self._frame:
                self._refused(message, *self._sent)

    def decision(self) -> Decision | None:
        """Return what the bot has to decide now, if anything."""
        frame, seat = self._frame, self.number
        if not frame or seat is None or self.fault or not self.is_playing:
            return None
        is_turn = "turn" in frame
        if _moment(frame) <= self._answered or (is_turn and seat not in frame["waiting_on"]):
            return None
        legal: Legal
        if "legal" in frame:
            offers = msgspec.convert(frame.get("offers", []), list[Offer])
            legal = [*frame["legal"], *(offer for offer in offers if not offer.optional)]
        else:
            legal = self._known_legal(self._room["options"])
        seen = (self._room["options"], _moment(frame), frame["view"], frame.get("secret"))
        sight = Sight(seat, *seen, actions.plain(legal), actions.offers(legal))
        return Decision(sight, self._match, is_turn, "legal" in frame, self._crossed)

    def answer(self, decision: Decision, action: Action | None) -> None:
        """Send the bot's choice. It also answers the frames that came while the bot thought."""
        moment = decision.sight.moment
        if self._match != decision.match:
            return
        if decision.is_turn and action is not None:
            self._answered = self._frame["turn"] if self._frame else moment
            self._sent, self._crossed = (moment, action), False
            if self.is_playing:  # If not, it is sent when play goes on.
                self._send("act", action=action, turn=moment, match=decision.match)
        elif self.is_playing and self._frame:
            self._answered = min(moment, self._frame["tick"])
            if action is not None:
                self._seq += 1
                self._send("act", action=action, seq=self._seq)

    def resign(self, fault: str) -> None:
        self.fault = fault
        if self.number is not None:
            self._send("resign")

    def _enter(self, room: Message) -> None:
        own = next((s for s in room["seats"] if s["name"] == self.name and not s["bot"]), None)
        resumes = room["phase"] == "playing" and self._room.get("phase") != "playing"
        self._room, self.number = room, own["seat"] if own and own["playing"] else None
        if self.number is not None and room["match"] and room["match"] not in self.played:
            self._match = room["match"]
            self.played.add(self._match)
            self._frame, self._sent, self._answered, self._crossed = None, None, -1, False
        if self.fault:
            return self.resign(self.fault)
        if resumes and self._sent:  # The move may have been lost. If not, the server ignores it.
            self._send("act", action=self._sent[1], turn=self._sent[0], match=room["match"])
        elif resumes:
            self._answered = -1  # After a crash, a real-time match may go back a little.
        needs_ready = not room["reserved"] or room.get("challenger")
        for kind, proposal in room.get("proposals", {}).items():  # Nobody is kept waiting.
            if proposal["state"] == "open" and self.number not in (None, proposal["seat"]):
                self._send("decline", kind=kind, match=room["match"])
        can_start = room["phase"] in ("waiting", "finished") and needs_ready
        wanted = "sit" if not own else "ready" if can_start and not own["ready"] else ""
        if wanted and wanted != self._asked_for:
            self._send(wanted)
        self._asked_for = wanted
        return None

    def _see(self, frame: Message) -> None:
        before, self._frame = self._frame, frame
        if "tick" in frame:
            if not before:  # A seat that has just dropped in may not be in this frame yet.
                self._answered = frame["tick"]
        elif self._sent and frame["turn"] > self._answered:
            was, now = set(before["waiting_on"] if before else ()), set(frame["waiting_on"])
            self._crossed = self.number in now and now < was
            self._sent = self._sent if self._crossed else None

    def _refused(self, error: Message, turn: int, action: Action) -> None:
        assert self._frame
        is_old = turn < self._frame["turn"]
        if error["code"] in ("illegal_action", "bad_message", "muted") and not is_old:
            self.resign(f"chose {action[:80]!r}, which the site refused: {error['message']}")
        elif error["code"] in ("illegal_action", "stale_turn"):
            self._answered, self._sent, self._crossed = turn, None, False
        elif error["code"] == "rate_limited":
            self._answered, self._sent, self._crossed = -1, None, False


def _moment(frame: Message) -> int:
    return int(frame["turn"] if "turn" in frame else frame["tick"])
