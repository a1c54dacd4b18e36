"""Runs the stages of a check in child processes.

A game may hang or crash its process, and the rebuilds need different hash seeds.
"""

import os
import pickle
import subprocess
import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from games.check.nondeterminism import FalseClock, Rebuilder
from games.check.plan import Job
from games.check.progress import Progress, fault_of_dead_process
from games.check.report import Fault, Report
from games.check.runner import Runner

# "rebuild" rebuilds every match. "sample" rebuilds the first few, to try one more hash seed.
Stage = Literal["play", "rebuild", "sample"]
STAGES: tuple[Stage, ...] = ("play", "rebuild", "sample", "sample", "sample", "sample")
CHILD_SCRIPT = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from games.check.processes import child_main; child_main()"
)


class ModuleFinder(dict[str, tuple[str | None, list[str] | None]]):
    """Tells a child where the parent found the game's modules, which may not be on `sys.path`."""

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


class Task(NamedTuple):
    stage: Stage
    folder: Path
    finder: ModuleFinder
    timeout: float
    job: bytes  # Unpickling it imports the game, which must wait until the child is set up.


def run(job: Job) -> Report:
    finder = ModuleFinder()
    for kind in filter(None, (job.rules, job.bot)):
        finder.add(kind)
    report = Report.of(job.rules)
    with TemporaryDirectory(prefix="playhall-check-") as folder:
        for hash_seed, stage in enumerate(STAGES, 1):
            task = Task(stage, Path(folder), finder, job.effort.patience, pickle.dumps(job))
            answer = _run_child(task, hash_seed, quiet=job.effort.seed is None or stage != "play")
            if isinstance(answer, Report):
                report = answer
            else:
                report.fault = answer
            if report.fault:
                break
    return report


def _run_child(task: Task, hash_seed: int, quiet: bool) -> Report | Fault | None:
    """If `quiet`, whatever the rules print is thrown away."""
    answer = task.folder / "answer"
    answer.unlink(missing_ok=True)
    path = [*sys.path, str(Path(__file__).parents[2])]
    done = subprocess.run(
        [sys.executable, "-P", "-c", CHILD_SCRIPT],
        input=pickle.dumps(path) + pickle.dumps(task),
        env={**os.environ, "PYTHONHASHSEED": str(hash_seed)},
        stdout=subprocess.DEVNULL if quiet else None,
        stderr=subprocess.PIPE if quiet else None,
    )
    if answer.exists():
        found: Report | Fault | None = pickle.loads(answer.read_bytes())
        return found
    if not (task.folder / "progress").exists():
        raise RuntimeError(f"The checking process did not start. {done.stderr or ''!r}")
    return fault_of_dead_process(task.folder, task.timeout, done.returncode)


def child_main() -> None:
    task: Task = pickle.load(sys.stdin.buffer)
    sys.meta_path.insert(0, task.finder)
    progress = Progress(task.folder, task.timeout)
    clock = None if task.stage == "play" else FalseClock()
    answer: Report | Fault | None
    try:
        job: Job = pickle.loads(task.job)
        progress.reset_watchdog()
        if clock is None:
            with (task.folder / "records").open("wb") as output:
                answer = Runner(job, progress, output).run()
        else:
            with (task.folder / "records").open("rb") as records:
                answer = Rebuilder(job.rules, progress, clock).run(records, task.stage == "sample")
    except Exception as error:
        answer = progress.fault(error)
    (task.folder / "answer").write_bytes(pickle.dumps(answer))
