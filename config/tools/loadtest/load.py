"""A load on one site: rooms of scripted players, which can be added, started and removed."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import chain, count
from time import perf_counter
from typing import Self, TypeVar

from config.tools.client import ToolError
from config.tools.loadtest.player import Player, Room, Script, spread_evenly
from config.tools.loadtest.report import Report, Stats
from config.tools.loadtest.site import Playhall

AT_ONCE = 16  # Setting up more rooms or spectators at once would only make a queue at the server.

T = TypeVar("T")


async def for_each(items: Iterable[T], do: Callable[[T], Awaitable[None]]) -> None:
    """Works on a few items at once, and begins no more after a failure.

    Work under way is not cancelled, because a half-opened room could not be closed again.
    """
    waiting, failures = iter(items), list[ToolError]()

    async def work() -> None:
        for item in waiting:
            if failures:
                return
            try:
                await do(item)
            except ToolError as failure:
                failures.append(failure)

    async with asyncio.TaskGroup() as group:
        for _ in range(AT_ONCE):
            group.create_task(work())
    if failures:
        raise failures[0]


@asynccontextmanager
async def within(seconds: float, what: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise ToolError(f"Gave up after {seconds:g} s of waiting for {what}.") from None


class Load:
    def __init__(self, site: Playhall, script: Script) -> None:
        self.site = site
        self.script = script
        self.rooms: list[Room] = []
        self.stats = Stats()
        self._serials = count()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.remove_rooms(self.rooms)

    def clients(self) -> Iterator[Player]:
        return (client for room in self.rooms for client in chain(room.players, room.spectators))

    def sockets(self) -> int:
        return sum(client.transport is not None for client in self.clients())

    async def add_rooms(
        self, number: int, *, players: int, spectators: int = 0, start: bool = True
    ) -> list[Room]:
        """Returns once everybody has entered."""

        async def open_room(room: Room) -> None:
            async with within(self.script.timeout, "a room to open"):
                await self.site.open_room(room)
            self.rooms.append(room)
            for player in room.players:
                await self.enter(player)

        async def add_spectator(room: Room) -> None:
            room.spectators.append(spectator := self.site.spectator(room))
            await self.enter(spectator)

        rooms = [Room(next(self._serials), players, self.script, self.stats) for _ in range(number)]
        await for_each(rooms, open_room)
        await for_each((room for room in rooms for _ in range(spectators)), add_spectator)
        if start:
            self.start(rooms)
        return rooms

    async def enter(self, client: Player) -> None:
        async with within(self.script.timeout, "a socket to be let in"):
            await client.enter()

    def start(self, rooms: Iterable[Room]) -> None:
        """Spreads the starts over a second, because real matches do not all tick together."""

        def get_ready(room: Room) -> None:
            room.started = True
            for player in room.players:
                player.ready()

        for room in rooms:
            asyncio.get_running_loop().call_later(spread_evenly(room.serial), get_ready, room)

    async def remove_rooms(self, rooms: Sequence[Room]) -> None:
        """Closes the rooms while the server answers. Their sockets are closed in any case."""

        async def close(room: Room) -> None:
            async with within(self.script.timeout, "a room to close"):
                with suppress(ToolError):
                    await self.site.close_room(room)

        removed = set(rooms)
        for room in rooms:
            room.started = False
        try:
            with suppress(ToolError):
                await for_each(rooms, close)
        finally:
            for room in rooms:
                for client in (*room.players, *room.spectators):
                    client.drop(politely=True)
            self.rooms = [room for room in self.rooms if room not in removed]

    async def until(self, condition: Callable[[], object], seconds: float, what: str) -> None:
        async with within(seconds, what):
            while not condition():  # noqa: ASYNC110 - setting an event would slow every frame
                await asyncio.sleep(0.05)

    async def playing(self) -> None:
        """Returns once every room has had a frame."""
        await self.until(
            lambda: all(room.results or room.players[0].playing for room in self.rooms),
            self.script.timeout + 5,  # The starts are spread out, and each has a countdown.
            "the matches to begin",
        )

    def report(self) -> Report:
        """Covers the time since the last report, or since `stats` was last reset."""
        now = perf_counter()
        for client in self.clients():
            client.count_stalls(now)
        report = self.stats.report(self.sockets())
        self.stats.reset()
        return report
