"""Draws the cost of a frame and the echo against the number of rooms."""

from collections import defaultdict
from statistics import median

import matplotlib
from matplotlib.figure import Figure

from tests.bench.speed.contenders import NAMES
from tests.bench.speed.scenes.rooms import LONGEST_ECHO

# On a transparent ground, in middle tones that show on both a light page and a dark one.
INK = "#7a828c"
LINES = {
    "playhall": ("#2f81f7", "o"),
    "release": ("#cf222e", "v"),
    "apart": ("#a371f7", "D"),
    "release-apart": ("#bf3989", "d"),
    "colyseus": ("#d9730d", "s"),
    "socketio": ("#2da44e", "^"),
}
PANELS = {"us_a_frame": "Server CPU a frame, µs", "echo_p99": "Input to echo, p99, ms"}
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "playhall",
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    **dict.fromkeys(["text.color", "axes.edgecolor", "axes.labelcolor"], INK),
    **dict.fromkeys(["xtick.color", "ytick.color"], INK),
}


def _medians(runs, figure):
    values = defaultdict(list)
    for run in runs:
        for point in run.get("curve", ()):
            if point.get(figure) is not None:
                values[point["rooms"]].append(point[figure])
    rooms = sorted(values)
    return rooms, [median(values[number]) for number in rooms]


def draw(runs_by_contender, file):
    with matplotlib.rc_context(STYLE):
        picture = Figure(figsize=(9, 3.6), layout="constrained")
        cost, echo = panels = picture.subplots(1, 2)
        for panel, (figure, title) in zip(panels, PANELS.items(), strict=True):
            for name, runs in runs_by_contender.items():
                colour, marker = LINES[name]
                line = {"color": colour, "marker": marker, "markersize": 4, "label": NAMES[name]}
                panel.plot(*_medians(runs, figure), **line)
            panel.set_title(title, loc="left")
            panel.set(xlabel="Arena rooms on one core", xlim=(0, None), ylim=(0, None))
        echo.axhline(LONGEST_ECHO, color=INK, linestyle=":", linewidth=1)
        echo.set_ylim(0, 2 * LONGEST_ECHO)
        cost.legend(frameon=False)
        picture.savefig(file, transparent=True, metadata={"Date": None})
