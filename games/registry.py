"""Finds and loads the installed games, which are those named in PLAYHALL_GAMES."""

import logging
import os
import re
import traceback
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from inspect import isabstract
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from games import folders
from games.catalogues import CatalogueError, Catalogues
from games.core.bot import Bot
from games.core.contract import GAME_FAULTS, Game, Options
from games.core.notation import Notation
from games.declarations import mistakes, notation_mistakes, subclasses_in
from games.net.consumer import GameConsumer
from games.search.bot import default_bot

logger = logging.getLogger(__name__)

HOME = Path(__file__).resolve().parent
BUILT_IN = HOME / "builtin"
PYTHON_FILE = re.compile(r"\.py[ciw]?\b", re.IGNORECASE)


class Installed(NamedTuple):
    rules: type[Game]
    consumer: type[GameConsumer]
    bot: type[Bot]
    folder: Path  # The absolute path of the folder that holds rules.py.
    catalogues: Catalogues
    notation: Notation | None = None

    @property
    def static(self) -> Path:
        """The folder of files that the site serves for this game."""
        return self.folder / "static"


def installed() -> Mapping[str, Installed]:
    """Return the games by slug, in the order of the setting."""
    return _load_all(tuple(settings.PLAYHALL_GAMES))


def capacity(rules: type[Game], options: Options) -> int:
    """Ask the rules for a page or a queue, which one game's fault must not stop or hold up."""
    return min(max(_capacity(rules, *options.items()), rules.players[0]), rules.players[-1])


@lru_cache(maxsize=1000)  # With custom choices, there is no end to the sets of options.
def _capacity(rules: type[Game], *options: tuple[str, int | str]) -> int:
    try:
        return rules.capacity(rules.with_defaults(dict(options)))
    except GAME_FAULTS:
        logger.exception("The game %s failed to give a room's capacity", rules.slug)
        return rules.players[-1]


def built_in_names() -> list[str]:
    return sorted(rules.parent.name for rules in BUILT_IN.glob("*/rules.py"))


def load(entry: str | Path) -> Installed:
    """Load a game by a built-in's name, a folder or an importable package, tried in that order.

    It needs no settings. Any fault in the game is raised as ImproperlyConfigured.
    """
    entry = str(entry).strip()
    try:
        package, folder = locate(entry)
        if package is None:
            package = folders.package_name(folder)
            folders.mount(package, folder)
        return _assemble(package, folder)
    except (ImproperlyConfigured, CatalogueError) as error:
        raise ImproperlyConfigured(f"Cannot load the game {entry!r}. {error}") from None
    except Exception as error:
        raise ImproperlyConfigured(
            f"Cannot load the game {entry!r}.\n{_traceback(error)}"
        ) from error


@cache
def _load_all(entries: tuple[str, ...]) -> Mapping[str, Installed]:
    games: dict[str, Installed] = {}
    for entry in entries:
        try:
            game = load(entry)
        except ImproperlyConfigured as error:
            raise ImproperlyConfigured(f"PLAYHALL_GAMES: {error}") from error.__cause__
        if (first := games.setdefault(game.rules.slug, game)).folder != game.folder:
            raise ImproperlyConfigured(
                f"PLAYHALL_GAMES: the games in {first.folder} and {game.folder} both have the slug "
                f"{game.rules.slug!r}. Change one's slug, or leave it out."
            )
    return games


def locate(entry: str) -> tuple[str | None, Path]:
    """Return the game's package (None for a bare folder) and its folder, without importing it."""
    folder = BUILT_IN / entry.lower() if entry.lower() in built_in_names() else folder_named(entry)
    if folder.name == "rules.py":
        folder = folder.parent
    if (folder / "rules.py").is_file():
        # Python can already import a folder in BUILT_IN. A second name would copy its classes.
        return f"games.builtin.{folder.name}" if folder.parent == BUILT_IN else None, folder
    for place in _package_folders(entry):
        if (place / "rules.py").is_file():
            return entry, place
    if folder.is_dir():
        raise ImproperlyConfigured(f"The folder {folder} has no rules.py.")
    raise ImproperlyConfigured(
        f"It is neither a built-in game ({', '.join(built_in_names())}) nor an importable package "
        f"with a rules.py, and there is no folder {folder}. Separate several games with commas."
    )


def folder_named(typed: str) -> Path:
    return Path(os.path.expanduser(typed)).resolve()  # noqa: PTH111 (Path's raises on ~nobody)


def _package_folders(name: str) -> list[Path]:
    if not all(part.isidentifier() for part in name.split(".")):
        return []
    try:
        spec = find_spec(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):  # not a parent, but what a parent needs
            raise
        return []
    return folders.locations(spec) if spec else []


def _assemble(package: str, folder: Path) -> Installed:
    def part(name: str, base: type) -> type[Any] | None:
        module = f"{package}.{name}"
        return _subclass(module, base, folder / f"{name}.py") if find_spec(module) else None

    rules = _subclass(f"{package}.rules", Game, folder / "rules.py")
    if found := mistakes(rules):
        raise ImproperlyConfigured("\n  ".join([f"In {folder / 'rules.py'}:", *found]))
    default = type(f"{rules.__name__}Consumer", (GameConsumer,), {})
    consumer: type[GameConsumer] = part("consumer", GameConsumer) or default
    consumer.rules = rules
    notation = part("notation", Notation)
    if notation and (found := notation_mistakes(rules, notation)):
        raise ImproperlyConfigured("\n  ".join([f"In {folder / 'notation.py'}:", *found]))
    bot = part("bot", Bot) or default_bot(rules)
    catalogues = Catalogues(folder / "locale")
    game = Installed(rules, consumer, bot, folder, catalogues, notation() if notation else None)
    for file in game.static.rglob("*"):
        if PYTHON_FILE.search(file.name):
            raise ImproperlyConfigured(f"Move {file} out of static/, which anybody can download.")
    return game


def _subclass(module: str, base: type, file: Path) -> type[Any]:
    found = subclasses_in(module, base)
    if len(found) != 1:
        kind = "TurnGame or TickGame" if base is Game else base.__name__
        names = " and ".join(each.__name__ for each in found) or "none"
        raise ImproperlyConfigured(f"{file} must define one {kind}, but has {names}.")
    if isabstract(found[0]):
        missing = ", ".join(f"{name}()" for name in sorted(vars(found[0])["__abstractmethods__"]))
        raise ImproperlyConfigured(f"{found[0].__name__} in {file} lacks {missing}.")
    return found[0]


def _traceback(error: Exception) -> str:
    """Format the traceback without the frames that only did the importing."""
    trace = traceback.TracebackException.from_exception(error)
    ours = ("<frozen ", __file__, folders.__file__, import_module.__code__.co_filename)
    trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(ours)]
    lines = list(trace.format())
    missing = error.name if isinstance(error, ModuleNotFoundError) and trace.stack else None
    if missing and (Path(trace.stack[-1].filename).parent / f"{missing}.py").is_file():
        lines.append(f"Import a game's own modules with a dot: from .{missing} import ...")
    return "".join(lines).rstrip()
