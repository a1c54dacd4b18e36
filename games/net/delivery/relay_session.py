"""The relay's end of the delivery protocol, for one room. `__init__.py` states the rules."""

from collections import Counter
from collections.abc import Callable

from games.core.messages import Message
from games.core.protocol import RefusedError
from games.core.room.commands import Ask, Enter, Exit, Quiet
from games.core.room.effects import SocketId
from games.net.delivery.envelopes import Ack, Batch, DirectMessage, GroupMessage, RelayedCommand

HEARTBEAT_MS = 2000
REPEAT_AFTER_MS = 350
SEARCH_AFTER_MS = 1000  # After this long without an answer, the room may have another worker.
OUTAGE_AFTER_MS = 3000
MAX_UNCONFIRMED = 256  # This limits the requests of each socket.


class RelaySession:
    def __init__(self, room: str) -> None:
        self.room = room
        self.worker: str | None = None
        self.entered: dict[SocketId, Enter] = {}
        # These sockets have had a snapshot in this session, and so may be sent what follows it.
        self.listeners: dict[SocketId, Callable[[str], None]] = {}
        self._quiet: dict[SocketId, Quiet] = {}  # A new table must be told of these too.
        self._leaving: dict[SocketId, Enter] = {}  # Their `Exit` is not confirmed yet.
        self._unannounced: set[SocketId] = set()  # Their `Enter` has never been sent.
        self._epoch = self._id = self._group_messages = self._direct_messages = 0
        self._unconfirmed: list[RelayedCommand] = []
        self._first = 0  # This is the number of the first unconfirmed command.
        self._sent = 0  # This counts the unconfirmed commands that have been sent.
        self._backlogs: Counter[SocketId] | None = None  # It is kept only while the queue is long.
        self._answered = False  # True if an `Ack` has come since commands were last repeated.
        self._in_outage = False
        self._heartbeat_at = self._repeat_at = 0
        self._unanswered_since: int | None = None

    @property
    def done(self) -> bool:
        return not self.entered and not self._unconfirmed

    @property
    def has_unsent(self) -> bool:
        return self._sent < len(self._unconfirmed)

    def is_idle(self, now: int) -> bool:
        """True if there is nothing to send, repeat or wait for."""
        return not self._unconfirmed and self._unanswered_since is None and now < self._heartbeat_at

    def outage_begins(self, now: int) -> bool:
        """True once in each outage. When the outage ends, every socket gets a new snapshot."""
        if self._unanswered_since is None:
            if now >= self._heartbeat_at:  # The layer may be too broken to take the heartbeat.
                self._unanswered_since = now
        elif not self._in_outage and now - self._unanswered_since >= OUTAGE_AFTER_MS:
            self._in_outage = True
            self._ask_for_snapshots()
            return True
        return False

    def enter(self, enter: Enter) -> None:
        self._unconfirmed.append(enter)
        self.entered[enter.socket] = enter
        self._unannounced.add(enter.socket)

    def ask(self, ask: Ask) -> None:
        if len(self._unconfirmed) >= MAX_UNCONFIRMED:
            if self._backlogs is None:
                self._backlogs = Counter(command.socket for command in self._unconfirmed)
            if self._backlogs[ask.socket] >= MAX_UNCONFIRMED:
                raise RefusedError(Message.TOO_MANY_UNANSWERED)
            self._backlogs[ask.socket] += 1
        self._unconfirmed.append(ask)

    def report_quiet(self, quiet: Quiet) -> None:
        self._unconfirmed.append(quiet)
        if quiet.on:
            self._quiet[quiet.socket] = quiet
        else:
            self._quiet.pop(quiet.socket, None)

    def exit(self, socket: SocketId) -> None:
        enter = self.entered.pop(socket)
        self.listeners.pop(socket, None)
        self._quiet.pop(socket, None)
        if socket in self._unannounced:
            # Its commands are dropped, or the queue would grow as sockets come and go in an outage.
            self._unannounced.remove(socket)
            self._unconfirmed = [each for each in self._unconfirmed if each.socket != socket]
            self._sent = min(self._sent, len(self._unconfirmed))
        else:
            self._unconfirmed.append(Exit(socket))
            self._leaving[socket] = enter

    def next_batch(self, now: int) -> Batch | None:
        # Commands are repeated only to a worker that answers, as a silent one may be overloaded.
        if self._sent and self._answered and now >= self._repeat_at:
            self._sent, self._answered = 0, False
        if not self.has_unsent and now < self._heartbeat_at:
            return None
        if self._unanswered_since is None:
            self._unanswered_since = now
        elif now - self._unanswered_since >= SEARCH_AFTER_MS:
            self.worker = None
        if not self._sent:
            self._repeat_at = now + REPEAT_AFTER_MS
        self._heartbeat_at = now + REPEAT_AFTER_MS  # The next `Ack` puts it off for longer.
        first, commands = self._first + self._sent, self._unconfirmed[self._sent :]
        self._sent = len(self._unconfirmed)
        if self.worker and self._unannounced:
            self._unannounced.clear()
        return Batch(self.room, self._epoch, self._id, first, commands if self.worker else ())

    def take_ack(self, worker: str, ack: Ack, now: int) -> None:
        if ack.epoch < self._epoch:
            return
        if self.worker is None:
            self._sent = 0
        self._in_outage, self._answered, self._backlogs = False, True, None
        self.worker, self._unanswered_since, self._heartbeat_at = worker, None, now + HEARTBEAT_MS
        if (ack.epoch, ack.session) != (self._epoch, self._id):
            self._start_session(ack)
            return
        if (confirmed := ack.confirmed - self._first) > 0:
            self._forget_first(confirmed)
            self._first, self._sent = ack.confirmed, max(0, self._sent - confirmed)
            self._repeat_at = now + REPEAT_AFTER_MS
        if ack.group_messages > self._group_messages or ack.direct_messages > self._direct_messages:
            self._ask_for_snapshots()
        # Messages that were sent after the `Ack` was written may have arrived before it.
        self._group_messages = max(self._group_messages, ack.group_messages)
        self._direct_messages = max(self._direct_messages, ack.direct_messages)

    def accepts(self, message: GroupMessage | DirectMessage) -> bool:
        """Count the message, and return True if it is from this session's table."""
        if message.epoch > self._epoch:
            self.worker, self._heartbeat_at = None, 0
        if message.epoch != self._epoch:
            return False
        if isinstance(message, DirectMessage):
            missed = message.number > self._direct_messages + 1
            self._direct_messages = message.number
        else:
            missed = message.number > self._group_messages + (not message.broadcast.replaceable)
            self._group_messages = message.number
        if missed:
            self._ask_for_snapshots()
        return True

    def _forget_first(self, commands: int) -> None:
        if self._leaving:
            for command in self._unconfirmed[:commands]:
                if isinstance(command, Exit):
                    self._leaving.pop(command.socket, None)
        del self._unconfirmed[:commands]

    def _ask_for_snapshots(self) -> None:
        unsent = self._unconfirmed[self._sent :]
        asking = {command.socket for command in unsent if isinstance(command, Enter)}
        self._unconfirmed += [each for each in self.entered.values() if each.socket not in asking]

    def _start_session(self, ack: Ack) -> None:
        if ack.earlier and (ack.earlier.epoch, ack.earlier.session) == (self._epoch, self._id):
            self._forget_first(max(0, ack.earlier.taken - self._first))
        self._epoch, self._id = ack.epoch, ack.session
        self._group_messages, self._direct_messages = ack.group_messages, ack.direct_messages
        self._first, self._sent = ack.confirmed, 0
        self.listeners.clear()
        # A socket that has closed must still enter, if it left a request that is to be sent.
        kept = [command for command in self._unconfirmed if command.survives_takeover]
        asking = {command.socket for command in kept if isinstance(command, Ask)}
        leaving = [enter for socket, enter in self._leaving.items() if socket in asking]
        self._unconfirmed = [*leaving, *self.entered.values(), *self._quiet.values(), *kept]
