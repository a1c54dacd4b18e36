"""A crowd that joins one queue."""

import asyncio
import json
from contextlib import suppress

from config.tools.client import Socket, ToolError
from config.tools.loadtest.player import Player, Room, Script
from config.tools.loadtest.report import Stats
from tests.bench.speed.scene import BESIDE_RELEASE, MEMORY, Figure, scene, seconds_until
from tests.bench.speed.visits import sockets_with_cookies

SCRIPT = Script(move_seconds=10, rematch=False)  # A match without a first move is called off.
RETRY_SECONDS = 1


class Queuer(Socket):
    """It waits in the queue, goes to the room that it is given, and queues again if that fails."""

    def __init__(self, site, token, serial):
        super().__init__(site, "/ws/queue/reversi/", token)
        self._serial, self._matched = serial, None
        self.player = None

    @property
    def playing(self):
        return bool(self.player and self.player.playing)

    def receive(self, data):
        if (message := json.loads(data))["type"] == "matched":
            self._matched = message["socket"]
            self.changed.set()

    async def play(self):
        while True:
            with suppress(ToolError):
                if not (self.transport or self._matched):
                    await self.connect()
                await self.until(lambda: self._matched)
                room = Room(self._serial, 1, SCRIPT, Stats(), self._matched)
                self.player, self._matched = Player(room, self.server, self.token), None
                await self.player.connect()
                await self.player.until(lambda: False)  # The room refuses or closes its socket.
            if self.player:
                self.player.drop()
            await asyncio.sleep(RETRY_SECONDS)

    def leave(self):
        for socket in filter(None, (self, self.player)):
            socket.drop()


async def join_at_once(trial, server, people, limit):
    site = server.game("reversi")
    crowd = [Queuer(site, token, serial) for serial, token in enumerate(server.tokens[:people])]
    with sockets_with_cookies(server, people), trial.usage(server) as used:
        tasks = [asyncio.create_task(each.play()) for each in crowd]
        took = await seconds_until(lambda: all(each.playing for each in crowd), limit)
        playing = sum(each.playing for each in crowd)
    for task, each in zip(tasks, crowd, strict=True):
        task.cancel()
        each.leave()
    return used | {
        "took": took,
        "playing": playing,
        "cpu_ms": took and 1000 * used["cpu_s"] / people,
    }


@scene(
    "queue",
    size=1000,
    unit="people",
    takes=70,
    seconds=45,
    sides=BESIDE_RELEASE,
    figures={
        "took": Figure("until all are playing, s", most=15),
        "playing": Figure("playing at the end"),
        "cpu_ms": Figure("CPU a person, ms"),
        "cpu_ms_of_few": Figure("CPU a person with a quarter as many, ms"),
        "rise": Figure("the first over the second, which is 1 if linear"),
        **MEMORY,
    },
)
async def queue(trial):
    """People join the Reversi queue at once, and go to their rooms."""
    pairs = max(1, trial.size // 2)
    with trial.another_server() as server:
        few = await join_at_once(trial, server, 2 * max(1, pairs // 4), trial.seconds / 3)
    figures = await join_at_once(trial, trial.server, 2 * pairs, trial.seconds)
    rise = figures["cpu_ms"] and few["cpu_ms"] and figures["cpu_ms"] / few["cpu_ms"]
    return figures | {"cpu_ms_of_few": few["cpu_ms"], "rise": rise}
