"""A bot's file, run in a process of its own. This guards against mistakes, and is no sandbox."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from config.tools.bots.terminal import say
from games import Action, Sight, folders
from games.core.actions import find_action
from games.core.protocol import RefusedError

START_SECONDS = 60  # Python's own start is no fault of the bot, however busy the machine is.
LOAD_SECONDS = 5  # A file may take this long to import, or as long as a decision if that is more.
GRACE_SECONDS = 3  # The process is killed if its own watchdog is this late.
MAX_LINES_SHOWN = 200  # A bot may print this many in each match.
MAX_LINE_BYTES = 2000
ACTIONS_SHOWN = 8
# Any other backslash in a path from `faulthandler` is Windows's separator.
ESCAPED_NAME = r'(?:[^/\\"]|\\x[0-9a-f]{2}|\\u[0-9a-f]{4}|\\U[0-9a-f]{8})+'
SCRIPT = "import sys; sys.path[:] = {path!r}; from config.tools.bots.child import main; main()"


class BotError(Exception):
    """Says what a bot did wrong, in words that follow its name."""


class TooSlowBotError(BotError):
    pass


class BotProcess:
    """The process starts when it is first needed, and again after it has died."""

    def __init__(self, name: str, file: Path, seconds: float) -> None:
        self.name = name
        self.file = file
        self.seconds = seconds
        self.imagines = False  # It is known once the process has started.
        self._process: subprocess.Popen[bytes] | None = None
        self._lines_shown = 0

    def start(self) -> None:
        """Import the bot's file, unless that is done."""
        if self._process:
            return
        path = [*sys.path, str(Path(__file__).parents[3])]
        variables = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"}
        variables.pop("TOKEN", None)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-c", SCRIPT.format(path=path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=variables,
            # Ctrl+C is for the command, which then ends the bot. Windows needs the second option.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._answers = SimpleQueue[bytes]()
        self._printer = Thread(target=self._show, args=[self._process.stderr], daemon=True)
        self._printer.start()
        Thread(target=_read_lines, args=[self._process.stdout, self._answers], daemon=True).start()
        seconds = max(LOAD_SECONDS, self.seconds)
        try:
            self._ask((self.file, folders.mounted), START_SECONDS, "to start")
            self.imagines = bool(self._ask((seconds, b"", None), seconds, "to load"))
        except BotError:
            self.stop()
            raise

    def begin_match(self) -> None:
        self._lines_shown = 0

    def choose(self, sight: Sight, seed: bytes) -> Action | None:
        self.start()
        action: Action | None = self._ask((self.seconds, seed, sight), self.seconds, "to choose")
        return action

    def stop(self) -> int | None:
        """End the process and any that it started. Return its exit code."""
        process, self._process = self._process, None
        if process is None:
            return None
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        assert process.stdin
        with suppress(OSError):
            process.stdin.close()
        self._printer.join(1)  # Its last lines may explain why it stopped.
        return process.wait()

    def _ask(self, job: object, seconds: float, purpose: str) -> Any:
        if self._process and self._process.stdin:
            with suppress(OSError):  # It has died, and what follows finds out how.
                self._process.stdin.write(pickle.dumps(job))
                self._process.stdin.flush()
        last_words = b""
        try:
            while line := self._answers.get(timeout=seconds + GRACE_SECONDS):
                if line.startswith(b"[") and not last_words.startswith(b"Timeout"):
                    answer, fault = json.loads(line)
                    if fault:
                        raise BotError(fault)
                    return answer
                last_words += line
        except Empty:
            last_words = b"Timeout" + last_words
        code, where = self.stop(), self._place_in(last_words.decode(errors="replace"))
        if last_words.startswith(b"Timeout"):
            raise TooSlowBotError(f"took over {seconds:g} s {purpose}{where and ','}{where}")
        raise BotError(f"{'crashed' if where else 'exited'}{where} with the code {code}")

    def _place_in(self, stack: str) -> str:
        """Find the bot's own line in what `faulthandler` wrote, which has escaped file names."""
        folder = str(self.file.parent / "_").encode("ascii", "backslashreplace").decode()[:-1]
        found = re.search(rf'File "{re.escape(folder)}({ESCAPED_NAME})", line (\d+)', stack)
        return f" at {found[1].encode().decode('unicode_escape')}, line {found[2]}" if found else ""

    def _show(self, output: IO[bytes]) -> None:
        with output:
            while line := output.readline(MAX_LINE_BYTES):
                self._lines_shown += 1
                if self._lines_shown <= MAX_LINES_SHOWN:
                    say(f"{self.name}> {line.decode(errors='replace').rstrip().expandtabs()}")
                elif self._lines_shown == MAX_LINES_SHOWN + 1:
                    say(f"{self.name} prints more in this match, which is not shown.")


def _read_lines(stream: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    """A thread does the reading, because Windows cannot wait for a pipe with a time limit."""
    with stream:
        for line in iter(partial(stream.readline, 1 << 16), b""):
            lines.put(line)
    lines.put(b"")


def checked(action: Action | None, sight: Sight) -> Action:
    """Return the action as the rules spell it, or say why it is not legal."""
    if action is None:
        raise BotError("returned None, but choose() must return an action")
    try:
        if found := find_action(action, [*sight.legal, *sight.offers]):
            return found
    except RefusedError as refusal:
        raise BotError(f"chose {action[:80]!r}, which is not legal: {refusal}") from None
    legal = [*sight.legal, *(f"{offer.name}:VALUE" for offer in sight.offers)]
    listed = ", ".join(legal[:ACTIONS_SHOWN]) + (" and more" if legal[ACTIONS_SHOWN:] else "")
    raise BotError(f"chose {action[:80]!r}, but the legal actions were {listed or 'none'}")
