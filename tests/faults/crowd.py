"""Scripted players of all four games, on a thread of their own."""

import asyncio
import threading
from itertools import count

from tests.faults.player import Player
from tests.site import eventually

# With so many players, each queue fills a room without waiting for more.
ROOM_SIZES = {"reversi": 2, "duel": 2, "arena": 4, "snake": 2}
_serials = count()


def accounts(cluster, number):
    names = [f"player{next(_serials)}" for _ in range(number)]
    return list(zip(names, cluster.command("token", "--create", *names).split(), strict=True))


class Crowd:
    """Enough players for a room of each of `games`. Neighbours use different web processes."""

    def __init__(self, cluster, people, games=tuple(ROOM_SIZES), seed=0, pace=0.2):
        ports = [web.port for web in cluster.webs]
        seats = [game for game in games for _ in range(ROOM_SIZES[game])]
        self.players = [
            Player(name, token, game, ports[:: -1 if n % 2 else 1], f"{seed} {n}", pace)
            for n, (game, (name, token)) in enumerate(zip(seats, people, strict=True))
        ]
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run()))

    def __iter__(self):
        return iter(self.players)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._stopping.set()
        self._thread.join()

    def of(self, *games):
        return [player for player in self if player.game in games]

    def wait_until(self, check, what, players=None):
        """Waits until every player has passed the check, though not all at the same moment."""
        waiting = list(self if players is None else players)

        def have_passed():
            assert self._thread.is_alive(), "the players have crashed"
            waiting[:] = [player for player in waiting if not check(player)]
            return not waiting

        try:
            eventually(have_passed, what)
        except AssertionError as error:
            error.add_note("\n".join(f"{p.name} {p.path} {p.port}: {p.room}" for p in waiting))
            raise

    def leave(self):
        for player in self:
            player.leaving = True
        self.wait_until(lambda player: player.gone, "everybody to resign")

    async def _run(self):
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(player.run()) for player in self]
            while not self._stopping.is_set():  # noqa: ASYNC110 - it is another thread's event
                await asyncio.sleep(0.05)
            for task in tasks:
                task.cancel()
