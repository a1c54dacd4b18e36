"""Puts a room's state into messages, and addresses each to those who may see it."""

from games.core.audience import Audience
from games.core.effects import Broadcast, Delivery, Dismissal, Greeting, SocketId, Whisper
from games.core.match import Frame
from games.core.play import Play
from games.core.protocol import CloseCode, Error, Room, TakenSeat, encode


class Herald:
    def __init__(self, play: Play, audience: Audience, owner: str | None) -> None:
        self._play = play
        self._audience = audience
        self._owner = owner

    def spectators(self) -> int:
        return len(self._audience) - sum(each.connected for each in self._play.seating.people())

    def room(self, now: int) -> str:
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
            starts_in=None if play.starts_at is None else play.starts_at - now,
            seats=seats,
            spectators=self.spectators(),
            capacity=play.capacity,
            preview=play.match.view if play.match and not play.under_way else None,
        )
        return encode(room)

    def frame(self, frame: Frame) -> list[Delivery]:
        own = self._own_frames(frame) if frame.own else {}
        public = Broadcast(frame.public, list(own), passing=self._play.ticked)
        return [public, *(Whisper(socket, text) for socket, text in own.items())]

    def greeting(self, socket: SocketId, now: int) -> Greeting:
        texts = [self.room(now)]
        if self._play.match and self._play.under_way:
            frame = self._play.match.frame()
            texts.append(self._own_frames(frame).get(socket, frame.public))
        elif self._play.last_result:
            texts.append(encode(self._play.last_result))
        return Greeting(socket, texts)

    def farewell(self, why: str) -> list[Delivery]:
        dismissals = (Dismissal(socket, CloseCode.NO_SUCH_ROOM) for socket in self._audience)
        return [Broadcast(encode(Error("room_closed", why))), *dismissals]

    def _own_frames(self, frame: Frame) -> dict[SocketId, str]:
        return {
            socket: frame.own[occupant.seat]
            for occupant in self._play.seating.people()
            if occupant.seat in frame.own and (socket := self._audience.socket_of(occupant.player))
        }
