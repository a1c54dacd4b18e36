"""The code of a bot's own process. It does not import Django, so it starts quickly.

Pickled jobs come in on stdin. Each is answered on stdout with a line of JSON: `[answer, fault]`.
The first job only loads the bot, and its answer says whether the bot imagines.

The interpreter's own watchdog ends a job that takes too long, even one that is stuck in C, and
first writes where it was.
"""

import faulthandler
import json
import os
import pickle
import random
import reprlib
import signal
import sys
import traceback
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from inspect import isabstract
from io import TextIOBase
from pathlib import Path
from typing import NoReturn

from games import Action, Bot, Rng, Sight, folders
from games.declarations import subclasses_in

MAX_TEXT = 1000  # A longer action is not legal anyway, and a longer message is not read.


class MistakeError(Exception):
    """The bot is wrong in a way that no traceback would explain."""


class NoInput(TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise OSError("a bot cannot read input, because nobody is there to type it")

    readline = read


def main() -> None:
    # The bot gets other streams, so that nothing it prints or reads can be mistaken for a message.
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin = NoInput()
    faulthandler.enable(answers, all_threads=False)
    with suppress(EOFError, OSError):  # On Windows a broken pipe is a plain OSError.
        os.write(answers, b"[null, null]\n")
        file, mounted = pickle.load(jobs)
        bot = None
        while True:
            seconds, seed, sight = pickle.load(jobs)
            faulthandler.dump_traceback_later(seconds, exit=True, file=answers)
            random.seed(seed)  # A bot that uses `random` then plays the same in the same contest.
            answer = fault = None
            try:
                bot = bot or _load(file, mounted)
                answer = _choose(bot, sight, seed) if sight else bool(bot.imagines)
            except BaseException as error:
                fault = _describe(error, file)
            faulthandler.cancel_dump_traceback_later()
            os.write(answers, json.dumps([answer, fault]).encode() + b"\n")
    # The command has gone, so nothing else would end the processes that the bot has started.
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def _load(file: Path, mounted: dict[str, Path]) -> type[Bot]:
    for package, folder in mounted.items():
        folders.mount(package, folder)
    sys.dont_write_bytecode = True
    sys.path.append(str(file.parent))  # It comes last, as a bot's file may be called random.py.
    package = folders.package_name(file.parent)
    folders.mount(package, file.parent)
    loader = SourceFileLoader(f"{package}.__bot__", str(file))
    spec = spec_from_loader(loader.name, loader, is_package=False)
    assert spec
    sys.modules[loader.name] = module = module_from_spec(spec)
    loader.exec_module(module)
    found = subclasses_in(loader.name, Bot)
    if len(found) != 1:
        names = " and ".join(each.__name__ for each in found) or "none"
        raise MistakeError(f"must define one subclass of games.Bot, but {file.name} has {names}")
    if isabstract(found[0]):
        raise MistakeError(f"lacks the method choose(self, sight) in {file.name}")
    return found[0]


def _choose(bot: type[Bot], sight: Sight, seed: bytes) -> Action | None:
    sight = sight if bot.imagines else sight._replace(redrawn=b"")
    action: object = bot("hard", Rng(seed)).choose(sight)
    if not isinstance(action, str | None):
        raise MistakeError(f"returned {reprlib.repr(action)}, but an action is a string")
    return action and action[:MAX_TEXT].encode().decode()  # This refuses what is not Unicode.


def _describe(error: BaseException, file: Path) -> str:
    if isinstance(error, MistakeError):
        return str(error)
    places = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
    text = "".join(traceback.format_exception_only(error))
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        text = f"{type(error).__name__}: {error.msg}"
    own = [(Path(name).name, line) for name, line in places if Path(name).parent == file.parent]
    where = " at {}, line {}".format(*own[-1]) if own else ""
    if isinstance(error, SystemExit):
        return f"exited{where}"
    return f"failed{where}: {' '.join(text[:MAX_TEXT].split())}"
