"""Runs a check's parts in processes of their own, which may hang, crash or hash differently."""

import os
import pickle
import subprocess
import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

from games.check.clock import RacingClock
from games.check.plan import Job
from games.check.rebuilds import Witness
from games.check.report import Fault, Report
from games.check.survey import Survey
from games.check.trail import Trail, last_words

Part = Literal["play", "rebuild", "glance"]
PARTS: tuple[Part, ...] = ("play", "rebuild", "glance", "glance", "glance", "glance")
START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from games.check.processes import work; work()"
)


class Sources(dict[str, tuple[str | None, list[str] | None]]):
    """Finds modules where the caller did, as a game's folder or test need not be on the path."""

    def add(self, kind: type) -> None:
        if kind.__module__ == "__main__" or "<locals>" in kind.__qualname__:
            raise ValueError(
                f"Other processes must import {kind.__name__} to check it. "
                "Define it at the top level of a module, other than the script being run."
            )
        name = kind.__module__
        while name:
            if module := sys.modules.get(name):
                folders = list(module.__path__) if hasattr(module, "__path__") else None
                self[name] = getattr(module, "__file__", None), folders
            name = name.rpartition(".")[0]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self:
            return None
        file, folders = self[name]
        if file:
            return spec_from_file_location(name, file, submodule_search_locations=folders)
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = folders or []
        return spec


class Order(NamedTuple):
    part: Part
    folder: Path
    sources: Sources
    patience: float
    job: bytes  # pickled, since reading it imports the game


def run(job: Job) -> Report:
    sources = Sources()
    for kind in filter(None, (job.rules, job.bot)):
        sources.add(kind)
    report = Report.of(job.rules)
    with TemporaryDirectory(prefix="playhall-check-") as folder:
        for hash_seed, part in enumerate(PARTS, 1):
            order = Order(part, Path(folder), sources, job.effort.patience, pickle.dumps(job))
            answer = _ask(order, hash_seed, quiet=job.effort.seed is None or part != "play")
            if isinstance(answer, Report):
                report = answer
            else:
                report.fault = answer
            if report.fault:
                break
    return report


def _ask(order: Order, hash_seed: int, quiet: bool) -> Report | Fault | None:
    answer = order.folder / "answer"
    answer.unlink(missing_ok=True)
    path = [*sys.path, str(Path(__file__).parents[2])]
    done = subprocess.run(
        [sys.executable, "-P", "-c", START],
        input=pickle.dumps(path) + pickle.dumps(order),
        env={**os.environ, "PYTHONHASHSEED": str(hash_seed)},
        stdout=subprocess.DEVNULL if quiet else None,  # what the rules print
        stderr=subprocess.PIPE if quiet else None,
        check=False,
    )
    if answer.exists():
        found: Report | Fault | None = pickle.loads(answer.read_bytes())
        return found
    if not (order.folder / "trail").exists():
        raise RuntimeError(f"The checking process did not start. {done.stderr or ''!r}")
    return last_words(order.folder, order.patience, done.returncode)


def work() -> None:
    order: Order = pickle.load(sys.stdin.buffer)
    sys.meta_path.insert(0, order.sources)
    trail, clock = Trail(order.folder, order.patience), RacingClock()
    if order.part != "play":
        clock.install()
    answer: Any
    try:
        job: Job = pickle.loads(order.job)
        trail.beat()
        if order.part == "play":
            with (order.folder / "records").open("wb") as log:
                answer = Survey(job, trail, log).run()
        else:
            with (order.folder / "records").open("rb") as records:
                answer = Witness(job.rules, trail, clock).run(records, order.part == "rebuild")
    except Exception as error:
        answer = trail.fault(error)
    (order.folder / "answer").write_bytes(pickle.dumps(answer))
