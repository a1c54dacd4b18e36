"""Puts a room's state into messages, and addresses each to those who may see it."""

from collections.abc import Set
from typing import Any, NamedTuple

from msgspec import Struct

from games.core.match.base import Frame, Match
from games.core.match.journal import Player
from games.core.protocol import CloseCode, Error, MatchResult, Room, Said, TakenSeat, encode
from games.core.room.connections import Connections
from games.core.room.effects import Broadcast, Close, Effects, Send, Snapshot, SocketId
from games.core.room.state import RoomState

RECOUNT_EVERY_MS = 1000  # spectators are announced in batches, or n of them would cost n² messages
LATE_FRAMES = 4  # shown after a stall: sending them all would make a swamped server later still
REPEAT_RESULT_MS = 10_000  # longer than a relay takes to notice that it has missed one


class Round(NamedTuple):
    """A drop-in round that has ended. The next one leaves its result no place in the room."""

    result: str
    witnesses: Set[SocketId]
    ended_at: int


class Publisher:
    def __init__(self, play: RoomState, audience: Connections, effects: Effects) -> None:
        self.recount_at: int | None = None
        self._play = play
        self._audience = audience
        self._effects = effects
        self._changed = False
        self._told: Room | None = None
        self._to_greet: list[SocketId] = []
        self._last_round = Round("", frozenset(), 0)

    def room_changed(self) -> None:
        self._changed = True

    def confirm(self, socket: SocketId, now: int) -> None:
        """After a request. If it changed nothing, only its sender needs to see the room."""
        if (room := self._room(now)) == self._told:
            self.whisper(socket, room)
        else:
            self.room_changed()

    def spectators_changed(self, now: int) -> None:
        if self.recount_at is None:
            self.recount_at = now + RECOUNT_EVERY_MS

    def greet(self, socket: SocketId) -> None:
        self._to_greet.append(socket)

    def tell(self, now: int) -> bool:
        """Send `room` if it has changed, then new frames, then greetings. True if it had."""
        deliveries, match = self._effects.deliveries, self._play.match
        changed = self._changed or (self.recount_at is not None and self.recount_at <= now)
        if changed:
            self._changed, self.recount_at = False, None
            self._told = self._room(now)
            self.broadcast(self._told)
        if match and self._play.under_way:
            self.show_frames(match)
        while self._to_greet:
            deliveries.append(self._greeting(self._to_greet.pop(), now))
        return changed

    def show_frames(self, match: Match[Any]) -> None:
        deliveries, passing = self._effects.deliveries, self._play.ticked
        for frame in match.new_frames[-LATE_FRAMES:] if passing else match.new_frames:
            if frame.own:
                own = self._own_frames(frame)
                deliveries.append(Broadcast(frame.public, list(own), passing))
                deliveries += [Send(socket, text) for socket, text in own.items()]
            else:
                deliveries.append(Broadcast(frame.public, (), passing))
        match.new_frames.clear()

    def announce(self, result: MatchResult, now: int) -> None:
        self._effects.deliveries.append(Broadcast(text := encode(result)))
        if self._play.drop_in:
            self._last_round = Round(text, frozenset(self._audience), now)

    def broadcast(self, message: Struct) -> None:
        self._effects.deliveries.append(Broadcast(encode(message)))

    def whisper(self, socket: SocketId, message: Struct) -> None:
        self._effects.deliveries.append(Send(socket, encode(message)))

    def dismiss(self, socket: SocketId, code: CloseCode) -> None:
        self._effects.deliveries.append(Close(socket, code))

    def chat(self, speaker: Player, text: str) -> None:
        """Spectators' words do not reach the players of a match, whom they could help."""
        playing = [occupant.player.user for occupant in self._play.seating.playing()]
        if not playing or speaker.user in playing:
            self.broadcast(Said(speaker.name, text, aside=False))
            return
        aside = encode(Said(speaker.name, text, aside=True))
        for listener in self._audience.players():  # a stranger may be a player's other window
            if listener.user not in playing and (socket := self._audience.socket_of(listener.user)):
                self._effects.deliveries.append(Send(socket, aside))

    def farewell(self, why: Error) -> None:
        self.broadcast(why)
        for socket in self._audience:
            self.dismiss(socket, CloseCode.NO_SUCH_ROOM)

    def spectators(self) -> int:
        return len(self._audience) - sum(each.connected for each in self._play.seating.people())

    def _room(self, now: int) -> Room:
        play, owner = self._play, self._audience.owner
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
        return Room(
            phase=play.phase,
            match=play.last_result.match if play.last_result else match,
            owner=owner.name if owner else None,
            options=play.options,
            starts_in=None if play.starts_at is None else play.starts_at - now,
            seats=seats,
            spectators=self.spectators(),
            capacity=play.capacity,
            reserved=play.gathering is not None,
            preview=play.match.view if play.match and not play.under_way else None,
        )

    def _greeting(self, socket: SocketId, now: int) -> Snapshot:
        texts = [encode(self._room(now))]
        if self._play.match and self._play.under_way:
            frame = self._play.match.frame()
            texts.append(self._own_frames(frame).get(socket, frame.public))
            last = self._last_round
            if socket in last.witnesses and now - last.ended_at < REPEAT_RESULT_MS:
                texts.insert(0, last.result)
        elif self._play.last_result:
            texts.append(encode(self._play.last_result))
        return Snapshot(socket, texts)

    def _own_frames(self, frame: Frame) -> dict[SocketId, str]:
        return {
            socket: frame.own[each.seat]
            for each in self._play.seating
            if each.seat in frame.own and (socket := self._audience.socket_of(each.player.user))
        }
