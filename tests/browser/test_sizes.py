"""What a renderer is told of its size, and dragging on a board that is transformed."""

import pytest
from playwright.sync_api import expect

from tests.browser.bare import shared_visitor

# `build` is the source of a function of (element, frame).
MOUNT = """async (stageShapes, build) => {
  const sheet = document.createElement("link");
  Object.assign(sheet, { rel: "stylesheet", href: "/static/css/kit.css" });
  await new Promise((loaded) => (document.head.appendChild(sheet).onload = loaded));
  const { element, renderer } = await import("/static/client/kit.js");
  const { GameView } = await import("/static/client/shared/game-view.js");
  const style = "position: fixed; top: 0; left: 0; width: 50vw; height: 400px";
  document.body.replaceChildren(element("div", { id: "stage", style }));
  const game = { stageShapes, mount: renderer((frame) => build(element, frame)) };
  window.acted = [];
  const services = { active: true, act: (action) => acted.push(action) };
  const view = new GameView(document.getElementById("stage"), game, services);
  const match = { seat: 0, options: {} };
  window.draw = (turn) => view.draw(match, { turn, view: {}, waiting_on: [0], legal: ["a-b"] });
  draw(0);
}"""


@pytest.fixture(scope="module")
def visitor(browser, site):
    yield from shared_visitor(browser, site)


def mount(visitor, build, shapes="{}"):
    visitor.page.set_viewport_size({"width": 1200, "height": 720})
    visitor.page.evaluate(f"({MOUNT})({shapes}, {build})")


def test_sizes_and_shapes_follow_the_stage_and_an_element_that_asks_to_be_measured(visitor):
    build = """(element, { turn }) => element(
      "div",
      { "data-measure": turn < 2, style: "width: 50%; height: 100px" },
      element("p", { style: "width: calc(10 * var(--cqw)); height: calc(10 * var(--cqmin))" }),
    )"""
    mount(visitor, build, "{ wide: (width) => width > 30 }")
    page, inner = visitor.page, visitor.stage.locator("p")
    expect(visitor.stage).to_have_attribute("data-shape", "wide")
    page.evaluate("draw(1)")
    assert [inner.bounding_box()[side] for side in ("width", "height")] == [30, 10]

    page.set_viewport_size({"width": 600, "height": 720})
    expect(visitor.stage).to_have_attribute("data-shape", "portrait")
    expect(inner).to_have_css("width", "15px")

    page.evaluate("draw(2)")
    page.set_viewport_size({"width": 1000, "height": 720})
    expect(inner).to_have_css("width", "50px")
    expect(inner).to_have_css("height", "40px")


@pytest.mark.parametrize(
    "board",
    [
        """element("svg", { viewBox: "0 0 8 8", width: 400, height: 400 },
          element("g", { transform: "rotate(180 4 4)" },
            element("rect", { "data-place": "a", x: 5, y: 5, width: 2, height: 2 }),
            element("rect", { "data-piece": "a", transform: "translate(5 5) scale(2)",
                              width: 1, height: 1 })))""",
        """element("div", { style: "transform: rotate(90deg) scale(0.8)" },
          element("div", { "data-place": "a" },
            element("div", { "data-piece": "a",
                             style: "width: 90px; height: 90px; transform: scale(0.5)" })))""",
    ],
    ids=["svg", "html"],
)
def test_a_dragged_piece_follows_the_pointer_however_it_and_its_board_are_transformed(
    visitor, board
):
    mount(visitor, f"(element) => {board}")
    mouse, piece = visitor.page.mouse, visitor.stage.locator("[data-piece]")
    start = piece.bounding_box()
    x, y = start["x"] + 20, start["y"] + 20
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 60, y + 30, steps=3)
    moved = start | {"x": start["x"] + 60, "y": start["y"] + 30}
    assert piece.bounding_box() == pytest.approx(moved, abs=0.5)
    mouse.up()
    assert piece.bounding_box() == pytest.approx(start, abs=0.5)
