"""Puts a room's state into messages, and addresses each to those who may see it."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from games.core.match.base import Frame
from games.core.match.journal import Player
from games.core.protocol import (
    CloseCode,
    Error,
    LastRound,
    MatchResult,
    Room,
    Said,
    TakenSeat,
    encode,
)
from games.core.room import negotiation
from games.core.room.access import Access
from games.core.room.connections import Connections
from games.core.room.effects import Broadcast, Close, Effects, Send, Snapshot, SocketId
from games.core.room.state import RoomState

RECOUNT_EVERY_MS = 1000  # If each arrival were announced, n spectators would cost n² messages.
LATE_FRAMES = 4  # After a stall, sending every frame would make an overloaded server later still.
MAX_WATCHERS_NAMED = 50
REPEAT_RESULT_MS = 10_000  # A relay takes less time than this to notice that it missed a result.


class EndedRound(NamedTuple):
    """The last drop-in round. The room's state forgets its result as the next round starts."""

    result: MatchResult
    colours: Sequence[str]
    sockets: Set[SocketId]
    ended_at: int


class Publisher:
    """Takes the match's new frames, and remembers what the room's sockets have been sent."""

    def __init__(
        self, state: RoomState, connections: Connections, access: Access, effects: Effects
    ) -> None:
        self.recount_at: int | None = None
        self._state = state
        self._connections = connections
        self._access = access
        self._effects = effects
        self._changed = True
        self._published: Room | None = None
        self._needing_snapshots: list[SocketId] = []
        self._last_round: EndedRound | None = None

    def room_changed(self) -> None:
        self._changed = True

    def spectators_changed(self, now: int) -> None:
        if self.recount_at is None:
            self.recount_at = now + RECOUNT_EVERY_MS

    def queue_snapshot(self, socket: SocketId) -> None:
        self._needing_snapshots.append(socket)

    def confirm_request(self, socket: SocketId, now: int) -> None:
        """If the request changed nothing, only its sender needs to see the room again."""
        if (room := self._room(now)) == self._published:
            self.send(socket, room)
        else:
            self._changed = True

    def publish(self, now: int) -> bool:
        """Send `room`, new frames and snapshots, as needed. Return True if the room had changed."""
        if self._published and not self._state.ticked:  # A move can change them too.
            self._changed |= negotiation.statuses(self._state) != self._published.proposals
        changed = self._changed or (self.recount_at is not None and self.recount_at <= now)
        if changed:
            self._changed, self.recount_at = False, None
            self._published = self._room(now)
            self.broadcast(self._published)
        deliveries, match, ticked = self._effects.deliveries, self._state.match, self._state.ticked
        if match:
            frames = match.take_frames()
            for frame in frames[-LATE_FRAMES:] if ticked else frames:
                own = self._own_frames(frame) if frame.own else None
                deliveries.append(Broadcast(frame.public, list(own) if own else (), ticked))
                if own:
                    deliveries += [Send(socket, text) for socket, text in own.items()]
        while self._needing_snapshots:
            deliveries.append(self._snapshot(self._needing_snapshots.pop(), now))
        return changed

    def publish_result(self, result: MatchResult, now: int) -> None:
        self._effects.deliveries.append(Broadcast(encode(result)))
        if self._state.drop_in and (match := self._state.match):
            self._last_round = EndedRound(result, match.colours, frozenset(self._connections), now)

    def publish_chat(self, speaker: Player, text: str) -> None:
        """A spectator's words do not reach the players of a match, whom they could help."""
        playing = [occupant.player.user for occupant in self._state.seating.playing()]
        if not playing or speaker.user in playing:
            self.broadcast(Said(speaker.name, text, aside=False))
            return
        aside = encode(Said(speaker.name, text, aside=True))
        # Strangers are left out too, as a stranger may be a player's other window.
        for user in [each.user for each in self._connections.people()]:
            if user not in playing and (socket := self._connections.socket_of(user)):
                self._effects.deliveries.append(Send(socket, aside))

    def broadcast(self, message: Struct) -> None:
        self._effects.deliveries.append(Broadcast(encode(message)))

    def send(self, socket: SocketId, message: Struct) -> None:
        self._effects.deliveries.append(Send(socket, encode(message)))

    def close(self, socket: SocketId, code: CloseCode) -> None:
        self._effects.deliveries.append(Close(socket, code))

    def turn_away(
        self, socket: SocketId, why: Error, code: CloseCode = CloseCode.FORBIDDEN
    ) -> None:
        """The reason goes as a snapshot, which also reaches a socket that has only just entered."""
        self._effects.deliveries.append(Snapshot(socket, [encode(why)]))
        self.close(socket, code)

    def spectators(self) -> int:
        return len(self._connections) - sum(each.connected for each in self._state.seating.people())

    def watchers(self) -> list[Player]:
        seated = {each.player.user for each in self._state.seating}
        return [each for each in self._connections.people() if each.user not in seated]

    def _room(self, now: int) -> Room:
        state, owner = self._state, self._access.owner(self._state.seating)
        last, why_unrated = state.shown_result(), state.why_unrated()
        arrival_due, maker = state.arrival_due(), self._access.maker
        seats = [
            TakenSeat(
                seat=each.seat,
                name=each.player.name,
                colour=each.colour,
                ready=each.ready,
                connected=each.connected,
                bot=bool(each.player.bot),
                playing=each.playing,
                team=state.rules.team_of_seat(each.seat),
            )
            for each in state.seating
        ]
        return Room(
            phase=state.phase,
            match=state.match.setup.id if state.match else last.match if last else None,
            owner=owner.name if owner else None,
            options=state.options,
            starts_in=None if state.starts_at is None else state.starts_at - now,
            seats=seats,
            spectators=self.spectators(),
            capacity=state.capacity,
            reserved=state.reservation is not None,
            wait_left=None if arrival_due is None else max(0, arrival_due - now),
            challenger=maker.name if maker and state.challenge_is_open else None,
            preview=state.upcoming.view if state.upcoming else None,
            rated=why_unrated is None,
            why_unrated=why_unrated,
            clocks_stopped=state.clocks_stopped,
            pause=state.controls.pause,
            chat=state.controls.chat,
            held=state.held,
            locked=self._access.locked,
            watchers=[each.name for each in self.watchers()[:MAX_WATCHERS_NAMED]],
            proposals=negotiation.statuses(state),
        )

    def _snapshot(self, socket: SocketId, now: int) -> Snapshot:
        room, match, last = self._room(now), self._state.match, self._last_round
        if match and last and last.result.standings:
            without_view = replace(last.result, view=None)
            room.last_round = LastRound(without_view, last.colours, now - last.ended_at)
        texts = [encode(room)]
        if match:
            frame = match.frame()
            texts.append(self._own_frames(frame).get(socket, frame.public))
            if last and socket in last.sockets and now - last.ended_at < REPEAT_RESULT_MS:
                texts.insert(0, encode(last.result))
        elif result := self._state.shown_result():
            texts.append(encode(result))
        return Snapshot(socket, texts)

    def _own_frames(self, frame: Frame) -> dict[SocketId, str]:
        return {
            socket: frame.own[each.seat]
            for each in self._state.seating
            if each.seat in frame.own and (socket := self._connections.socket_of(each.player.user))
        }
