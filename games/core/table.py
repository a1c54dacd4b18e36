"""A room as a state machine: commands and the time go in; messages and records come out."""

from collections.abc import Callable
from typing import Any

from games.core.audience import Audience
from games.core.contract import Action, Game, Options
from games.core.effects import (
    Ask,
    Broadcast,
    Command,
    Dismissal,
    Effects,
    Enter,
    Exit,
    Question,
    RoomClosed,
    SavedRoom,
    SocketId,
    Whisper,
)
from games.core.herald import Herald
from games.core.journal import Player
from games.core.match import Match
from games.core.play import Entropy, Play
from games.core.prompter import Prompter
from games.core.protocol import (
    Act,
    AddBot,
    CloseCode,
    Ready,
    RefusedError,
    RemoveBot,
    Request,
    Resign,
    Sit,
    Stand,
    encode,
)
from games.core.scribe import Scribe
from games.core.seating import Occupant

RECOUNT_EVERY_MS = 1000  # spectators are announced in batches, or n of them would cost n² messages
EMPTY_ROOM_MS = 30 * 60_000
FAULT = "A fault in the game's rules stopped the match."


class Table:
    """Times are milliseconds on any steady clock."""

    def __init__(
        self, rules: type[Game], options: Options, owner: Player | None, entropy: Entropy
    ) -> None:
        self._closed = False
        self._owner = owner
        self._play = Play(rules, options, entropy)
        self._audience = Audience()
        self._scribe = Scribe(self._play)
        self._herald = Herald(self._play, self._audience, owner.name if owner else None)
        self._prompter = Prompter(self._play)
        self._effects = Effects()
        self._now = 0
        self._changed = False  # whether `room` has to be sent again
        self._recount_at: int | None = None
        self._empty_since: int | None = None

    def restore(self, saved: SavedRoom) -> None:
        """Take over what another table stored. This may be slow, so it is apart from `open`."""
        self._scribe.restore(saved, self._effects)
        self._guarded(self._play.restore, saved)

    def open(self, now: int) -> None:
        self._now, self._changed = now, True
        self._guarded(self._play.resume, now)
        self._settle()

    def handle(self, command: Command, now: int) -> None:
        self.advance(now)  # a move that comes after the flag has fallen is too late
        if self._closed:
            return
        match command:
            case Enter():
                self._enter(command)
            case Exit(socket=socket) if socket in self._audience:
                self._exit(socket)
            case Ask(socket=socket, request=request) if socket in self._audience:
                try:
                    self._guarded(self._answer, socket, request)
                except RefusedError as refusal:
                    self._effects.deliveries.append(Whisper(socket, encode(refusal.reply)))
        self._settle()

    def bot_answers(self, question: Question, action: Action | None, now: int) -> None:
        self.advance(now)
        self._guarded(self._prompter.answer, question, action)
        self._settle()

    def advance(self, now: int) -> None:
        self._now = now
        self._guarded(self._play.advance, now)
        self._settle()

    def suspend(self, now: int) -> None:
        """Write down all there is, for the table that will take over."""
        self.advance(now)
        self._scribe.write_journal(self._effects)

    def due(self) -> int | None:
        """When `advance` next has work to do."""
        if self._closed:
            return None
        times = self._play.due() + self._prompter.due()
        if self._recount_at is not None:
            times.append(self._recount_at)
        if self._empty_since is not None:
            times.append(self._empty_since + EMPTY_ROOM_MS)
        return min(times, default=None)

    def drain(self) -> Effects:
        effects, self._effects = self._effects, Effects()
        return effects

    def _guarded(self, action: Callable[..., object], *arguments: object) -> object:
        """Run something that calls the rules, whose faults end their own match and no more."""
        try:
            return action(*arguments)
        except RefusedError:
            raise
        except Exception as fault:
            self._effects.faults.append(fault)
            self._play.abort(FAULT)
            return True

    def _enter(self, enter: Enter) -> None:
        if enter.socket not in self._audience:
            if older := self._audience.add(enter):
                self._effects.deliveries.append(Dismissal(older, CloseCode.REPLACED))
            if older == enter.socket:
                return
            if enter.player and (occupant := self._play.seating.of(enter.player)):
                occupant.player = enter.player  # they may have been renamed
            self._note_presence(enter, present=True)
            self._settle()
        self._effects.deliveries.append(self._herald.greeting(enter.socket, self._now))

    def _exit(self, socket: SocketId) -> None:
        self._note_presence(self._audience.remove(socket), present=False)

    def _note_presence(self, entered: Enter, *, present: bool) -> None:
        if occupant := self._play.seating.of(entered.player):
            self._guarded(self._play.set_present, occupant, None if present else self._now)
            self._changed = True
        elif self._recount_at is None:
            self._recount_at = self._now + RECOUNT_EVERY_MS

    def _answer(self, socket: SocketId, request: Request) -> None:
        play, player = self._play, self._audience.player_at(socket)
        match request:
            case Act():
                play.act(self._seated(player), request)
                return
            case Sit():
                play.sit(self._known(player))
            case Ready():
                play.ready(self._seated(player))
            case Resign():
                play.resign(self._seated(player))
            case Stand():
                play.stand([self._seated(player)], "resigned")
            case AddBot(level=level):
                self._check_owner(player)
                play.add_bot(level)
            case RemoveBot(seat=seat):
                self._check_owner(player)
                play.remove_bot(seat)
        self._changed = True

    def _known(self, player: Player | None) -> Player:
        if player is None:
            raise RefusedError("login_required", "Log in first. Until then you can only watch.")
        return player

    def _seated(self, player: Player | None) -> Occupant:
        if occupant := self._play.seating.of(player):
            return occupant
        raise RefusedError("not_seated", "You are watching, not sitting at the table.")

    def _check_owner(self, player: Player | None) -> None:
        if self._known(player).user != (self._owner.user if self._owner else None):
            raise RefusedError("not_owner", "Only the room's owner can do that.")

    def _settle(self) -> None:
        """Follow each change through to the next, telling the room of them in order."""
        if self._closed:
            return
        play = self._play
        while True:
            if not (play.match and play.match.result) and self._guarded(self._step):
                self._changed = True
                continue
            self._scribe.note_match(self._effects)
            if not (play.match and play.match.result):
                break
            self._conclude(play.match)
        self._tell_room()
        self._scribe.note_moves(self._now, self._effects)
        self._close_if_deserted()

    def _step(self) -> bool:
        if self._play.step(self._now):
            return True
        self._effects.questions += self._prompter.questions(self._now)
        return False

    def _conclude(self, match: Match[Any]) -> None:
        assert match.result
        if match.new_frames:
            self._tell_room()
        self._scribe.note_result(match, self._effects)
        self._effects.deliveries.append(Broadcast(encode(match.result)))
        self._guarded(self._play.finish, self._now)
        self._changed = True

    def _tell_room(self) -> None:
        if self._changed or (self._recount_at is not None and self._recount_at <= self._now):
            self._changed, self._recount_at = False, None
            self._effects.deliveries.append(Broadcast(self._herald.room(self._now)))
            self._scribe.note_seats(self._herald.spectators(), self._effects)
        if self._play.match and self._play.under_way:
            for frame in self._play.match.new_frames:
                self._effects.deliveries += self._herald.frame(frame)
            self._play.match.new_frames.clear()

    def _close_if_deserted(self) -> None:
        seating = self._play.seating
        if self._audience or seating:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = self._now
        elif self._now >= self._empty_since + EMPTY_ROOM_MS:
            self._close("The room stood empty, and has closed.")
        if seating and not seating.people():
            self._close("Only bots were left, so the room has closed.")

    def _close(self, why: str) -> None:
        self._closed = True
        if self._play.match and self._play.under_way:
            self._play.abort(why)
            self._conclude(self._play.match)
        self._effects.deliveries += self._herald.farewell(why)
        self._effects.store_first(RoomClosed())
