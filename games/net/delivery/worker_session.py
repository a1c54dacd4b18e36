"""The worker's end of the delivery protocol, for one room. `__init__.py` states the rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count

from games.core.room.commands import Enter, Exit
from games.core.room.effects import Broadcast, Delivery, SocketId
from games.core.room.records import CommandOffset
from games.net.delivery.envelopes import Ack, Batch, DirectMessage, GroupMessage, RelayedCommand

SILENCE_MS = 10_000
MAX_ENDED_OFFSETS = 64  # Only the newest are stored, as most are of relays that will never return.

Addressed = tuple[str | None, GroupMessage | DirectMessage]  # The relay is None for the group.


@dataclass(eq=False, slots=True)
class WorkerSession:
    relay: str
    id: int
    earlier: CommandOffset | None
    heard_at: int = 0
    taken: int = 0
    confirmed: int = 0
    direct_messages: int = 0
    sockets: set[SocketId] = field(default_factory=set)


class WorkerSessions:
    """The room's sessions: one for each relay that has sockets in the room."""

    def __init__(self, room: str, epoch: int, offsets: dict[str, CommandOffset]) -> None:
        self._room = room
        self._epoch = epoch
        self._ended = offsets  # An ended session's offset is kept until its relay returns.
        self._sessions: dict[str, WorkerSession] = {}
        self._session_of: dict[SocketId, WorkerSession] = {}
        # While a room has one relay, its frames skip the group and travel with other rooms'. Other
        # broadcasts never do, as they tell relays that are not known yet of a new epoch.
        self._only_relay: str | None = None
        self._ids = count(1)
        self._group_messages = 0

    def hear(self, relay: str, now: int) -> WorkerSession:
        if (session := self._sessions.get(relay)) is None:
            session = WorkerSession(relay, next(self._ids), self._ended.pop(relay, None))
            self._sessions[relay] = session
            self._count_relays()
        session.heard_at = now
        return session

    def take(self, session: WorkerSession, batch: Batch) -> Sequence[RelayedCommand]:
        """Return the batch's commands that come next in order. The relay will repeat any others."""
        if batch.epoch != self._epoch or batch.session != session.id or batch.first > session.taken:
            return []
        commands = batch.commands[session.taken - batch.first :]
        session.taken += len(commands)
        for command in commands:
            if type(command) is Enter:
                session.sockets.add(command.socket)
                self._session_of[command.socket] = session
            elif type(command) is Exit:
                session.sockets.discard(command.socket)
                self._session_of.pop(command.socket, None)
        return commands

    def silent(self, now: int) -> list[WorkerSession]:
        return [each for each in self._sessions.values() if now - each.heard_at > SILENCE_MS]

    def end_silent(self, now: int) -> list[Exit]:
        """A web process that dies says nothing, so its sockets have to expire."""
        exits = []
        for session in self.silent(now):
            del self._sessions[session.relay]
            self._ended[session.relay] = self._offset(session)
            for socket in sorted(session.sockets):
                del self._session_of[socket]
                exits.append(Exit(socket))
        self._count_relays()
        return exits

    def offsets(self) -> dict[str, CommandOffset]:
        ended = dict(list(self._ended.items())[-MAX_ENDED_OFFSETS:])
        return ended | {relay: self._offset(session) for relay, session in self._sessions.items()}

    def ack(self, session: WorkerSession) -> Ack:
        counts = session.confirmed, self._group_messages, session.direct_messages
        earlier = None if session.taken else session.earlier
        return Ack(self._room, self._epoch, session.id, *counts, earlier)

    def address(self, deliveries: Iterable[Delivery]) -> list[Addressed]:
        """Put deliveries into numbered envelopes. Those for closed sockets are dropped."""
        messages: list[Addressed] = []
        room, epoch = self._room, self._epoch
        for delivery in deliveries:
            if isinstance(delivery, Broadcast):
                self._group_messages += not delivery.replaceable
                message = GroupMessage(room, epoch, self._group_messages, delivery)
                messages.append((self._only_relay if delivery.replaceable else None, message))
            elif session := self._session_of.get(delivery.socket):
                relay, last = messages[-1] if messages else (None, None)
                if relay != session.relay or not isinstance(last, DirectMessage):
                    session.direct_messages += 1
                    last = DirectMessage(room, epoch, session.direct_messages, [])
                    messages.append((session.relay, last))
                last.deliveries.append(delivery)
        return messages

    def _count_relays(self) -> None:
        self._only_relay = next(iter(self._sessions)) if len(self._sessions) == 1 else None

    def _offset(self, session: WorkerSession) -> CommandOffset:
        if session.earlier and not session.taken:  # The relay may not have learnt of it yet.
            return session.earlier
        return CommandOffset(self._epoch, session.id, session.taken)
