"""The browser's movement, prediction and playback, run in Chromium on a made-up clock."""

import math
from itertools import pairwise

import pytest

from games import Rng
from games.builtin.arena.pieces import HEADINGS, PX, Figure
from games.builtin.arena.rules import Arena
from tests.browser.bare import shared_visitor
from tests.games.builtin.arena import test_dash

TICK_MS = 1000 / 60
LAP = ["e", "se", "s", "w", "nw", "n", "stop", "ne", "sw"]

# Plays a list of [time, what, ...details] to a timeline and a prediction of seat 0.
PLAY = """async (script) => {
  const { Timeline, lerp } = await import("/static/client/realtime.js");
  const { Prediction } = await import("/static/client/realtime/prediction.js");
  const { advance, pressDash, PX } = await import("/static/installed/arena/movement.js");
  const { unpack } = await import("/static/installed/arena/view.js");
  const timeline = new Timeline(60, 6);
  const [pictures, corrections] = [[], []];
  let prediction;
  for (const [now, what, ...details] of script) {
    if (what === "frame") {
      const [tick, view, ack] = details;
      const own = unpack(view).figures.get(0);
      timeline.add(tick, null, now);
      prediction ??= new Prediction(timeline, { step: advance, jump: 120 * PX, lastTick: 7200 });
      corrections.push([now, prediction.reconcile(tick, own, ack, now) / PX]);
    } else if (what === "input") {
      const [seq, heading] = details;
      prediction.add(seq, heading === "dash" ? pressDash : { heading }, now);
    } else if (prediction) {
      const { from, to, blend } = timeline.play(now);
      pictures.push({ now, shown: lerp(from.tick, to.tick, blend), ...prediction.at(now) });
    }
  }
  return { pictures, corrections };
}"""


@pytest.fixture(scope="module")
def page(browser, site):
    for visitor in shared_visitor(browser, site):
        yield visitor.page


def new_arena():
    game = Arena([0, 1], {"seconds": 120}, Rng(b"seed"))
    game.figures[0] = Figure(300 * PX, 200 * PX)
    return game


def over_a_slow_link(page, inputs, seconds, lost=(), game=None):
    """Plays (time, action) inputs over 75 ms each way, give or take 15. Adds the final figure."""
    game, chance = game or new_arena(), Rng(b"link")
    script = [[time * TICK_MS + 0.5, "picture"] for time in range(seconds * 60 + 30)]
    due, tick = {}, 0
    for seq, (time, action) in enumerate(inputs, 1):
        script.append([time, "input", seq, action if action == "dash" else HEADINGS.index(action)])
        if seq not in lost:
            tick = max(tick, math.floor((time + 60 + chance.below(31)) / TICK_MS) + 1)
            due.setdefault(tick, []).append((seq, action))
    ack = None
    for tick in range(1, seconds * 60 + 1):
        for seq, action in due.get(tick, []):
            game.apply(0, action)
            ack = [0, seq, tick]
        game.tick()
        if tick % 3 == 0:
            script.append([tick * TICK_MS + 60 + chance.below(31), "frame", tick, game.view(), ack])
    played = page.evaluate(PLAY, sorted(script, key=lambda line: line[0]))
    return played["pictures"], played["corrections"], game.figures[0]


def test_the_browser_moves_and_unpacks_a_figure_exactly_as_the_rules_do(page):
    game, chance = new_arena(), Rng(b"vectors")
    vectors, expected = [], []
    for _ in range(1000):
        x, y = 90 + chance.below(3821), 90 + chance.below(2821)
        boost = chance.choice([0, 1, chance.below(301)])
        figure = game.figures[0] = Figure(x, y, chance.below(len(HEADINGS)), boost)
        ticks = chance.choice([0, 1, 3, chance.below(200)])
        vectors.append([game.view(), ticks])
        for _ in range(ticks):
            figure.step()
        expected.append({name: getattr(figure, name) for name in ("x", "y", "heading", "boost")})
    headings, moved, pickups = page.evaluate(
        """async (vectors) => {
          const { HEADINGS } = await import("/static/client/realtime.js");
          const { advance } = await import("/static/installed/arena/movement.js");
          const { unpack } = await import("/static/installed/arena/view.js");
          const moved = vectors.map(([view, ticks]) => advance(unpack(view).figures.get(0), ticks));
          return [HEADINGS, moved, unpack(vectors[0][0]).pickups];
        }""",
        vectors,
    )
    assert (tuple(headings), moved) == (HEADINGS, expected)
    assert pickups == [{"id": p.packed, "x": p.x, "y": p.y, "kind": p.kind} for p in game.pickups]


def test_the_browser_dashes_waits_and_is_stunned_exactly_as_the_rules_are(page):
    chance, trips, expected = Rng(b"dashes"), [], []
    for _ in range(600):
        game = test_dash.staged((18 + chance.below(765), 18 + chance.below(565)))
        figure = game.dashers[0]
        figure.heading, figure.facing = chance.below(9), 1 + chance.below(8)
        figure.boost = chance.choice([0, chance.below(40)])
        figure.wait = chance.choice([0, chance.below(20), 150 - chance.below(20)])
        if not figure.dash_left:
            figure.shield = chance.choice([0, 180 - chance.below(40)])
        moves = [
            (chance.choice([*HEADINGS, *["dash"] * 6]), 1 + chance.below(15)) for _ in range(4)
        ]
        trips.append([game.view(), moves])
        for action, ticks in moves:
            game.apply(0, action)
            for _ in range(ticks):
                figure.step()
        dash = {name: getattr(figure, name) for name in ("facing", "wait", "shield", "queued")}
        plain = {name: getattr(figure, name) for name in ("x", "y", "heading", "boost")}
        expected.append(plain | {"dash": dash})
    moved = page.evaluate(
        """async (trips) => {
          const { HEADINGS } = await import("/static/client/realtime.js");
          const { advance, pressDash } = await import("/static/installed/arena/movement.js");
          const { unpack } = await import("/static/installed/arena/view.js");
          // The prediction takes a figure on by parts of a tick, and the result must be the same.
          return [1, 4].map((parts) => trips.map(([view, moves]) => {
            let figure = unpack(view).figures.get(0);
            for (const [action, ticks] of moves) {
              const heading = HEADINGS.indexOf(action);
              figure = action === "dash" ? pressDash(figure) : { ...figure, heading };
              for (let part = 0; part < parts; part++) figure = advance(figure, ticks / parts);
            }
            return figure;
          }));
        }""",
        trips,
    )
    assert moved == [expected, expected]


@pytest.mark.parametrize("early_ms", [-100, 0, 150], ids=["late", "on time", "early"])
def test_on_a_slow_link_a_dash_starts_at_once_and_never_jumps_or_goes_back(page, early_ms):
    inputs, ways = [(200, "stop"), (400, "stop"), (600, "stop")], "ewewewew"
    starts = [1000 + (2500 - min(early_ms, 0)) * index for index in range(len(ways))]
    for start, way in zip(starts, ways, strict=True):
        pressed = start - max(early_ms, 0) * (start > 1000)
        # The player turns in the middle of the dash, which must not bend it.
        inputs += [(start - 250, way), (pressed, "dash"), (start + 90, "s"), (start + 140, way)]
        inputs += [(start + 600, "stop")]
    game = test_dash.staged((200, 200), (20, 580))
    pictures, _, figure = over_a_slow_link(page, inputs, seconds=22, game=game)
    assert {picture["y"] for picture in pictures} == {200 * PX}
    for start, way in zip(starts, ways, strict=True):
        xs = [each["x"] / PX for each in pictures if start - 17 < each["now"] < start + 500]
        steps = [(b - a) * (1 if way == "e" else -1) for a, b in pairwise(xs)]
        assert all(1 < step < 18 for step in steps)  # A run's step is 4 px, and a dash's is 14.
        assert all(step > 10 for step in steps[0 if early_ms < 0 else 3 : 10][1:])
    assert pictures[-1]["x"] == pytest.approx(figure.x, abs=0.5)


def test_the_own_figure_moves_in_the_first_picture_after_an_input(page):
    pictures, _, _ = over_a_slow_link(page, [(200, "stop"), (1000, "e")], seconds=2)
    assert {picture["x"] for picture in pictures if picture["now"] < 1000} == {300 * PX}
    assert next(picture["x"] for picture in pictures if picture["now"] > 1000) > 301 * PX


def test_on_a_slow_link_corrections_are_small_and_the_picture_ends_where_the_server_does(page):
    turns = [(600 + 407 * index, LAP[index % len(LAP)]) for index in range(45)]
    inputs = [(200, "stop"), *turns, (19_000, "stop")]
    pictures, corrections, figure = over_a_slow_link(page, inputs, seconds=20)
    sizes = sorted(size for _, size in corrections)
    assert sizes[len(sizes) * 95 // 100] < 8
    steps = [math.dist((a["x"], a["y"]), (b["x"], b["y"])) / PX for a, b in pairwise(pictures)]
    assert max(steps) < 8
    assert (pictures[-1]["x"], pictures[-1]["y"]) == pytest.approx((figure.x, figure.y), abs=0.5)


def test_a_lost_input_is_given_up(page):
    pictures, _, figure = over_a_slow_link(page, [(200, "stop"), (500, "e")], seconds=3, lost=[2])
    assert max(picture["x"] for picture in pictures) > figure.x
    assert (pictures[-1]["x"], pictures[-1]["heading"]) == (pytest.approx(figure.x, abs=0.5), 0)


def test_on_a_slow_link_the_others_move_evenly_about_100_ms_behind(page):
    pictures, _, _ = over_a_slow_link(page, [], seconds=10)
    steady = [picture for picture in pictures if 1000 < picture["now"] < 10_000]
    assert all(0.9 < b["shown"] - a["shown"] < 1.1 for a, b in pairwise(steady))
    assert all(85 < each["now"] - 60 - each["shown"] * TICK_MS < 115 for each in steady)


@pytest.mark.parametrize("speed", [0.5, 1, 2, 4])
def test_a_replay_is_even_at_any_speed_and_rests_on_its_last_frame_after_a_pause_or_a_step(
    page, speed
):
    view, last = new_arena().view(), round(240 * speed)
    frames = [[tick * TICK_MS / speed, "frame", tick, view, None] for tick in range(0, last + 1, 3)]
    frames.append([6000, "frame", last + 3, view, None])
    script = frames + [[time * TICK_MS + 1, "picture"] for time in range(420)]
    pictures = page.evaluate(PLAY, sorted(script, key=lambda line: line[0]))["pictures"]
    shown = [picture["shown"] for picture in pictures]
    assert shown == sorted(shown)
    assert [b - a for a, b in pairwise(shown[120:235])] == pytest.approx([speed] * 114, rel=0.1)
    assert (set(shown[270:360]), set(shown[390:])) == ({last}, {last + 3})
