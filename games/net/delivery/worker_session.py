"""A host's ends of its lines to relays, without I/O: takes each command once, and numbers posts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count

from games.core.room.effects import (
    Ask,
    Broadcast,
    Command,
    CommandOffset,
    Delivery,
    Enter,
    Exit,
    SocketId,
)
from games.net.delivery.envelopes import SILENCE_MS, Ack, Batch, DirectMessage, GroupMessage

ENDED_MARKS = 64  # the newest are stored; most are of web processes that will never be back


@dataclass(eq=False, slots=True)
class WorkerSession:
    relay: str
    id: int
    earlier: CommandOffset | None
    heard_at: int = 0
    taken: int = 0
    confirmed: int = 0
    letters: int = 0
    sockets: set[SocketId] = field(default_factory=set)


class WorkerSessions:
    def __init__(self, room: str, epoch: int, marks: dict[str, CommandOffset]) -> None:
        self._room = room
        self._epoch = epoch
        self._ended = marks  # lines of the last table or cut since, until their relays are back
        self._lines: dict[str, WorkerSession] = {}
        self._line_of: dict[SocketId, WorkerSession] = {}
        self._ids = count(1)
        self._bulletins = 0

    def hear(self, relay: str, now: int) -> WorkerSession:
        if (line := self._lines.get(relay)) is None:
            line = self._lines[relay] = WorkerSession(
                relay, next(self._ids), self._ended.pop(relay, None)
            )
        line.heard_at = now
        return line

    def take(self, line: WorkerSession, batch: Batch) -> Sequence[Command]:
        """The batch's commands that come next in order. The relay will repeat any others."""
        if batch.epoch != self._epoch or batch.line != line.id or batch.first > line.taken:
            return []
        commands = batch.commands[line.taken - batch.first :]
        line.taken += len(commands)
        for command in commands:
            if isinstance(command, Ask):
                continue
            if isinstance(command, Enter):
                line.sockets.add(command.socket)
                self._line_of[command.socket] = line
            else:
                line.sockets.discard(command.socket)
                self._line_of.pop(command.socket, None)
        return commands

    def silent(self, now: int) -> list[WorkerSession]:
        return [line for line in self._lines.values() if now - line.heard_at > SILENCE_MS]

    def cut_silent(self, now: int) -> list[Exit]:
        """A web process that dies says nothing, so its sockets have to expire."""
        exits = []
        for line in self.silent(now):
            del self._lines[line.relay]
            self._ended[line.relay] = self._mark(line)
            for socket in sorted(line.sockets):
                del self._line_of[socket]
                exits.append(Exit(socket))
        return exits

    def marks(self) -> dict[str, CommandOffset]:
        ended = list(self._ended.items())[-ENDED_MARKS:]
        return dict(ended) | {relay: self._mark(line) for relay, line in self._lines.items()}

    def receipt(self, line: WorkerSession) -> Ack:
        earlier = None if line.taken else line.earlier
        return Ack(
            self._room, self._epoch, line.id, line.confirmed, self._bulletins, line.letters, earlier
        )

    def address(
        self, deliveries: Iterable[Delivery]
    ) -> list[tuple[str | None, GroupMessage | DirectMessage]]:
        """Each post with its relay, or with None if it is for the room's group."""
        posts: list[tuple[str | None, GroupMessage | DirectMessage]] = []
        for delivery in deliveries:
            if isinstance(delivery, Broadcast):
                self._bulletins += not delivery.passing
                posts.append(
                    (None, GroupMessage(self._room, self._epoch, self._bulletins, delivery))
                )
            elif line := self._line_of.get(delivery.socket):  # otherwise its socket has closed
                relay, last = posts[-1] if posts else (None, None)
                if relay == line.relay and isinstance(last, DirectMessage):
                    last.contents.append(delivery)
                else:
                    line.letters += 1
                    letter = DirectMessage(self._room, self._epoch, line.letters, [delivery])
                    posts.append((line.relay, letter))
        return posts

    def _mark(self, line: WorkerSession) -> CommandOffset:
        return (not line.taken and line.earlier) or CommandOffset(self._epoch, line.id, line.taken)
