"""A table on a made-up clock, with its sockets' inboxes and its store held in memory."""

import json
import random
from collections import defaultdict
from itertools import count

from games.builtin.arena.rules import Arena
from games.builtin.duel.rules import Duel
from games.builtin.reversi.rules import Reversi
from games.builtin.snake.rules import Snake
from games.core.bot import decide
from games.core.match.journal import Player
from games.core.protocol import decode
from games.core.room import effects
from games.core.room.policy import Charter
from games.core.room.table import Table

IDLE_MS = 30 * 60_000
GAMES = [Arena, Snake, Reversi, Duel]


class Store:
    def __init__(self):
        self.seats = effects.SeatsChanged("waiting", [])
        self.opened = {}
        self.pages = defaultdict(list)
        self.reels = defaultdict(list)
        self.results = {}
        self.replays = {}
        self.closed = None
        self.reserved = False

    def write(self, record):
        match record:
            case effects.SeatsChanged():
                self.seats = record
            case effects.MatchOpened(setup=setup):
                assert self.opened.keys() == self.results.keys(), "two matches at once"
                self.opened[setup.id] = record
            case effects.PageWritten():
                assert record.match in self.opened.keys() - self.results.keys()
                self.pages[record.match].append(record.page)
            case effects.ReelFilled():
                self.reels[record.match].append(record.reel)
            case effects.MatchEnded(result=result):
                assert result.match in self.opened.keys() - self.results.keys()
                self.results[result.match] = result
                self.last_players = [player.name for player in record.players]
                self.replays[result.match] = b"".join(
                    [*(reel.data for reel in self.reels[result.match]), record.replay]
                )
            case effects.RoomClosed():
                self.closed = record
                self.seats = effects.SeatsChanged(self.seats.phase, [])

    def read(self, tries=0):
        live = None
        for match in self.opened.keys() - self.results.keys():
            opened = self.opened[match]
            live = effects.SavedMatch(
                opened.setup,
                opened.version,
                self.pages[match],
                tries,
                sum(reel.frames for reel in self.reels[match]),
            )
        last = next(reversed(self.results.values()), None)
        return effects.SavedRoom(self.seats.phase, self.seats.seats, live, last, self.reserved)


class Room:
    """Sockets are named after their users. A name that starts with "stranger" has no account."""

    def __init__(self, rules, seed=0, /, **options):
        self.rules = rules
        self.options = {name: choices[0] for name, choices in rules.choices.items()} | options
        self.entropy = random.Random(seed).randbytes
        self.now = 1_000_000
        self.store = Store()
        self.inbox = defaultdict(list)
        self.closed_with = {}
        self.faults = []
        self.questions = []
        self.space_for_bots = True
        self.bot = None  # until a test sets one, questions go unanswered
        self._users = defaultdict(count(1).__next__)
        self._serials = count()
        self.restart()

    def restart(self, tries=0):
        """A new table takes over from what is stored. Every socket is gone."""
        self.listening = set()
        self.table = Table(
            Charter(
                self.rules,
                self.options,
                None if self.store.reserved else self.player("ada"),
                IDLE_MS,
                self.entropy,
                lambda: self.space_for_bots,
            )
        )
        self.table.restore(self.store.read(tries))
        self.table.open(self.now)
        self._drain()

    def player(self, name):
        return None if name.startswith("stranger") else Player(name, self._users[name])

    def enter(self, name, socket=None, opened=None):
        opened = next(self._serials) if opened is None else opened
        self.handle(effects.Enter(socket or name, self.player(name), opened))

    def exit(self, socket):
        self.listening.discard(socket)
        self.handle(effects.Exit(socket))

    def send(self, socket, kind, **fields):
        """Returns the code of the error that it drew, if any."""
        before = len(self.inbox[socket])
        self.handle(effects.Ask(socket, decode(json.dumps({"type": kind, **fields}))))
        errors = [each["code"] for each in self.inbox[socket][before:] if each["type"] == "error"]
        return errors[0] if errors else None

    def move(self, socket, action=None):
        frame = self.last(socket, "frame")
        return self.send(socket, "act", action=action or frame["legal"][0], turn=frame["turn"])

    def sit(self, *names):
        for name in names:
            self.enter(name)
            assert self.send(name, "sit") is None
        return self

    def start(self, *names):
        self.sit(*names)
        for name in names:
            self.send(name, "ready")
        self.wait(self.last(names[0], "room")["starts_in"] or 0)
        return self

    def wait(self, ms):
        """Wakes the table only when it asked, as the scheduler does."""
        end = self.now + ms
        while (due := self.table.due()) is not None and due <= end:
            assert due > self.now, "the table left something undone"
            self.now = due
            self.table.advance(due)
            self._drain()
        self.now = end

    def suspend(self):
        self.table.suspend(self.now)
        self._drain()

    def order(self, kind, **fields):
        self.table.obey(effects.Order(next(self._serials), kind, **fields), self.now)
        self._drain()

    def reserve(self, *names):
        """As the queue leaves a room."""
        seats = [
            effects.SavedSeat(n, self.player(name), str(n), True) for n, name in enumerate(names)
        ]
        self.store.seats, self.store.reserved = effects.SeatsChanged("waiting", seats), True
        self.restart()
        return self

    def answer(self, question, action):
        self.table.bot_answers(question, action, self.now)
        self._drain()

    def handle(self, command):
        self.table.handle(command, self.now)
        self._drain()

    def all(self, socket, kind):
        return [message for message in self.inbox[socket] if message["type"] == kind]

    def last(self, socket, kind):
        return next((each for each in reversed(self.inbox[socket]) if each["type"] == kind), None)

    def names(self, socket):
        return [seat["name"] for seat in self.last(socket, "room")["seats"]]

    def ranks(self, socket):
        result = self.last(socket, "result")
        return result["reason"], {each["name"]: each["rank"] for each in result["standings"]}

    def _drain(self):
        self.effects = drained = self.table.drain() or effects.Effects()
        self.faults += drained.faults
        for record in drained.records:
            self.store.write(record)
        for delivery in drained.deliveries:
            match delivery:
                case effects.Broadcast(text=text, skip=skip):
                    message = json.loads(text)
                    for socket in self.listening.difference(skip):
                        self.inbox[socket].append(message)
                case effects.Snapshot(socket=socket, texts=texts):
                    self.listening.add(socket)
                    self.inbox[socket] += map(json.loads, texts)
                case effects.Send(socket=socket, text=text):
                    self.inbox[socket].append(json.loads(text))
                case effects.Close(socket=socket, code=code):
                    self.listening.discard(socket)
                    self.closed_with[socket] = code
        self.questions += drained.questions
        for question in drained.questions if self.bot else ():
            self.answer(question, decide(self.bot, question.level, question.sight, self.entropy(8)))
