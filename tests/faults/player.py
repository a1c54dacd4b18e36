"""A scripted player, who queues, plays, comes back after any break, and notes what it was shown."""

import asyncio
import json
import random
import time
from contextlib import asynccontextmanager, suppress
from itertools import count

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidMessage

from games.core.protocol import CloseCode

STEP = 0.1  # A player looks for something to do this often, in seconds.


def _decision(frame):
    return frame["match"], frame.get("legal")


class Player:
    """It runs on the crowd's thread. Others steer it by `moves`, `away` and `leaving`."""

    def __init__(self, name, token, game, ports, seed, pace):
        self.name, self.game = name, game
        self.own_room = None  # The path of a room's socket. Without one, the player queues.
        self.queue_path = f"/ws/queue/{game}/"  # An event's socket sends `matched` too.
        self.pause = None  # This is the message of the pause that the host has not yet ended.
        self.moves = 0  # how many more turns it may take
        self.away = self.leaving = self.gone = False

        self.path = self.port = self.room = self.frame = None  # None while it has no socket
        self.turns = []  # every frame of a turn game
        self.results = []
        self.rewinds = []  # how many ticks each step back was
        self.room_messages = []  # the time of each `room`, and the room's code
        self.in_outage = False
        self.unexpected = []  # No fault may cause anything that is listed here.

        self._headers = {"Authorization": f"Bearer {token}"}
        self._ports = list(ports)
        self._dice = random.Random(seed)
        self._pace = pace
        self._reached = (None, 0)  # a match, and the turn or tick of its last frame
        self._unplayed = None  # This holds the decision it answered, until a frame shows the move.
        self._may_step_back = False
        self._pause_shown = None  # This is a room's code, and the last pause that it showed.

    @property
    def playing(self):
        return bool((room := self.room) and room["phase"] == "playing" and self.frame)

    @property
    def code(self):
        return path.split("/")[-2] if (path := self.path) else None

    @property
    def moment(self):
        return self._reached[1]

    @property
    def has_moved(self):
        """It has taken all the turns that it may, and has seen the last of them played."""
        return not self.moves and not self._unplayed

    async def run(self):
        while self.path or not self.leaving:
            with suppress(OSError, ConnectionClosed, InvalidMessage):
                if not self.path:
                    self.path = self.own_room or await self._queue()
                if self.path and not self.away:
                    await self._visit()
            await asyncio.sleep(STEP)
        self.gone = True

    @asynccontextmanager
    async def _open(self, path):
        """Opens a socket. After a break it tries the next web process, as a load balancer would."""
        url = f"ws://127.0.0.1:{self._ports[0]}{path}"
        try:
            async with connect(
                url, additional_headers=self._headers, proxy=None, ping_interval=None
            ) as socket:
                self.port = self._ports[0]
                yield socket
        except (OSError, ConnectionClosed, InvalidMessage):
            self._ports.append(self._ports.pop(0))
            raise
        finally:
            self.port = self.room = self.frame = None

    async def _queue(self):
        async with self._open(self.queue_path) as socket:
            while not self.leaving:
                with suppress(TimeoutError):
                    async with asyncio.timeout(STEP):
                        message = json.loads(await socket.recv())
                    if message["type"] == "matched":
                        return message["socket"]
        return None

    async def _visit(self):
        async with self._open(self.path) as socket:
            if self._unplayed:  # The move may have been lost with the last socket.
                self._unplayed, self.moves = None, max(self.moves, 1)
            acting = asyncio.create_task(self._act(socket))
            try:
                async for text in socket:
                    self._note(json.loads(text))
            finally:
                acting.cancel()
                if socket.close_code == CloseCode.NO_SUCH_ROOM:
                    self.path = None

    def _note(self, message):
        match message:
            case {"type": "room"}:
                self.room, self.in_outage = message, False
                self.room_messages.append((time.monotonic(), self.code))
                self._may_step_back = True
                self._note_pause(message["pause"])
            case {"type": "frame", "turn": turn, "match": match}:
                self._note_turn(match, turn, message)
            case {"type": "frame", "tick": tick}:
                self._note_tick(self.room["match"], tick, message)
            case {"type": "result"}:
                self.results.append(message)
            case {"type": "outage"}:
                self.in_outage = True
            case {"type": "error", "code": "bad_message" | "bad_token" | "login_ended"}:
                self.unexpected.append(message)

    def _note_pause(self, pause):
        if self._pause_shown == (self.code, self.pause) and self.pause not in (None, pause):
            self.unexpected.append(f"{self.code} forgot its pause")
        self._pause_shown = (self.code, pause)

    def _note_turn(self, match, turn, frame):
        self.turns.append(frame)
        if self._unplayed != _decision(frame):
            self._unplayed = None
        if match == self._reached[0] and turn < self.moment:
            self.unexpected.append(f"{match} went back from turn {self.moment} to {turn}")
        self.frame, self._reached = frame, (match, turn)

    def _note_tick(self, match, tick, frame):
        if match == self._reached[0] and tick < self.moment:
            if self._may_step_back:
                self.rewinds.append(self.moment - tick)
            else:
                self.unexpected.append(f"{match} went back from tick {self.moment} to {tick}")
        self.frame, self._reached, self._may_step_back = frame, (match, tick), False

    async def _act(self, socket):
        seqs, act_at = count(1), 0
        with suppress(ConnectionClosed):
            while self.path and not self.away:
                await asyncio.sleep(STEP)
                if time.monotonic() >= act_at and (request := self._decide(seqs)):
                    act_at = time.monotonic() + self._pace * self._dice.uniform(0.5, 1.5)
                    await socket.send(json.dumps(request))
            await socket.close()

    def _decide(self, seqs):
        if not self.room:
            return None
        seated = any(seat["name"] == self.name for seat in self.room["seats"])
        if self.room["phase"] == "finished" or (self.leaving and not seated):
            self.path = None
        elif self.leaving:
            return {"type": "stand"}
        elif not seated:
            return {"type": "sit"}
        elif self.playing and "tick" in self.frame:
            return {"type": "act", "action": self._dice.choice("nesw"), "seq": next(seqs)}
        elif self.playing and self.frame.get("legal") and self.moves:
            return self._take_turn(self.frame)
        return None

    def _take_turn(self, frame):
        """Sends each move once on a socket, since the server must carry it through a fault."""
        if self._unplayed:
            return None
        self._unplayed, self.moves = _decision(frame), self.moves - 1
        if self.game == "duel":  # high cards could end it in two rounds
            action = f"play:{min(frame['secret']['hand'])}"
        else:
            action = self._dice.choice(frame["legal"])
        return {"type": "act", "action": action, "turn": frame["turn"], "match": frame["match"]}
