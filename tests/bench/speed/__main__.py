"""Runs the benchmark's scenes, with the server on one core and the load on another.

make bench                                     # lists the scenes
make bench ARGS="waits"                        # runs a group of scenes
make bench ARGS="queue --only playhall --size 300"
make bench ARGS="frame --only playhall --runs 1 --profile /tmp/frame.svg"

It exits with 1 if the checkout fails a scene or misses a target.
"""

import argparse
import asyncio
import json
import platform
import signal
import subprocess
import sys
import time
import traceback
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import uvloop
from rich.console import Console

from tests.bench.speed import plot, processes, summary
from tests.bench.speed.contenders import APART, LAST_RELEASE, NAMES, NODE, RIVAL_SITES, Stage
from tests.bench.speed.scene import SCENES, Trial
from tests.bench.speed.scenes import GROUPS
from tests.bench.speed.scenes.features import PARTS
from tests.site import ROOT

PLOT = ROOT / "docs" / "performance.svg"
LONGEST_RUN = 10  # A run is stopped once it has taken so many times its usual time.


def parse():
    parser = argparse.ArgumentParser(
        "python -m tests.bench.speed",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="SCENE", help=f"or a group: {', '.join(GROUPS)}")
    add("--only", type=commas, metavar="A,B", help=f"of {', '.join(NAMES)}")
    add("--release", default=LAST_RELEASE, metavar="COMMIT", help="the code of `release`")
    add("--size", type=positive(int), help="in place of the scene's own")
    add("--scale", type=positive(float), default=1, help="multiplies each scene's size")
    add("--seconds", type=positive(float), help="how long a scene watches, or waits at most")
    add("--parts", type=commas, metavar="A,B", help=f"of `features`: {', '.join(PARTS)}")
    add("--runs", type=positive(int), help="default: 3 for frames, and otherwise 1")
    add("--retries", type=int, help="of a run that the host or generator spoils; default: runs - 1")
    add("--profile", type=Path, metavar="FILE", help="py-spy's last window: .svg, .json or text")
    add("--json", type=Path, default=ROOT / "bench.json", metavar="FILE", help="for raw results")
    add("--plot", type=Path, metavar="FILE", help="default: the docs' own, after a whole `rooms`")
    add("--show", type=Path, metavar="FILE", help="print and plot saved results, measuring nothing")
    options = parser.parse_args()
    unknown = {*options.names} - {*SCENES, *GROUPS} | {*(options.only or ())} - {*NAMES}
    if unknown := unknown | {*(options.parts or ())} - {*PARTS}:
        parser.error(f"there is no {', '.join(sorted(unknown))}")
    named = (name for each in options.names for name in GROUPS.get(each, [each]))
    options.sides = {name: sides_of(SCENES[name], options.only) for name in named}
    sides = {side for each in options.sides.values() for side in each}
    if options.names and not sides:
        parser.error("these scenes are for Playhall alone")
    if any(side.startswith("release") for side in sides) and not commit_of(options.release):
        parser.error(f"this repository has no commit {options.release}")
    if (options.retries or 0) < 0:
        parser.error("--retries is at least 0")
    if len(processes.CORES) < 2:
        parser.error("this needs two cores")
    return options


def commas(text):
    return text.split(",")


def positive(kind):
    def number(text):
        if not 0 < kind(text) < float("inf"):
            raise argparse.ArgumentTypeError("it must be above 0")
        return kind(text)

    return number


def sides_of(scene, only):
    sides = only or scene.sides
    if not RIVAL_SITES.keys() & scene.sides:
        sides = [side for side in sides if side not in RIVAL_SITES]
    return list(dict.fromkeys(APART.get(side, side) if scene.apart else side for side in sides))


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
    }


def take_turn(stage, scene, side, options, earlier):
    size = options.size or max(1, round(scene.size * options.scale))
    seconds, share = options.seconds or scene.seconds, size / scene.size
    start = partial(stage.start, side, **scene.settings)
    run, stolen = {}, processes.watch_for_theft()
    try:
        with processes.cores_kept_awake() if scene.awake else nullcontext(), start() as server:
            trial = Trial(
                server, start, size, seconds, share, options.profile, options.parts, earlier
            )
            limit = LONGEST_RUN * scene.takes * max(1, share) + 2 * (options.seconds or 0)
            run = uvloop.run(asyncio.wait_for(scene.run(trial), limit))
    except Exception as error:  # The other turns are still worth having.
        traceback.print_exc(limit=6)
        run["error"] = str(error) or repr(error)  # Figures that came before a logged fault stay.
    usual = (size, seconds) == (scene.size, scene.seconds)
    usual = usual and not options.profile and not options.parts
    return run | {"size": size, "usual": usual, "stolen": stolen() if scene.awake else 0}


def turns(options):
    """Contenders take turns, and another goes first in each run, so that drift favours none."""
    for name, sides in options.sides.items():
        for run in range(options.runs or SCENES[name].runs):
            for index in range(len(sides)):
                yield name, sides[(index + run) % len(sides)]


def measure_all(options):
    saved = describe(options) | {"results": {}, "spoiled": []}
    progress = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
    with Stage(options.release) as stage:
        for name, side in turns(options):
            scene, runs = SCENES[name], saved["results"].setdefault(name, {}).setdefault(side, [])
            earlier = runs[-1] if runs and "error" not in runs[-1] else None
            allowed = options.retries
            if allowed is None:
                allowed = (options.runs or scene.runs) - 1
            for retries in range(allowed, -1, -1):
                began = time.monotonic()
                run = take_turn(stage, scene, side, options, earlier)
                took, spoiled = time.monotonic() - began, summary.spoiled(run)
                outcome = summary.headline(scene, run)
                progress.print(f"{name}, {NAMES[side]}: {outcome} ({took:.0f} s) {spoiled}")
                if not (spoiled and retries):
                    break
                saved["spoiled"].append(run | {"scene": name, "contender": side})
            runs.append(run)
            options.json.write_text(json.dumps(saved, indent=1))
    return saved


def main():
    options, console = parse(), Console(width=150, highlight=False, markup=False)
    if not (options.names or options.show):
        console.print(summary.list_of_scenes())
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # This stops the servers too.
    saved = json.loads(options.show.read_text()) if options.show else measure_all(options)
    results = saved["results"]
    console.print(f"The checkout is {saved['commit']}, and the release is {saved['release']}.")
    for name, runs in results.items():
        console.print(*summary.tables(name, runs))
    for warning in summary.warnings(results):
        console.print(warning, style="yellow")
    curves = results.get("rooms", {})
    sound = all(summary.sound(SCENES["rooms"], runs) for runs in curves.values())
    if curves and (options.plot or (sound and {"playhall", "colyseus"} <= {*curves})):
        plot.draw(curves, options.plot or PLOT)
    sys.exit(any(summary.failed(SCENES[name], runs) for name, runs in results.items()))


if __name__ == "__main__":
    main()
