"""Measures Playhall beside Colyseus and Socket.IO: the server on one core, the load on another.

make bench
make bench ARGS="frame --only playhall,release"
make bench ARGS="frame --only playhall --runs 1 --profile /tmp/frame.svg"
"""

import argparse
import json
import platform
import signal
import subprocess
import sys
import time
from pathlib import Path

import uvloop
from rich.console import Console

from config.tools.client import ToolError
from tests.bench.speed import measures, plot, processes, summary
from tests.bench.speed.contenders import LAST_RELEASE, NAMES, NODE, RIVAL_SITES, Stage
from tests.bench.speed.rooms import rooms
from tests.site import ROOT

# Each measure, and its contenders unless others are named.
MEASURES = {
    "frame": (measures.frame, ["playhall", "apart", "colyseus", "socketio"]),
    "rooms": (rooms, ["playhall", "colyseus"]),
    "spectators": (measures.spectators, ["playhall", "socketio"]),
    "memory": (measures.memory, ["playhall", "colyseus"]),
    "sizes": (measures.sizes, ["playhall"]),
    "reversi": (measures.reversi, ["playhall"]),
}
PLAYHALL_ALONE = ("sizes", "reversi")
PLOT = ROOT / "docs" / "performance.svg"


def parse():
    parser = argparse.ArgumentParser(
        "python -m tests.bench.speed",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("measures", nargs="*", metavar="MEASURE", help=f"of {', '.join(MEASURES)}; default: all")
    add("--only", type=lambda text: text.split(","), metavar="A,B", help=f"of {', '.join(NAMES)}")
    add("--release", default=LAST_RELEASE, metavar="COMMIT", help="the code of `release`")
    add("--runs", type=int, default=3)
    add("--retries", type=int, default=2, help="of a run that the host or the generator spoils")
    add("--profile", type=Path, metavar="FILE", help="py-spy's last window: .svg, .json or text")
    add("--json", type=Path, default=ROOT / "bench.json", metavar="FILE", help="for raw results")
    add("--plot", type=Path, metavar="FILE", help="default: the docs' own, after a whole `rooms`")
    add("--show", type=Path, metavar="FILE", help="print and plot saved results, measuring nothing")
    add("--scale", type=float, default=1, help="a share of the load, to try the benchmark itself")
    options = parser.parse_args()
    if unknown := {*options.measures} - {*MEASURES} | {*(options.only or ())} - {*NAMES}:
        parser.error(f"there is no {', '.join(sorted(unknown))}")
    if "release" in (options.only or ()) and not commit_of(options.release):
        parser.error(f"this repository has no commit {options.release}")
    if options.retries < 0:
        parser.error("--retries is at least 0")
    if options.runs < 1 or not 0 < options.scale <= 1:
        parser.error("--runs is at least 1, and --scale is above 0 and at most 1")
    if len(processes.CORES) < 2:
        parser.error("this needs two cores")
    return options


def turns(options):
    """Contenders take turns, and another goes first in each run, so that drift favours none."""
    for measure in dict.fromkeys(options.measures or MEASURES):
        names = list(dict.fromkeys(options.only or MEASURES[measure][1]))
        if measure in PLAYHALL_ALONE:
            names = [name for name in names if name not in RIVAL_SITES]
        for run in range(options.runs):
            for index in range(len(names)):
                yield measure, names[(index + run) % len(names)]


def output(*command):
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()


def commit_of(name):
    return output("git", "rev-parse", "--verify", "--short", f"{name}^{{commit}}")


def describe(options):
    return {
        "commit": output("git", "describe", "--always", "--dirty"),
        "release": commit_of(options.release),
        "system": platform.platform(),
        "python": platform.python_version(),
        "node": output(NODE, "--version"),
        "scale": options.scale,
        "profiled": bool(options.profile),
    }


def take_turn(stage, measure, name, options, earlier):
    stolen = processes.watch_for_theft()
    try:
        with stage.start(name) as server:
            trial = measures.Trial(server, options.scale, options.profile, earlier)
            run = uvloop.run(MEASURES[measure][0](trial))
    except (ToolError, RuntimeError) as error:  # the other turns are still worth having
        run = {"error": str(error)}
    return run | {"stolen": stolen()}


def measure_all(options):
    saved = describe(options) | {"results": {}, "spoiled": []}
    progress = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
    with Stage(options.release) as stage, processes.cores_kept_awake():
        for measure, name in turns(options):
            runs = saved["results"].setdefault(measure, {}).setdefault(name, [])
            earlier = runs[-1] if runs and "error" not in runs[-1] else None
            figure, label = next(iter(summary.FIGURES[measure].items()))
            for retries in range(options.retries, -1, -1):
                began = time.monotonic()
                run = take_turn(stage, measure, name, options, earlier)
                outcome = run.get("error") or f"{label}: {run[figure] or 0:,.1f}"
                took, spoiled = time.monotonic() - began, summary.spoiled(run)
                progress.print(f"{measure}, {NAMES[name]}: {outcome} ({took:.0f} s) {spoiled}")
                if not (spoiled and retries):
                    break
                saved["spoiled"].append(run | {"measure": measure, "contender": name})
            runs.append(run)
            options.json.write_text(json.dumps(saved, indent=1))
    return saved


def main():
    options = parse()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    saved = json.loads(options.show.read_text()) if options.show else measure_all(options)
    results, console = saved["results"], Console(width=150, highlight=False, markup=False)
    console.print(summary.figures_table(results))
    for line in summary.against_release(results, saved.get("release")):
        console.print(line)
    if saved["scale"] != 1 or saved["profiled"]:
        console.print("The load was scaled or profiled, so it is not held against the targets.")
    elif (targets := summary.targets_table(results)).rows:
        console.print(targets)
    for warning in summary.warnings(results):
        console.print(warning, style="yellow")
    curves = results.get("rooms", {})
    whole = {"playhall", "colyseus"} <= {*curves} and saved["scale"] == 1 and not saved["profiled"]
    if curves and (options.plot or (whole and all(map(summary.sound, curves.values())))):
        plot.draw(curves, options.plot or PLOT)
    runs = (run for names in results.values() for runs in names.values() for run in runs)
    sys.exit(any("error" in run for run in runs))


if __name__ == "__main__":
    main()
