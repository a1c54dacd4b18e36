"""One bounded run of a load on a Playhall site."""

import asyncio
import gc
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter

from rich.console import Console

from config.tools.loadtest.client import Script
from config.tools.loadtest.display import progress
from config.tools.loadtest.load import Load, for_each, within
from config.tools.loadtest.player import Player
from config.tools.loadtest.playhall import Players, Playhall
from config.tools.loadtest.tally import Report
from config.tools.loadtest.web import LoadError
from games import Rng, TickGame, registry

SECONDS_A_SOCKET = 0.1  # that the set-up may take, on top of three times the patience


def _inputs_of(slug: str) -> Sequence[str]:
    """A ticked game whose frames all seats share sends no `legal`, so ask our own copy of it."""
    game = registry.installed().get(slug)
    if not (game and issubclass(game.rules, TickGame)) or game.rules.own_frames:
        return ()
    rules = game.rules
    return rules(range(rules.players.start), rules.with_defaults({}), Rng(b"")).legal(0)


@dataclass
class Run:
    url: str
    tokens: Mapping[str, int]  # each with its line in the file
    game: str
    options: Mapping[str, str]
    actions: Sequence[str]
    private: bool
    rooms: int
    players: int | None
    spectators: int
    seconds: float
    script: Script
    console: Console

    async def measure(self) -> Report:
        tokens = list(self.tokens)
        site = Playhall(self.url, tokens, self.game, self.options, private=self.private)
        async with within(self.script.patience, f"{site.address.url} to answer"):
            game = await site.look_up_game()
        site.actions = self.actions or _inputs_of(game.slug)
        players = self._count_players(game.players)
        sockets = self.rooms * (players + self.spectators)
        async with Load(site, self.script) as load:
            with progress(self.console, "Connecting", sockets, lambda: (load.sockets(), "sockets")):
                limit = 3 * self.script.patience + SECONDS_A_SOCKET * sockets
                async with within(limit, "the rooms to fill"):
                    await self._check_tokens(site, tokens[: self.rooms * players])
                    await self._fill(load, players)
                gc.collect()
                gc.freeze()  # a full collection among thousands of sockets would show as a gap
                await load.playing()
            first = load.rooms[0].players[0]
            assert isinstance(first, Player)
            if first.steers and not (site.actions or first.sees_legal):
                raise LoadError(
                    "This game's frames do not list its inputs. Name some with --actions."
                )
            report = await self._watch(load)
            self.console.print("Leaving the rooms")
        return report

    def _count_players(self, allowed: Players) -> int:
        players = self.players or max(allowed.min, min(4, allowed.max))
        if not allowed.min <= players <= allowed.max:
            raise LoadError(f"--players must be from {allowed.min} to {allowed.max} in this game.")
        return players

    async def _check_tokens(self, site: Playhall, tokens: Sequence[str]) -> None:
        async def check(token: str) -> None:
            async with within(self.script.patience, f"{site.address.url} to answer"):
                if not await site.check_token(token):
                    raise LoadError(
                        f"The token on line {self.tokens[token]} is unknown to the site, "
                        "or revoked, or its account is inactive."
                    )

        await for_each(tokens, check)

    async def _fill(self, load: Load, players: int) -> None:
        rooms = await load.add_rooms(
            self.rooms, players=players, spectators=self.spectators, start=False
        )
        for room in rooms:
            lines: dict[str | None, int] = {}
            for player in room.players:
                assert isinstance(player, Player)
                line = self.tokens[player.token or ""]
                if (other := lines.setdefault(player.name, line)) != line:
                    raise LoadError(
                        f"The tokens on lines {min(other, line)} and {max(other, line)} are of "
                        "one account. Each player in a room needs an account of its own."
                    )
        load.start(rooms)

    async def _watch(self, load: Load) -> Report:
        def state() -> tuple[float, str]:
            faults = load.tally.errors.total() + load.tally.closes.total()
            return perf_counter() - began, f"s, {load.tally.frames:,} frames, {faults:,} errors"

        lost = load.tally.closes  # while the rooms filled: they make the whole load lighter
        load.open_window()
        load.tally.closes += lost
        began = perf_counter()
        # Once the time is up, or at Ctrl+C, what has been measured is worth a report.
        ends = suppress(LoadError, asyncio.CancelledError)
        with progress(self.console, "Playing", self.seconds, state), ends:
            await load.until(
                lambda: not any(each.transport for each in load.clients()), self.seconds, "the end"
            )
        return load.report()
