"""Measures how the arena moves on a slow link: `python -m tests.bench.motion`."""

import argparse
import math
import sys
import tempfile
import time
from itertools import dropwhile, pairwise
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from games.builtin.arena.pieces import HEADINGS
from tests.bench.slow_link import SlowLink
from tests.browser.chromium import launch_options
from tests.browser.visitor import Visitors
from tests.client import Scripts
from tests.site import Site

ROUND_TRIP_MS, JITTER_MS = 150, 30
RUN_SECONDS, HOLD_MS, REST_MS = 45, 1200, 500
DASHES, RUN_UP_MS, DASH_HOLD_MS, DASH_REST_MS = 15, 300, 600, 2000
DASH_SPEED, DASH_MS = 0.84, 200
SPEED = 0.24  # pixels a millisecond
WINDOW_MS = 300  # a correction is eased in, and nearly all of it shows within this time
WALLS = (18.5, 781.5)
NOISE = 0.01  # pixels
LINE = "{:<46} {:>10} {:>14}  {}"

# Notes where each figure's body is filled on the canvas, and knows nothing of the page's scripts.
RECORD = """(() => {
  window.record = { pictures: [], press: null, pressedAt: null };
  let frame = 0, body = null;
  // Asked for first, so it runs before the page's painting in every frame.
  (function count() { frame++; requestAnimationFrame(count); })();
  const note = () => Object.assign(record, { press: frame, pressedAt: performance.now() });
  addEventListener("keydown", note, true);
  const pen = CanvasRenderingContext2D.prototype;
  function after(name, note) {
    const draw = pen[name];
    pen[name] = function (...given) { draw.apply(this, given); note(this, ...given); };
  }
  after("clearRect", () => record.pictures.push({ frame, time: performance.now(), x: {} }));
  after("arc", (pen, x, y, radius) => {
    body = radius === 18 ? pen.getTransform().transformPoint({ x, y }) : null;
  });
  after("fill", (pen) => {
    if (body) record.pictures.at(-1).x[pen.fillStyle] = (body.x * 800) / pen.canvas.width;
    body = null;
  });
})()"""
TAKE = "() => [record.press, record.pictures.splice(0)]"


class Picture(NamedTuple):
    frame: int  # of the browser, counted from the last one before the key was pressed
    time: float
    own: float
    other: float


class Leg(NamedTuple):
    """One key press and the rest after it. A way is 1 for east and -1 for west."""

    before: Picture
    pictures: list[Picture]
    released: float
    own_way: int
    other_way: int
    boosted: bool

    def moved_at_once(self):
        first = self.pictures[0]
        return first.frame == 1 and (first.own - self.before.own) * self.own_way >= 1

    def corrections(self):
        """From each picture on, how far the figure strays from an even run in `WINDOW_MS`."""
        held = [each for each in self.pictures if each.time < self.released]
        free = [] if self.boosted else [each for each in held if WALLS[0] < each.own < WALLS[1]]
        for start in free:
            if end := next((each for each in free if each.time >= start.time + WINDOW_MS), None):
                yield abs((end.own - start.own) * self.own_way - (end.time - start.time) * SPEED)

    def other_steps(self):
        """The opponent's steps, from the first picture that shows it going this leg's way."""
        steps = [(b.other - a.other) * self.other_way for a, b in pairwise(self.pictures)]
        return list(dropwhile(lambda step: step <= NOISE, steps))


class Dash(NamedTuple):
    """A dash in the middle of a run. The first picture is the last one before Space was pressed."""

    pictures: list[Picture]
    pressed: float
    way: int

    def began_at_once(self):
        before, first = self.pictures[:2]
        run = (first.time - before.time) * SPEED
        return first.frame == 1 and (first.own - before.own) * self.way >= run + 1

    def strays(self):
        """How far each picture is from where the figure would be with no network."""
        before = self.pictures[0]
        for each in self.pictures[1:]:
            dashed = min(each.time - self.pressed, DASH_MS) * (DASH_SPEED - SPEED)
            due = (each.time - before.time) * SPEED + dashed
            yield abs((each.own - before.own) * self.way - due)

    def steps(self):
        return [(b.own - a.own) * self.way for a, b in pairwise(self.pictures)]


def take_pictures(player):
    colours = [seat["colour"] for seat in player.last("room")["seats"]]
    press, pictures = player.page.evaluate(TAKE)
    return [
        Picture(each["frame"] - (press or 0), each["time"], *map(each["x"].get, colours))
        for each in pictures
    ]


def run_dashes(player):
    """The player runs towards the middle and dashes. Dashes with the power-up are left out."""
    page, dashes = player.page, []
    for _ in range(DASHES):
        page.wait_for_timeout(DASH_REST_MS)
        way = 1 if take_pictures(player)[-1].own < 400 else -1
        key, received = "KeyD" if way > 0 else "KeyA", len(player.received)
        page.keyboard.down(key)
        page.wait_for_timeout(RUN_UP_MS)
        page.keyboard.press("Space")
        page.wait_for_timeout(DASH_HOLD_MS)
        pictures = take_pictures(player)
        page.keyboard.up(key)
        first = max(index for index, each in enumerate(pictures) if each.frame <= 0)
        free = [each for each in pictures[first:] if WALLS[0] < each.own < WALLS[1]]
        if not any(map(has_boost, player.received[received:])):
            dashes.append(Dash(free, page.evaluate("record.pressedAt"), way))
    return dashes


def run_legs(player, opponent):
    """Both run east and west: the player from rest towards the middle, the opponent non-stop."""
    page, legs, deadline = player.page, [], time.monotonic() + RUN_SECONDS
    page.wait_for_timeout(1000)
    latest = take_pictures(player)[-1]
    while time.monotonic() < deadline:
        seq = len(legs) + 1
        own_way, other_way = 1 if latest.own < 400 else -1, (-1) ** seq
        key, received = "KeyD" if own_way > 0 else "KeyA", len(player.received)
        opponent.send("act", action="e" if other_way > 0 else "w", seq=seq)
        page.keyboard.down(key)
        page.wait_for_timeout(HOLD_MS)
        released = page.evaluate("performance.now()")
        page.keyboard.up(key)
        page.wait_for_timeout(REST_MS)
        pictures = [latest._replace(frame=0), *take_pictures(player)]
        latest, before = pictures[-1], [each for each in pictures if each.frame <= 0][-1]
        after = [each for each in pictures if each.frame > 0]
        boosted = any(map(has_boost, player.received[received:]))
        legs.append(Leg(before, after, released, own_way, other_way, boosted))
    return legs


def has_boost(message):
    """Whether seat 0 has the power-up, and so runs at another speed."""
    return message["type"] == "frame" and message["view"]["s"][0] // 12_000_000 >= len(HEADINGS)


def measure():
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder)) as site,
        Scripts(site) as scripts,
        SlowLink(site.port, ROUND_TRIP_MS, JITTER_MS) as link,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(**launch_options())
        player = Visitors(browser, site).player(base_url=f"http://127.0.0.1:{link.port}")
        player.page.add_init_script(RECORD)
        code = player.create_room("arena", dash="on")
        opponent = scripts.enter({"socket": f"/ws/arena/{code}/"}, *scripts.tokens(1))
        opponent.send("sit")
        opponent.send("ready")
        player.wait_for("room", lambda room: len(room["seats"]) == 2)
        player.ready()
        player.wait_for("frame")
        legs, dashes = run_legs(player, opponent), run_dashes(player)
        print(f"The page shows a round trip of {player.page.inner_text('#connection')}.")
        assert not player.faults(), player.faults()
        browser.close()
    return legs, dashes


def report(legs, dashes):
    at_once = sum(leg.moved_at_once() for leg in legs)
    corrections = [size for leg in legs for size in leg.corrections()]
    p95 = quantiles(corrections, n=20)[-1] if len(corrections) > 1 else math.inf
    steps = [step for leg in legs for step in leg.other_steps()]
    backwards = sum(step < -NOISE for step in steps)
    gap = median(b.time - a.time for leg in legs for a, b in pairwise(leg.pictures))
    began = sum(dash.began_at_once() for dash in dashes)
    strays = [size for dash in dashes for size in dash.strays()]
    dash_p95 = quantiles(strays, n=20)[-1] if len(strays) > 1 else math.inf
    own_steps = [step for dash in dashes for step in dash.steps()]
    own_backwards = sum(step < -NOISE for step in own_steps)
    rows = [
        ("key presses shown in the next frame", "all", f"{at_once} of {len(legs)}"),
        (f"corrections, p95 of {len(corrections)}", "under 8 px", f"{p95:.1f} px"),
        ("the opponent's steps that go backwards", "none", f"{backwards} of {len(steps)}"),
        ("dashes shown in the next frame", "all", f"{began} of {len(dashes)}"),
        (f"distance from a dash's path, p95 of {len(strays)}", "under 28 px", f"{dash_p95:.1f} px"),
        ("own steps that go backwards in a dash", "none", f"{own_backwards} of {len(own_steps)}"),
    ]
    met = [at_once == len(legs), p95 < 8, bool(steps) and not backwards]
    met += [began == len(dashes), dash_p95 < 28, not own_backwards]  # 28 px is two ticks of a dash.
    print(f"It drew a picture every {gap:.1f} ms (median).")
    print(LINE.format("", "target", "result", "").rstrip())
    for row, good in zip(rows, met, strict=True):
        print(LINE.format(*row, "met" if good else "MISSED"))
    return all(met)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.parse_args()
    print(f"Playing over a link that adds {ROUND_TRIP_MS} ± {JITTER_MS} ms.")
    return 0 if report(*measure()) else 1


if __name__ == "__main__":
    sys.exit(main())
