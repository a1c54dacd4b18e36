"""GRhino as a Reversi player, over GTP."""

import os
import re
import shutil
import subprocess

PROGRAM = shutil.which("gtp-rhino", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))


class Rhino:
    def __init__(self, level):
        # Without `-b 0` it picks among its book's moves by a chance that cannot be seeded.
        self._command = [PROGRAM, "-l", str(level), "-b", "0"]

    def __enter__(self):
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._known = 0  # how many of the match's moves it has played or been told
        self._ask("boardsize 8")
        self._ask("clear_board")
        return self

    def __exit__(self, *_):
        self._process.communicate("quit\n")

    def choose(self, sight):
        for number, square in enumerate(re.findall("..", sight.view["transcript"])):
            if number >= self._known:
                passes = sum(before <= number for before in sight.view["passes"])
                self._ask(f"play {_colour(number + passes)} {square}")  # it passes by itself
        self._known = len(sight.view["transcript"]) // 2 + 1
        return self._ask(f"genmove {_colour(sight.seat)}").lower()

    def _ask(self, command):
        print(command, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        self._process.stdout.readline()  # an empty line ends each answer
        if not answer.startswith("="):
            raise RuntimeError(f"GRhino answered {command!r} with {answer!r}")
        return answer[1:].strip()


def _colour(turn):
    return ("black", "white")[turn % 2]
