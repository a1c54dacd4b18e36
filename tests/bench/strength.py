"""Measures how strong the bots are: `python -m tests.bench.strength`."""

import argparse
import math
import os
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

from tests.bench import rhino
from tests.bench.pairings import ROWS, play_match

LONGEST_MOVE = 1.0  # seconds of CPU time
TIMED = ("reversi", "connect-four")  # In these games, `hard` must keep to it.
LINE = "{:<35} {:>15} {:>10} {:>7} {:>8}  {}"


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="play only the rows whose names hold one of these")
    parser.add_argument("--scale", type=float, default=1, help="the share of the matches to play")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.scale <= 0 or args.processes < 1:
        parser.error("--scale and --processes must be above 0")
    for part in args.rows:
        if not any(part.lower() in row.name for row in ROWS):
            parser.error(f"no row has {part!r} in its name: {', '.join(row.name for row in ROWS)}")
    args.rows = [row for row in ROWS if any(part.lower() in row.name for part in args.rows or [""])]
    if not rhino.PROGRAM and any(row.needs_rhino for row in args.rows):
        parser.error("gtp-rhino is missing: `apt-get install grhino`, or name other rows")
    return args


def report(row, matches):
    """Print a row's line, and return whether it met its target.

    Between equal bots, the line counts each seat's wins, and its result is the largest share.
    """
    if row.compares_seats:
        counts = [sum(each.winners == [seat] for each in matches) for seat in range(row.players)]
        won, tally = max(counts), "/".join(map(str, counts))
        met = 100 * won <= (row.target or 100) * len(matches)
    else:
        counts = [sum(each.lead == lead for each in matches) for lead in (1, 0, -1)]
        won, tally = counts[0], "-".join(map(str, counts))
        met = 100 * won >= (row.target or 0) * len(matches)
    mean = fmean(seconds for match in matches for seconds in match.seconds)
    target, verdict = (f"{row.target}%", _verdict(met)) if row.target else ("", "")
    share = f"{won / len(matches):.1%}"
    _print(row.name, tally, f"{mean * 1000:.2f}", target, share, verdict)
    return met


def report_times(game, seconds):
    met = max(seconds) <= LONGEST_MOVE
    _print(f"{game}/hard mean move", "", "", "", f"{fmean(seconds):.2f} s", "")
    longest = f"{max(seconds):.2f} s"
    _print(f"{game}/hard longest", "", "", f"{LONGEST_MOVE:g} s", longest, _verdict(met))
    return met


def _verdict(met):
    return "met" if met else "missed"


def _print(*cells):
    print(LINE.format(*cells).rstrip(), flush=True)


def main():
    args, start = arguments(), time.perf_counter()
    met, thinking = [], defaultdict(list)
    _print("game/level/rival", "won-drawn-lost", "ms a move", "target", "result", "")
    with ProcessPoolExecutor(args.processes) as pool:
        for row in args.rows:
            count = 2 * math.ceil(row.matches * args.scale / 2)  # as many in either seat
            matches = list(pool.map(partial(play_match, row, args.seed), range(count)))
            met.append(report(row, matches))
            if row.game in TIMED and row.level == "hard":
                thinking[row.game] += [each for match in matches for each in match.seconds]
    met += [report_times(game, seconds) for game, seconds in thinking.items()]
    print(f"Took {time.perf_counter() - start:.0f} s with --processes {args.processes}.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
