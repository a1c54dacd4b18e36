"""The bots in a contest: people's files, and the game's own bot."""

import os
from collections import Counter
from collections.abc import Sequence
from math import inf
from pathlib import Path

from django.core.management import CommandError

from config.tools.bots.process import BotError, BotProcess, TooSlowBotError
from config.tools.bots.terminal import printable
from games import Action, Bot, Level, Seat, Sight
from games.core.bot import decide

MAX_HANGS = 3  # A bot that has hung so often, and has never answered, is not waited for again.


class BuiltInEntrant:
    """It is trusted as the rules are, so it runs in the contest's own process."""

    def __init__(self, bot: type[Bot], level: Level) -> None:
        self.name = f"built-in {level}"
        self.imagines = bot.imagines
        # A search that stopped by the clock would not play the same from the same seed.
        self._bot: type[Bot] = type(bot.__name__, (bot,), {"most_seconds": inf})
        self._level = level

    def sit(self, seats: Sequence[Seat]) -> None:
        pass

    def choose(self, sight: Sight, seed: bytes) -> Action | None:
        try:
            return decide(self._bot, self._level, sight, seed)
        except Exception as error:
            raise BotError(f"failed: {error!r}") from error

    def stop(self) -> None:
        pass


class FileEntrant:
    """It has a process for each of its seats, so that partners cannot share their secrets."""

    def __init__(self, name: str, file: Path, seconds: float) -> None:
        self.name = name
        self._processes = [BotProcess(name, file, seconds)]
        self._by_seat: dict[Seat, BotProcess] = {}
        self._has_answered = False
        self._hangs = 0
        self._out_because = ""  # If it is set, the bot loses each match without being asked.

    @property
    def imagines(self) -> bool:
        return self._processes[0].imagines

    def sit(self, seats: Sequence[Seat]) -> None:
        if self._out_because:
            raise BotError(self._out_because)
        first = self._processes[0]
        while len(self._processes) < len(seats):
            self._processes.append(BotProcess(self.name, first.file, first.seconds))
        self._by_seat = dict(zip(seats, self._processes, strict=False))
        try:
            for process in self._by_seat.values():
                process.begin_match()
                process.start()
        except BotError as error:
            if not self._has_answered:
                self._out_because = str(error)
            raise

    def choose(self, sight: Sight, seed: bytes) -> Action | None:
        try:
            action = self._by_seat[sight.seat].choose(sight, seed)
        except TooSlowBotError as error:
            self._hangs += 1
            if self._hangs >= MAX_HANGS and not self._has_answered:
                self._out_because = str(error)
            raise
        self._has_answered = True
        return action

    def stop(self) -> None:
        for process in self._processes:
            process.stop()


Entrant = BuiltInEntrant | FileEntrant


def bot_files(typed: str) -> list[Path]:
    """A folder stands for its .py files, and for the bot.py of each folder in it."""
    path = Path(os.path.abspath(os.path.expanduser(typed)))  # noqa: PTH100, PTH111 (links keep their names)
    if os.path.isfile(path):  # noqa: PTH113 (Path's raises on a name that is too long)
        return [path]
    if not os.path.isdir(path):  # noqa: PTH112
        raise CommandError(f"There is no file {printable(typed)}.")
    files = [
        file
        for file in sorted([*path.glob("*.[pP][yY]"), *path.glob("*/bot.py")])
        if file.is_file() and not file.relative_to(path).parts[0].startswith(("_", "."))
    ]
    if not files:
        raise CommandError(f"The folder {printable(typed)} has no .py files.")
    return files


def names_for(files: Sequence[Path], taken: Sequence[str] = ()) -> list[str]:
    """Files with one name are told apart by their folders, and one file's entries by numbers."""
    names, used = [], Counter(taken)
    for file in files:
        on_its_drive = (other for other in files if other.drive == file.drive)
        namesakes = [other.parent for other in on_its_drive if _stem(other) == _stem(file)]
        folder = file.parent.relative_to(os.path.commonpath(namesakes))
        plain = name = printable("/".join([*folder.parts, _stem(file)]))
        while used[name]:
            used[plain] += 1
            name = f"{plain} ({used[plain]})"
        used[name] += 1
        names.append(name)
    return names


def _stem(file: Path) -> str:
    return file.stem if file.suffix.lower() == ".py" else file.name
