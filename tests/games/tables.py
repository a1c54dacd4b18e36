"""A table on a made-up clock, with its sockets' inboxes and its store held in memory."""

import json
import random
from collections import Counter, defaultdict
from itertools import count

from games import TickGame
from games.builtin.arena.rules import Arena
from games.builtin.duel.rules import Duel
from games.builtin.reversi.rules import Reversi
from games.builtin.snake.rules import Snake
from games.core.bot import decide
from games.core.match.journal import Player
from games.core.protocol import decode
from games.core.room import commands, effects, records
from games.core.room.policy import HostControls
from games.core.room.table import Table
from lobby.rooms import policies

IDLE_MS = 30 * 60_000
GAMES = [Arena, Snake, Reversi, Duel]


class Store:
    def __init__(self):
        self.policy = policies.CREATED
        self.phase = "waiting"
        self.seats = []
        self.opened = {}
        self.pages = defaultdict(list)
        self.chunks = defaultdict(list)
        self.results = {}
        self.rated = []
        self.replays = {}
        self.closed = None
        self.challenge = None
        self.discarded = []
        self.barred = set()
        self.access = records.AccessChanged()
        self.held = False
        self.controls = HostControls()
        self.pages_written = Counter()
        self.position = None

    def write(self, record):
        match record:
            case records.PhaseChanged():
                self.phase = record.phase
            case records.SeatsChanged():
                self.seats = record.seats
            case records.MatchOpened(setup=setup):
                assert self.opened.keys() == self.results.keys(), "two matches at once"
                self.opened[setup.id] = record
            case records.PageWritten():
                assert record.match in self.opened.keys() - self.results.keys()
                self.pages[record.match].append(record.page)
                self.pages_written[record.match] += 1
            case records.ChunkFilled():
                assert record.match not in self.results
                self.chunks[record.match].append(record.chunk)
            case records.ChunksOutdated():
                del self.chunks[record.match]
            case records.MatchEnded(result=result):
                assert result.match in self.opened.keys() - self.results.keys()
                self.results[result.match] = result
                self.rated.append(result.rated)
                self.last_players = [player.name for player in record.players]
                self.replays[result.match] = b"".join(
                    [*(chunk.data for chunk in self.chunks[result.match]), record.replay]
                )
            case records.MatchDiscarded():
                self.discarded.append(self.opened.pop(record.match).setup.id)
            case records.UserBarred():
                (self.barred.add if record.barred else self.barred.discard)(record.user)
            case records.AccessChanged():
                self.access = record
            case records.StartHeld():
                self.held = record.held
            case records.ChallengeEnded():
                self.challenge = record
            case records.RoomClosed():
                self.closed, self.seats = record, []

    def read(self, options, owner, tries):
        live = None
        for match in self.opened.keys() - self.results.keys():
            opened, pages = self.opened[match], self.pages[match]
            frames = sum(chunk.frames for chunk in self.chunks[match])
            live = records.SavedMatch(
                opened.setup,
                opened.version,
                pages,
                opened.rated,
                tries,
                frames,
                self.pages_written[match],
            )
        last = next(reversed(self.results.values()), None)
        started = bool(self.opened or self.discarded)
        return records.SavedRoom(
            self.policy,
            options,
            owner,
            started,
            self.phase,
            self.seats,
            live,
            last,
            self.barred,
            self.access,
            self.held,
            self.controls,
            self.position,
        )


class Room:
    """Sockets are named after their users. A name that starts with "stranger" has no account."""

    def __init__(self, rules, seed=0, /, *, bots_imagine=False, **options):
        self.rules = rules
        self.bots_imagine = bots_imagine
        self.options = {name: choices[0] for name, choices in rules.choices.items()} | options
        self.entropy = random.Random(seed).randbytes
        self.now = 1_000_000
        self.store = Store()
        self.inbox = defaultdict(list)
        self.closed_with = {}
        self.faults = []
        self.bot_requests = []
        self.space_for_bots = True
        self.bot = None  # Until a test sets one, bot requests go unanswered.
        self._users = defaultdict(count(1).__next__)
        self._serials = count()
        self.restart()

    def restart(self, tries=0):
        """A new table takes over from what is stored. Every socket is gone."""
        self.listening = set()
        owner = None if self.store.policy.origin == "queue" else self.player("ada")
        saved = self.store.read(self.options, owner, tries)
        self.table = Table(
            self.rules, saved, IDLE_MS, lambda: self.space_for_bots, self.entropy, self.bots_imagine
        )
        self.table.open(self.now)
        self._drain()

    def player(self, name):
        return None if name.startswith("stranger") else Player(name, self._users[name])

    def enter(self, name, socket=None, opened=None, browser=""):
        opened = next(self._serials) if opened is None else opened
        self.handle(commands.Enter(socket or name, self.player(name), opened, None, browser))

    def exit(self, socket):
        self.listening.discard(socket)
        self.handle(commands.Exit(socket))

    def send(self, socket, kind, /, **fields):
        """Returns the code of the error that it drew, if any."""
        before = len(self.inbox[socket])
        request = decode(json.dumps({"type": kind, **fields}))
        self.handle(commands.command_for(socket, request, ticked=issubclass(self.rules, TickGame)))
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

    def under(self, policy, *names):
        """Start again with this policy, and with these players seated in advance."""
        self.store.policy = policy
        self.store.seats = [
            records.SavedSeat(n, self.player(name), str(n), False) for n, name in enumerate(names)
        ]
        self.restart()
        return self

    def reserve(self, *names):
        return self.under(policies.for_queue_match(), *names)

    def control(self, **controls):
        self.store.controls = HostControls(**controls)
        self.handle(commands.SetControls(self.store.controls))

    def answer(self, request, action):
        self.handle(commands.BotAnswer(request, action))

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
        self.effects = drained = self.table.take_effects() or effects.Effects()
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
        self.bot_requests += drained.bot_requests
        for request in drained.bot_requests if self.bot else ():
            self.answer(request, decide(self.bot, request.level, request.sight, self.entropy(8)))
