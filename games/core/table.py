"""A room as a state machine: commands and the time go in; messages and records come out."""

from collections.abc import Callable
from typing import Any

from games.core.audience import Audience
from games.core.contract import Game, Options
from games.core.effects import (
    Ask,
    Broadcast,
    Command,
    Dismissal,
    Effects,
    Enter,
    Exit,
    Greeting,
    RoomClosed,
    SavedRoom,
    SocketId,
    Whisper,
)
from games.core.match import Frame, Match
from games.core.play import Entropy, Play
from games.core.protocol import (
    Act,
    CloseCode,
    Ready,
    RefusedError,
    Request,
    Resign,
    Room,
    Sit,
    Stand,
    TakenSeat,
    encode,
)
from games.core.scribe import Scribe

RECOUNT_EVERY_MS = 1000  # spectators are announced in batches, or n of them would cost n² messages
EMPTY_ROOM_MS = 30 * 60_000
FAULT = "A fault in the game's rules stopped the match."


class Table:
    """Times are milliseconds on any steady clock."""

    def __init__(
        self, rules: type[Game], options: Options, owner: str | None, entropy: Entropy
    ) -> None:
        self.closed = False
        self._owner = owner
        self._play = Play(rules, options, entropy)
        self._audience = Audience()
        self._scribe = Scribe(self._play)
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
        times = self._play.due()
        if self._recount_at is not None:
            times.append(self._recount_at)
        if self._empty_since is not None and not self.closed:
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
        self._greet(enter.socket)

    def _exit(self, socket: SocketId) -> None:
        self._note_presence(self._audience.remove(socket), present=False)

    def _note_presence(self, entered: Enter, *, present: bool) -> None:
        if occupant := self._play.seating.of(entered.player):
            self._guarded(self._play.set_present, occupant, None if present else self._now)
            self._changed = True
        elif self._recount_at is None:
            self._recount_at = self._now + RECOUNT_EVERY_MS

    def _answer(self, socket: SocketId, request: Request) -> None:
        player = self._audience.player_at(socket)
        occupant = self._play.seating.of(player)
        if player is None and isinstance(request, Sit):
            raise RefusedError("login_required", "Log in to play. You are watching.")
        if player and isinstance(request, Sit):
            self._play.sit(player)
        elif occupant is None:
            raise RefusedError("not_seated", "You are watching, not sitting at the table.")
        elif isinstance(request, Act):
            return self._play.act(occupant, request)
        elif isinstance(request, Ready):
            self._play.ready(occupant)
        elif isinstance(request, Resign):
            self._play.resign(occupant)
        elif isinstance(request, Stand):
            self._play.stand([occupant], "resigned")
        self._changed = True
        return None

    def _settle(self) -> None:
        """Follow each change through to the next, telling the room of them in order."""
        play = self._play
        while True:
            if not (play.match and play.match.result) and self._guarded(play.step, self._now):
                self._changed = True
                continue
            self._scribe.note_match(self._effects)
            if play.match and play.match.result:
                self._conclude(play.match)
                continue
            break
        self._tell_room()
        self._close_if_deserted()
        self._scribe.note_moves(self._now, self._effects)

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
            self._effects.deliveries.append(Broadcast(self._room()))
            self._scribe.note_seats(self._spectators(), self._effects)
        if self._play.match and self._play.under_way:
            for frame in self._play.match.new_frames:
                self._send_frame(frame)
            self._play.match.new_frames.clear()

    def _send_frame(self, frame: Frame) -> None:
        own = self._own_frames(frame) if frame.own else {}
        self._effects.deliveries.append(Broadcast(frame.public, list(own), self._play.ticked))
        self._effects.deliveries.extend(Whisper(socket, text) for socket, text in own.items())

    def _own_frames(self, frame: Frame) -> dict[SocketId, str]:
        return {
            socket: frame.own[occupant.seat]
            for occupant in self._play.seating
            if occupant.seat in frame.own and (socket := self._audience.socket_of(occupant.player))
        }

    def _greet(self, socket: SocketId) -> None:
        texts = [self._room()]
        if self._play.match and self._play.under_way:
            frame = self._play.match.frame()
            texts.append(self._own_frames(frame).get(socket, frame.public))
        elif self._play.last_result:
            texts.append(encode(self._play.last_result))
        self._effects.deliveries.append(Greeting(socket, texts))

    def _spectators(self) -> int:
        return len(self._audience) - sum(each.connected for each in self._play.seating)

    def _room(self) -> str:
        play = self._play
        match = play.match.setup.id if play.match and play.under_way else None
        seats = [
            TakenSeat(
                seat=each.seat,
                name=each.player.name,
                colour=each.colour,
                ready=each.ready,
                connected=each.connected,
                bot=bool(each.player.bot),
                playing=each.playing,
            )
            for each in play.seating
        ]
        room = Room(
            phase=play.phase,
            match=play.last_result.match if play.last_result else match,
            owner=self._owner,
            options=play.options,
            starts_in=None if play.starts_at is None else play.starts_at - self._now,
            seats=seats,
            spectators=self._spectators(),
            capacity=play.capacity,
            preview=play.match.view if play.match and not play.under_way else None,
        )
        return encode(room)

    def _close_if_deserted(self) -> None:
        if self._audience or self._play.seating:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = self._now
        elif self._now >= self._empty_since + EMPTY_ROOM_MS and not self.closed:
            self.closed = True
            self._effects.store_first(RoomClosed())
