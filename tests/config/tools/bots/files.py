"""Bots' files, and the `playhall` command as a pupil runs it."""

import os
import subprocess
import sys

import psutil

from tests.site import PATIENCE, ROOT, eventually

EXAMPLE = ROOT / "examples/corners.py"
ANY = "return sight.random_action(self.rng)"


def write_bot(file, body=ANY, top=""):
    """The body of `choose` is on line 5."""
    file.parent.mkdir(parents=True, exist_ok=True)
    head = f"import os, sys, time; {top}\nfrom games import Bot\nclass Mine(Bot):\n"
    file.write_text(f"{head}    def choose(self, sight):\n        {body}\n", encoding="utf-8")
    return file


class Command:
    def __init__(self, folder, *arguments, **variables):
        self._errors = folder / f"errors-{id(self)}"
        with self._errors.open("w") as errors:
            self.process = psutil.Popen(
                [sys.executable, ROOT / "manage.py", *arguments],
                cwd=folder,
                env={**os.environ, "PLAYHALL_DATA_DIR": str(folder / "data"), **variables},
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
            )

    @property
    def errors(self):
        return self._errors.read_text(encoding="utf-8")

    def wait_for(self, text):
        def found():
            has_ended = self.process.poll() is not None
            assert text in self.errors or not has_ended, self.errors
            return text in self.errors

        eventually(found, text)

    def output(self, code=0):
        output = self.process.communicate(timeout=PATIENCE)[0]
        assert self.process.returncode == code, self.errors
        assert "Traceback" not in self.errors, self.errors
        return output

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.communicate(timeout=PATIENCE)
