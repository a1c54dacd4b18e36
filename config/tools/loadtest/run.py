"""One run of `playhall loadtest`: checks the tokens, fills the rooms, and measures the play."""

import asyncio
import codecs
import gc
import re
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter

from rich.console import Console
from rich.progress import BarColumn, Progress, TimeElapsedColumn

from config.tools.client import ToolError
from config.tools.loadtest.load import Load, for_each, within
from config.tools.loadtest.player import Script
from config.tools.loadtest.report import Report
from config.tools.loadtest.site import Playhall
from games import Legal, Rng, TurnGame, registry
from games.random_play import random_match

SECONDS_A_SOCKET = 0.1  # Filling the rooms may take this long, plus three times the timeout.
SAMPLE_MOVES = 200  # A turn game's actions are collected from one random match of up to so many.
LOG_EVERY = 5  # seconds between lines of progress, when there is no terminal to draw a bar on


async def measure(options: Namespace) -> Report:
    """`options` are those of the command."""
    tokens = read_tokens(options.tokens)
    console = Console(stderr=True, highlight=False)
    script = Script(options.rate, options.move_seconds, timeout=options.patience)
    slug, room_options = (options.game or "").strip().lower(), dict(options.option or ())
    site = Playhall(options.url, list(tokens), slug, room_options, private=not options.public)
    async with within(script.timeout, f"{site.url} to answer"):
        game = await site.look_up_game()
    fewest, most = game.players.min, game.players.max
    players = options.players or max(fewest, min(4, most))
    if not fewest <= players <= most:
        raise ToolError(f"--players must be from {fewest} to {most} in this game.")
    site.actions = options.actions or _installed_actions(game.slug, players, room_options)
    sockets = options.rooms * (players + options.spectators)

    async with Load(site, script) as load:
        with _progress(console, "Connecting", sockets, lambda: (load.sockets(), "sockets")):
            async with within(3 * script.timeout + SECONDS_A_SOCKET * sockets, "the rooms to fill"):
                await _check_tokens(load, tokens, options.rooms * players)
                await load.add_rooms(
                    options.rooms, players=players, spectators=options.spectators, start=False
                )
            _check_accounts_differ(load, tokens)
            load.start(load.rooms)
            gc.collect()
            gc.freeze()  # A full collection among thousands of sockets would show as a gap.
            await load.playing()
        first = load.rooms[0].players[0]
        if not first.actions and first.legal is None:
            raise ToolError("This game's frames do not list its actions. Name some with --actions.")
        report = await _watch(load, options.seconds, console)
        console.print("Leaving the rooms")
    return report


def read_tokens(file: Path) -> dict[str, int]:
    """Returns each token with its line number, so that an error need not show the token."""
    try:
        data = file.expanduser().read_bytes()
    except OSError as error:  # The name is left out, in case a token was typed in its place.
        raise ToolError(f"Cannot read the --tokens file: {error.strerror}.") from None
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell writes
    text = data.decode("utf-16" if utf16 else "utf-8-sig", errors="replace")
    tokens: dict[str, int] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if token := line.strip():
            if not re.fullmatch(r"[\w-]+", token, re.ASCII):
                raise ToolError(f"Line {number} of {file} is not a token. Put one on each line.")
            tokens.setdefault(token, number)
    if not tokens:
        raise ToolError(f"{file} holds no token. `playhall token --create NAME...` makes them.")
    return tokens


def _installed_actions(slug: str, players: int, typed: Mapping[str, str]) -> Legal:
    """If a game's frames have no `legal`, ask our own copy of its rules."""
    if (game := registry.installed().get(slug)) is None:
        return ()
    rules = game.rules
    if rules.sends_legal and getattr(rules, "own_frames", True):
        return ()
    options = {
        name: next((each for each in choices if str(each) == typed.get(name)), choices[0])
        for name, choices in rules.choices.items()
    }
    if not issubclass(rules, TurnGame):
        return list(rules(range(players), options, Rng(b"")).legal(0))
    positions = random_match(rules, players, options, seed=0, max_moves=SAMPLE_MOVES)
    met = (each for at in positions if not at.result for each in at.game.legal(at.mover))
    return list(dict.fromkeys(met))


async def _check_tokens(load: Load, tokens: Mapping[str, int], needed: int) -> None:
    async def check(token: str) -> None:
        async with within(load.script.timeout, f"{load.site.url} to answer"):
            status, _ = await load.site.request("/api/games", token=token)
        if status == 401:
            raise ToolError(
                f"The token on line {tokens[token]} is unknown to the site, "
                "or revoked, or its account is inactive."
            )

    await for_each(list(tokens)[:needed], check)


def _check_accounts_differ(load: Load, tokens: Mapping[str, int]) -> None:
    for room in load.rooms:
        line_by_name: dict[str | None, int] = {}
        for player in room.players:
            line = tokens[player.token or ""]
            if (other := line_by_name.setdefault(player.name, line)) != line:
                raise ToolError(
                    f"The tokens on lines {min(other, line)} and {max(other, line)} are of "
                    "one account. Each player in a room needs an account of its own."
                )


async def _watch(load: Load, seconds: float, console: Console) -> Report:
    stats, lost = load.stats, load.stats.closes
    stats.reset()
    stats.closes = lost  # Sockets that were lost while the rooms filled make the load lighter.

    def state() -> tuple[float, str]:
        faults = stats.errors.total() + stats.closes.total()
        return perf_counter() - stats.began, f"s, {stats.frames:,} frames, {faults:,} errors"

    # The wait usually ends by timing out. After Ctrl+C too, what was measured is reported.
    with _progress(console, "Playing", seconds, state), suppress(ToolError, asyncio.CancelledError):
        await load.until(
            lambda: not any(each.transport for each in load.clients()), seconds, "the end"
        )
    return load.report()


@contextmanager
def _progress(
    console: Console, stage: str, total: float, state: Callable[[], tuple[float, str]]
) -> Iterator[None]:
    """`state` returns how much of the total is done, and the words to put after the numbers."""
    live = console.is_terminal
    columns = "{task.description}", BarColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, auto_refresh=False, transient=True, disable=not live)
    task = bar.add_task(stage, total=total)

    async def show() -> None:
        while True:
            done, what = state()
            text = f"{stage}: {done:,.0f} of {total:,g} {what}"
            bar.update(task, completed=done, description=text, refresh=True)
            if not live:
                console.print(text)
            await asyncio.sleep(0.5 if live else LOG_EVERY)

    with bar:
        showing = asyncio.create_task(show())
        try:
            yield
        finally:
            showing.cancel()
