"""A relay's end of its line to one room, without I/O: repeats commands and notices losses."""

from collections import Counter
from collections.abc import Callable

from games.core.protocol import Act, RefusedError
from games.core.room.effects import Ask, Command, Enter, Exit, SocketId
from games.net.delivery.envelopes import HEARTBEAT_MS, Ack, Batch, DirectMessage, GroupMessage

REPEAT_AFTER_MS = 350
SEARCH_AFTER_MS = 1000  # without an answer, the room may have moved to another worker
OUTAGE_AFTER_MS = 3000
MAX_UNCONFIRMED = 256  # of one socket


class RelaySession:
    def __init__(self, room: str) -> None:
        self.room = room
        self.worker: str | None = None
        self.entered: dict[SocketId, Enter] = {}
        self._leaving: dict[SocketId, Enter] = {}  # until what they asked is confirmed
        # Those that have the present table's state, and how to send to each.
        self.greeted: dict[SocketId, Callable[[str], None]] = {}
        self._greeted_before: set[SocketId] = set()  # by an earlier table
        self._epoch = self._line = self._bulletins = self._letters = 0
        self._unconfirmed: list[Command] = []
        self._first = 0  # the number of the first unconfirmed command
        self._sent = 0  # how many of them have been sent
        self._unannounced: set[SocketId] = set()  # of which no table can have heard
        self._backlogs: Counter[SocketId] | None = None  # counted only once there are many
        self._answered = False  # since the queue was last sent from its start
        self._silent = False
        self._beat_at = self._repeat_at = 0
        self._asked_at: int | None = None  # since when a receipt has been owed

    @property
    def done(self) -> bool:
        return not self.entered and not self._unconfirmed

    @property
    def has_news(self) -> bool:
        return self._sent < len(self._unconfirmed)

    def welcomed(self) -> set[SocketId]:
        """Those that any table has greeted, and that may therefore be told of an outage."""
        return self.entered.keys() & {*self.greeted, *self._greeted_before}

    def is_at_rest(self, now: int) -> bool:
        """Whether it has nothing to send, repeat or wait for."""
        return not self._unconfirmed and self._asked_at is None and now < self._beat_at

    def falls_silent(self, now: int) -> bool:
        """True once in an outage, at whose end every socket gets the room's state again."""
        if self._asked_at is None and now >= self._beat_at:
            self._asked_at = now  # even if the layer is too broken to take the question
        if self._silent or self._asked_at is None or now - self._asked_at < OUTAGE_AFTER_MS:
            return False
        self._silent = True
        self._ask_again()
        return True

    def enter(self, enter: Enter) -> None:
        self._unconfirmed.append(enter)
        self.entered[enter.socket] = enter
        self._unannounced.add(enter.socket)

    def ask(self, ask: Ask) -> None:
        if len(self._unconfirmed) >= MAX_UNCONFIRMED:
            if self._backlogs is None:
                self._backlogs = Counter(command.socket for command in self._unconfirmed)
            if self._backlogs[ask.socket] >= MAX_UNCONFIRMED:
                raise RefusedError("rate_limited", "You send faster than the table can answer.")
            self._backlogs[ask.socket] += 1
        self._unconfirmed.append(ask)

    def exit(self, socket: SocketId) -> None:
        self._unconfirmed.append(Exit(socket))
        self._leaving[socket] = self.entered.pop(socket)
        self.greeted.pop(socket, None)
        self._forget_if_unannounced(socket)

    def next_batch(self, now: int) -> Batch | None:
        # A worker that says nothing may be swamped, and is only asked for a receipt.
        if self._sent and self._answered and now >= self._repeat_at:
            self._sent, self._answered = 0, False
        if not self.has_news and now < self._beat_at:
            return None
        if self._asked_at is None:
            self._asked_at = now
        elif now - self._asked_at >= SEARCH_AFTER_MS:
            self.worker = None
        if not self._sent:
            self._repeat_at = now + REPEAT_AFTER_MS
        self._beat_at = now + REPEAT_AFTER_MS  # until a receipt says that all is well
        first, commands = self._first + self._sent, self._unconfirmed[self._sent :]
        self._sent = len(self._unconfirmed)
        if self.worker and self._unannounced:
            self._unannounced.clear()
        # Whoever answers a search starts a new line or confirms this one, and only then is the
        # queue worth sending.
        return Batch(self.room, self._epoch, self._line, first, commands if self.worker else ())

    def take_receipt(self, worker: str, receipt: Ack, now: int) -> None:
        if receipt.epoch < self._epoch:
            return
        if self.worker is None:
            self._sent = 0
        self._silent, self._answered, self._backlogs = False, True, None
        self.worker, self._asked_at, self._beat_at = worker, None, now + HEARTBEAT_MS
        if (receipt.epoch, receipt.line) != (self._epoch, self._line):
            self._start_line(receipt)
            return
        if (confirmed := receipt.confirmed - self._first) > 0:
            self._forget_first(confirmed)
            self._first, self._sent = receipt.confirmed, max(0, self._sent - confirmed)
            self._repeat_at = now + REPEAT_AFTER_MS
        if receipt.bulletins > self._bulletins or receipt.letters > self._letters:
            self._ask_again()
        # A receipt travels behind posts that were sent after it was written.
        self._bulletins = max(self._bulletins, receipt.bulletins)
        self._letters = max(self._letters, receipt.letters)

    def accepts(self, post: GroupMessage | DirectMessage) -> bool:
        """Whether the post is from the table that this link knows."""
        if post.epoch > self._epoch:
            self.worker, self._beat_at = None, 0
        if post.epoch != self._epoch:
            return False
        if isinstance(post, DirectMessage):
            missed = post.number > self._letters + 1
            self._letters = post.number
        else:
            missed = post.number > self._bulletins + (not post.broadcast.passing)
            self._bulletins = post.number
        if missed:
            self._ask_again()
        return True

    def _forget_first(self, commands: int) -> None:
        if self._leaving:
            for command in self._unconfirmed[:commands]:
                if isinstance(command, Exit):
                    self._leaving.pop(command.socket, None)
        del self._unconfirmed[:commands]

    def _forget_if_unannounced(self, socket: SocketId) -> None:
        """Or the queue would grow for as long as sockets came and went in an outage."""
        if socket in self._unannounced:
            self._unannounced.remove(socket)
            del self._leaving[socket]
            self._unconfirmed = [each for each in self._unconfirmed if each.socket != socket]
            self._sent = min(self._sent, len(self._unconfirmed))

    def _ask_again(self) -> None:
        unsent = self._unconfirmed[self._sent :]
        about_to = {command.socket for command in unsent if isinstance(command, Enter)}
        self._unconfirmed += [each for each in self.entered.values() if each.socket not in about_to]

    def _start_line(self, receipt: Ack) -> None:
        if (mark := receipt.earlier) and (mark.epoch, mark.line) == (self._epoch, self._line):
            self._forget_first(max(0, mark.taken - self._first))
        self._epoch, self._line = receipt.epoch, receipt.line
        self._bulletins, self._letters = receipt.bulletins, receipt.letters
        self._first, self._sent = receipt.confirmed, 0
        self._greeted_before = self.welcomed()
        self.greeted.clear()
        # Every socket enters before anything is asked in its name, and enters once.
        others = [command for command in self._unconfirmed if _outlasts_a_pause(command)]
        asking = {command.socket for command in others if isinstance(command, Ask)}
        leaving = [enter for socket, enter in self._leaving.items() if socket in asking]
        self._unconfirmed = [*leaving, *self.entered.values(), *others]


def _outlasts_a_pause(command: Command) -> bool:
    """A ticked game's input does not: it steered by frames that are long gone."""
    if isinstance(command, Ask) and isinstance(command.request, Act):
        return command.request.seq is None or command.request.turn is not None
    return not isinstance(command, Enter)
