"""Prints the medians of the runs, and how they stand against the targets."""

from statistics import median

from rich.table import Table

from tests.bench.speed.contenders import NAMES
from tests.bench.speed.processes import MOST_STOLEN

ECHO = {"echo_p50": "echo p50, ms", "echo_p99": "echo p99, ms"}
FLOW = {"frames_a_second": "frames a second", "gap_p99": "gap p99, ms"}
ROLES = {f"us_in_{role}": f"  in {role}" for role in ("web", "worker", "redis", "postgresql")}
FIGURES = {
    "frame": {
        "us_a_frame": "CPU a frame, µs",
        **ROLES,
        "frame_bytes": "mean frame, bytes",
        **FLOW,
        **ECHO,
    },
    "rooms": {"rooms": "rooms held"}
    | {f"us_at_{rooms}": f"CPU a frame at {rooms} rooms, µs" for rooms in (20, 100, 200)},
    "spectators": {"us_a_frame": "CPU a frame, µs", **FLOW},
    "memory": {
        "kb_a_socket": "kB a socket",
        "kb_less_young": "less V8's young generation",
        "frames_a_second": "frames a second",
    },
    "sizes": {"frame_bytes": "mean frame of snake, bytes"},
    "reversi": {"echo_p50": "move to frame p50, ms", "echo_p99": "move to frame p99, ms"},
}
# What, the measure and its figure, whose, as a multiple of whose, the target and the stretch.
TARGETS = (
    ("CPU a frame, one process", "frame", "us_a_frame", "playhall", "colyseus", 1.25, 0.9),
    ("CPU a frame, web and worker apart", "frame", "us_a_frame", "apart", "colyseus", 1.6, 1.1),
    ("CPU a frame, 200 rooms over 20", "rooms", "rise", "playhall", None, 1, 1),
    ("Rooms a core holds", "rooms", "rooms", "playhall", "colyseus", 0.8, 1.3),
    ("CPU a frame, 1,000 spectators", "spectators", "us_a_frame", "playhall", "socketio", 1.2, 0.9),
    ("Memory a socket", "memory", "kb_a_socket", "playhall", "colyseus", 0.6, 0.4),
    ("  less V8's young generation", "memory", "kb_less_young", "playhall", "colyseus", 0.6, 0.4),
    ("Mean frame, arena of 4, bytes", "frame", "frame_bytes", "playhall", None, 300, 200),
    ("Mean frame, snake of 32, bytes", "sizes", "frame_bytes", "playhall", None, 2000, 1000),
    ("Reversi, move to frame p99, ms", "reversi", "echo_p99", "playhall", None, 50, 20),
)


def _values(results, measure, contender, figure):
    runs = results.get(measure, {}).get(contender, [])
    return [run[figure] for run in runs if run.get(figure) is not None]


def _with_spread(values):
    if not values:
        return ""
    low, middle, high = (
        f"{value:,.{0 if value >= 100 else 1}f}"
        for value in (min(values), median(values), max(values))
    )
    return f"{middle} ({low} to {high})" if len(values) > 1 else middle


def figures_table(results):
    contenders = [name for name in NAMES if any(name in runs for runs in results.values())]
    table = Table("Measure", "Median (least to most)", *map(NAMES.get, contenders))
    for measure in results:
        for row, (figure, label) in enumerate(FIGURES[measure].items()):
            cells = (_with_spread(_values(results, measure, name, figure)) for name in contenders)
            table.add_row("" if row else measure, label, *cells)
        table.add_section()
    return table


def against_release(results, commit):
    """Yields a line for each measure that both ran, with the ratio of its main figure."""
    for measure in results:
        figure, label = next(iter(FIGURES[measure].items()))
        ours, theirs = (_values(results, measure, name, figure) for name in ("playhall", "release"))
        if ours and theirs and median(theirs) > 0:
            ratio = median(ours) / median(theirs)
            yield f"{measure}: {label}: Playhall is {ratio:.2f} x the release ({commit})"


def spoiled(run):
    """Says why a run is not a fair measure, if so. It never looks at the server's own figures."""
    if run["stolen"] > MOST_STOLEN:
        return f"the machine's host kept {run['stolen']:.0%} of the CPU"
    return "the generator was the limit" if run.get("generator_was_the_limit") else ""


def sound(runs):
    return len(runs) >= 3 and not any(
        "error" in run or run.get("faults") or spoiled(run) for run in runs
    )


def targets_table(results):
    table = Table("Playhall", "Measured", "Target", "Stretch")
    for label, measure, figure, contender, rival, *goals in TARGETS:
        ours = _values(results, measure, contender, figure)
        theirs = _values(results, measure, rival, figure) if rival else [1]
        if not (ours and theirs and median(theirs) > 0):
            continue
        value, more_is_better = median(ours) / median(theirs), goals[1] > goals[0]
        met = {goal: value >= goal if more_is_better else value <= goal for goal in goals}
        verdicts = (f"{goal:,}: {'met' if met[goal] else 'missed'}" for goal in goals)
        if not all(sound(results[measure][name]) for name in (contender, rival) if name):
            verdicts = (f"{goal:,}: needs 3 sound runs" for goal in goals)
        table.add_row(
            label, f"{value:.2f} x {NAMES[rival]}" if rival else f"{value:,.2f}", *verdicts
        )
    return table


def warnings(results):
    for measure, contenders in results.items():
        for name, runs in contenders.items():
            for number, run in enumerate(runs, 1):
                where = f"{measure}, {NAMES[name]}, run {number}"
                if "error" in run:
                    yield f"{where}: failed. {run['error']}"
                if why := spoiled(run):
                    yield f"{where}: {why}."
                if run.get("faults"):
                    report = run["report"]
                    yield f"{where}: errors {report['errors']}, closes {report['closes']}."
