"""A load on one server: rooms of scripted sockets, and reports on windows of time.

async with Load(Playhall(url, tokens, "GAME")) as load:
    await load.add_rooms(100, players=4)
    await load.playing()
    report = await load.watch(10)
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import count
from time import perf_counter
from typing import Protocol, Self, TypeVar

from config.tools.loadtest.client import Client, Room, Script
from config.tools.loadtest.tally import Report, Tally
from config.tools.loadtest.web import LoadError
from config.tools.loadtest.wheel import Wheel, place_of

AT_ONCE = 16  # rooms or spectators being set up; more would only queue at the server
START_SPREAD = 1.0  # seconds. Real matches do not all tick at the same instant

T = TypeVar("T")


class Dialect(Protocol):
    async def open_room(self, room: Room) -> None:
        """Make it on the server, and give it its code and its players, not yet connected."""

    def spectator(self, room: Room) -> Client: ...

    async def close_room(self, room: Room) -> None: ...


async def for_each(
    items: Iterable[T], do: Callable[[T], Awaitable[None]], at_once: int = AT_ONCE
) -> None:
    """After a failure nothing more is begun. What was begun is finished, so that it is known of."""
    waiting, failures = iter(items), list[LoadError]()

    async def work() -> None:
        for item in waiting:
            if failures:
                return
            try:
                await do(item)
            except LoadError as failure:
                failures.append(failure)

    async with asyncio.TaskGroup() as group:
        for _ in range(at_once):
            group.create_task(work())
    if failures:
        raise failures[0]


@asynccontextmanager
async def within(seconds: float, what: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise LoadError(f"Gave up after {seconds:g} s of waiting for {what}.") from None


class Load:
    def __init__(self, dialect: Dialect, script: Script | None = None) -> None:
        self.dialect = dialect
        self.script = script or Script()
        self.rooms: list[Room] = []
        self.tally = Tally()
        self._wheel = Wheel(self.tally)
        self._serials = count()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        try:
            await self.remove_rooms(self.rooms)
        finally:
            self.abandon()

    def clients(self) -> Iterator[Client]:
        for room in self.rooms:
            yield from room.players
            yield from room.spectators

    def sockets(self) -> int:
        return sum(client.transport is not None for client in self.clients())

    async def add_rooms(
        self, number: int, *, players: int, spectators: int = 0, start: bool = True
    ) -> list[Room]:
        """Returns once everybody is in. Without `start`, the rooms wait for `start`."""
        rooms = [
            Room(next(self._serials), players, self.script, self.tally, self._wheel)
            for _ in range(number)
        ]
        await for_each(rooms, self._open)
        await self.add_spectators(rooms, spectators)
        if start:
            self.start(rooms)
        return rooms

    async def add_spectators(self, rooms: Sequence[Room], each: int) -> None:
        async def add(room: Room) -> None:
            room.spectators.append(spectator := self.dialect.spectator(room))
            await self._enter(spectator)

        await for_each((room for room in rooms for _ in range(each)), add)

    def start(self, rooms: Iterable[Room]) -> None:
        def get_ready(room: Room) -> None:
            room.started = True
            for player in room.players:
                player.ready()

        for room in rooms:
            delay = place_of(room.serial) * START_SPREAD
            asyncio.get_running_loop().call_later(delay, get_ready, room)

    async def reconnect(self, clients: Sequence[Client]) -> None:
        """Bring back, all at once, sockets that were dropped or closed."""
        await for_each(clients, self._enter, at_once=len(clients))

    async def remove_rooms(self, rooms: Sequence[Room]) -> None:
        """Leave in order if the server lets us, and in any case in a bounded time."""
        leaving = set(rooms)
        for room in leaving:
            room.started = False
        with suppress(TimeoutError):
            async with asyncio.timeout(self.script.patience) as limit:

                async def close(room: Room) -> None:
                    with suppress(LoadError):
                        await self.dialect.close_room(room)
                    if not limit.expired():
                        limit.reschedule(asyncio.get_running_loop().time() + self.script.patience)

                await for_each(list(rooms), close)
        for room in leaving:
            for client in (*room.players, *room.spectators):
                client.drop(politely=True)
        self.rooms = [room for room in self.rooms if room not in leaving]

    def abandon(self) -> None:
        """Cut every link and end the load, leaving the server to find out."""
        for client in self.clients():
            client.drop()
        self.rooms = []
        self._wheel.stop()

    async def until(self, condition: Callable[[], object], seconds: float, what: str) -> None:
        async with within(seconds, what):
            while not condition():  # noqa: ASYNC110 - an event would cost every frame something
                await asyncio.sleep(0.05)

    async def playing(self) -> None:
        """Returns once every room has had a frame."""
        await self.until(
            lambda: all(room.results or room.players[0].playing for room in self.rooms),
            self.script.patience + 5,  # for the start's spread and the countdown
            "the matches to begin",
        )

    def open_window(self) -> None:
        self.tally.reset()

    def report(self) -> Report:
        """On the time since the last report or `open_window`."""
        now = perf_counter()
        for client in self.clients():
            client.count_stalls(now)
        report = self.tally.report(self.sockets())
        self.open_window()
        return report

    async def watch(self, seconds: float) -> Report:
        self.open_window()
        await asyncio.sleep(seconds)
        return self.report()

    async def _open(self, room: Room) -> None:
        async with within(self.script.patience, "a room to open"):
            await self.dialect.open_room(room)
        self.rooms.append(room)
        for player in room.players:
            await self._enter(player)

    async def _enter(self, client: Client) -> None:
        async with within(self.script.patience, "a socket to be let in"):
            await client.enter()
