"""Prints the medians of the runs, their ratios, and how they stand against the targets."""

from statistics import median

from rich import box
from rich.table import Column, Table

from tests.bench.speed.contenders import NAMES
from tests.bench.speed.processes import MOST_STOLEN
from tests.bench.speed.scene import SCENES
from tests.bench.speed.scenes import GROUPS

# Each of these pairs that has run gets a column of ratios.
RATIOS = [
    ("playhall", "release"),
    ("apart", "release-apart"),
    *((ours, rival) for ours in ("playhall", "apart") for rival in ("colyseus", "socketio")),
    ("long-read", "playhall"),
    ("long-write", "playhall"),
]
MISSED = "MISSED"


def list_of_scenes():
    table = Table("Scene", "Group", "What happens", "Size", "Sides", "A run, s", box=box.SIMPLE)
    for name in dict.fromkeys([*GROUPS["all"], *SCENES]):
        scene = SCENES[name]
        groups = (group for group, names in GROUPS.items() if name in names and group != "all")
        what, size = scene.run.__doc__.splitlines()[0], f"{scene.size:,} {scene.unit}"
        takes = f"{scene.runs} x " * (scene.runs > 1) + str(scene.takes)
        table.add_row(name, ", ".join(groups), what, size, ", ".join(scene.sides), takes)
    return table


def headline(scene, run):
    key, figure = next(iter(scene.figures.items()))
    return "failed" if "error" in run else f"{figure.label}: {_number(run.get(key))}"


def tables(name, runs_by_side):
    scene = SCENES[name]
    sides = [side for side in NAMES if side in runs_by_side]
    pairs = [pair for pair in RATIOS if {*pair} <= {*sides}]
    size = runs_by_side[sides[0]][0]["size"]
    table = _table(f"{name}: {size:,} {scene.unit}", *sides, *map(" / ".join, pairs), "target")
    for key, figure in scene.figures.items():
        values = {side: _values(runs_by_side[side], key) for side in sides}
        if any(values.values()) or _target(figure):
            ratios = (_ratio(_middle(values[one]), _middle(values[other])) for one, other in pairs)
            target = ": ".join(filter(None, [_target(figure), verdict(scene, key, runs_by_side)]))
            table.add_row(figure.label, *map(_with_spread, values.values()), *ratios, target)
    yield table
    if any("features" in run for runs in runs_by_side.values() for run in runs):
        yield _features_table({side: runs_by_side[side] for side in sides}, pairs)


def _features_table(runs_by_side, pairs):
    """The slowest on the first contender's large site comes first, with commands after the rest."""
    found = {side: [run.get("features", {}) for run in runs] for side, runs in runs_by_side.items()}
    names = dict.fromkeys(name for runs in found.values() for run in runs for name in run)

    def time_of(side, name, site):
        return _middle(_values([run.get(name, {}) for run in found[side]], site))

    def order(name):
        return name.startswith("command"), -(time_of(next(iter(found)), name, "large") or 1e99)

    sites = ("small", "large")
    table = _table(
        "milliseconds",
        *(f"{side}\n{heading}" for side in found for heading in (*sites, "large / small")),
        *(f"{one} / {other}\n{site}" for one, other in pairs for site in sites),
    )
    for name in sorted(names, key=order):
        cells = []
        for side in found:
            small, large = (time_of(side, name, site) for site in sites)
            cells += [_number(small), _number(large), _ratio(large, small)]
        for pair in pairs:
            cells += [_ratio(*(time_of(side, name, site) for side in pair)) for site in sites]
        table.add_row(name, *cells)
    return table


def _table(first, *others):
    columns = (Column(heading, justify="right") for heading in others)
    return Table(
        Column(first, overflow="fold"), *columns, box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1)
    )


def _values(runs, key):
    return [run[key] for run in runs if run.get(key) is not None]


def _middle(values):
    return median(values) if values and not isinstance(values[0], str) else None


def _number(value):
    if value is None or isinstance(value, str):
        return value or "-"
    decimals = 0 if value >= 100 or value == int(value) else 1 if value >= 10 else 2
    return f"{value:,.{decimals}f}"


def _with_spread(values):
    if len(values) < 2 or _middle(values) is None:
        return _number(values[0] if values else None)
    return f"{_number(median(values))} ({_number(min(values))} to {_number(max(values))})"


def _ratio(one, other):
    return f"{one / other:.2f}" if one is not None and other else ""


def _target(figure):
    for word, bound in (("at most", figure.most), ("at least", figure.least)):
        if bound is not None:
            return f"{word} {round(bound, 2):,g}" + f" x {figure.of}" * bool(figure.of)
    return ""


def verdict(scene, key, runs_by_side):
    """It is empty if there is no target, or if these runs cannot settle it."""
    figure = scene.figures[key]
    judged = [scene.sides[0]] if figure.of else [scene.sides[0], "apart"]
    ours = next((runs_by_side[side] for side in judged if side in runs_by_side), [])
    theirs = runs_by_side.get(figure.of, []) if figure.of else ours
    unit = _middle(_values(theirs, key)) if figure.of else 1
    if not (_target(figure) and unit and sound(scene, ours) and sound(scene, theirs)):
        return ""
    if len(values := _values(ours, key)) < len(ours):
        return MISSED  # The scene gave up waiting.
    value = median(values) / unit
    met = value >= figure.least if figure.most is None else value <= figure.most
    return "met" if met else MISSED


def spoiled(run):
    """Says why a run is not a fair measure, if so. It never looks at the server's own figures."""
    if run["stolen"] > MOST_STOLEN:
        return f"the machine's host kept {run['stolen']:.0%} of the CPU"
    return "the generator was the limit" if run.get("generator_was_the_limit") else ""


def sound(scene, runs):
    """Whether the runs can be held against the targets.

    Medians of several runs are fine comparisons, which a spoiled run or a socket's error could tip.
    """
    return len(runs) >= scene.runs and all(
        run["usual"]
        and "error" not in run
        and (scene.runs == 1 or not (spoiled(run) or run.get("faults")))
        for run in runs
    )


def failed(scene, runs_by_side):
    ours = (runs for side, runs in runs_by_side.items() if not side.startswith("release"))
    return any("error" in run for runs in ours for run in runs) or any(
        verdict(scene, key, runs_by_side) == MISSED for key in scene.figures
    )


def warnings(results):
    for name, runs_by_side in results.items():
        for side, runs in runs_by_side.items():
            for number, run in enumerate(runs, 1):
                where = f"{name}, {NAMES[side]}, run {number}"
                if "error" in run:
                    yield f"{where}: failed. {run['error']}"
                if why := spoiled(run):
                    yield f"{where}: {why}."
                if run.get("faults"):
                    report = run["report"]
                    yield f"{where}: errors {report['errors']}, closes {report['closes']}."
                yield from (f"{where}: {note}" for note in run.get("notes", ()))
