"""The renderers of the arena and snake on stages of their own, fed by the rules."""

import pytest

from games import Rng
from games.builtin.arena.rules import Arena
from games.builtin.snake.rules import Snake
from tests.browser.bare import shared_visitor
from tests.games.builtin.arena import test_dash
from tests.games.builtin.snake.test_rules import laid, staged

MOUNT = """async ([slug, seat]) => {
  const element = document.body.appendChild(document.createElement("div"));
  const { mount } = await import(`/static/installed/${slug}/renderer.js`);
  const told = [];
  const renderer = mount({
    element, seat, options: {}, active: false, play() {},
    tell: (text) => told.push(text),
    player: (seat) => ({ seat, name: ["ada", "bo", "cy"][seat], colour: "#3e8bff" }),
  });
  const canvas = element.querySelector("canvas");
  Object.assign(canvas.style, { width: "400px", height: "300px" });
  await new Promise((measured) => new ResizeObserver(measured).observe(canvas));
  return { ...renderer, told, canvas, picture: () => canvas.toDataURL() };
}"""
# How far east, in cells, anything is painted in row 10.
NOSE = """({ canvas }) => {
  const { data } = canvas.getContext("2d").getImageData(0, canvas.height * 10.5 / 48, 400, 1);
  return data.findLastIndex((value) => value > 0) / 4 / (400 / 64);
}"""


@pytest.fixture(scope="module")
def visitor(browser, site):
    yield from shared_visitor(browser, site, reduced_motion="reduce")


def frames_of(game, ticks):
    for tick in range(1, ticks + 1):
        game.tick()
        if tick % game.frame_every == 0:
            yield {"type": "frame", "tick": tick, "view": game.view(), "acks": []}


def show(visitor, rules, frames, seat=None):
    board = visitor.page.evaluate_handle(MOUNT, [rules.slug, seat])
    board.evaluate("(board, frames) => frames.forEach(board.draw)", frames)
    return board


@pytest.mark.parametrize("rules", [Arena, Snake])
def test_the_picture_settles_on_the_last_frame_given(visitor, rules):
    options = {name: choices[0] for name, choices in rules.choices.items()}
    game = rules([0, 1], options, Rng(b"seed"))
    game.apply(0, "e")
    frames = list(frames_of(game, 30))
    given = [[], frames[:1], [{**frames[-1], "tick": 0}], frames]
    visitor.page.wait_for_function(
        """(boards) => {
          const [blank, first, last, played] = boards.map((board) => board.picture());
          return played === last && new Set([blank, first, last]).size === 3;
        }""",
        arg=[show(visitor, rules, each) for each in given],
    )


@pytest.mark.parametrize(
    ("seat", "told"),
    [(0, "bo ran into you. You score!"), (1, "You ran into ada."), (None, "bo ran into ada.")],
)
def test_a_kill_is_told_once_to_the_killer_the_victim_and_spectators(visitor, seat, told):
    game = staged(laid(10, 10, "wwwww", "e"), laid(10, 12, "sss", "n"))
    board = show(visitor, Snake, list(frames_of(game, 5)), seat)
    assert board.evaluate("(board) => board.told") == [told]


@pytest.mark.parametrize(
    ("seat", "score", "told"),
    [
        (0, 50, ["You knocked 20 points out of bo."]),
        (1, 50, ["ada knocked 20 points out of you."]),
        (2, 50, []),
        (None, 50, ["ada knocked 20 points out of bo."]),
        (0, 0, ["You hit bo, who had nothing to lose."]),
        (1, 0, ["ada hit you, but you had nothing to lose."]),
    ],
)
def test_a_hit_is_told_once_even_if_its_frame_is_lost(visitor, seat, score, told):
    game = test_dash.staged((300, 300), (400, 300), (20, 20), scores=(50, score, 500))
    test_dash.dash(game, 0, "e")
    first, _lost, *rest = frames_of(game, 21)
    board = show(visitor, Arena, [first, *rest], seat)
    assert board.evaluate("(board) => board.told") == told


@pytest.mark.parametrize(
    ("before", "after", "ticks", "line"),
    [
        pytest.param([10, 2, 0, 44], [11, 2, 0, 44], 1, [11, 10.5, 9.5, 9], id="straight"),
        pytest.param([63, 2, 0, 44], [0, 2, 0, 44], 1, [0, -0.5, -1.5, -2], id="over the edge"),
        pytest.param([10, 0, 5], [11, 2, 4, 4], 1, [11, 10.5], id="setting off"),
        pytest.param([10, 2, 0, 44], [12, 2, 0, 44], 2, [11.5, 10.5, 9.5], id="a lost frame"),
        pytest.param([10, 2, 0, 44], [30, 0, 5], 1, None, id="dead"),
    ],
)
def test_half_way_between_frames_a_snake_is_half_way_along(visitor, before, after, ticks, line):
    interpolated = visitor.page.evaluate(
        """async ([before, after, ticks]) => {
          const { interpolate } = await import("/static/installed/snake/interpolation.js");
          const { unpack } = await import("/static/installed/snake/view.js");
          const cells = (row) => unpack({ s: [[0, 0, ...row]], f: [], e: [] }).snakes.get(0).cells;
          return interpolate(cells(before), cells(after), ticks, 0.5);
        }""",
        [before, after, ticks],
    )
    assert interpolated == (line and [{"x": x, "y": 0.5} for x in line])


def test_a_new_round_takes_up_a_snake_where_the_last_one_was_showing_it(visitors):
    page = visitors.stranger().page
    page.clock.install(time=0)
    page.goto("/accounts/login/")
    page.clock.pause_at(3600)
    frames = list(frames_of(staged(laid(10, 10, "wwwww", "e")), 5))

    def draw_and_wait(board, frame, ms):
        board.evaluate("(board, frame) => void board.draw(frame)", frame)
        page.clock.run_for(ms)

    old, new = (page.evaluate_handle(MOUNT, ["snake", None]) for _ in range(2))
    for frame in frames[:-1]:
        draw_and_wait(old, frame, 100)
    draw_and_wait(old, frames[-1], 0)
    draw_and_wait(new, {**frames[-1], "tick": 0}, 32)
    noses = [board.evaluate(NOSE) for board in (old, new)]
    assert 13 < noses[0] < 15.5
    assert noses[1] == pytest.approx(noses[0], abs=0.35)
