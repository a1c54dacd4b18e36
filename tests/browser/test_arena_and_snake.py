"""What the arena and snake have in common: a canvas, keys, touch, and frames at any pace."""

import pytest
from playwright.sync_api import expect

from games import Rng
from games.arena.rules import Arena
from games.snake.rules import Snake
from tests.browser import test_arena as arena
from tests.browser import test_snake as snake

# Mounts a renderer as a replay would, in an element of its own.
MOUNT = """async (slug) => {
  const element = document.body.appendChild(document.createElement("div"));
  const { mount } = await import(`/static/games/${slug}.js`);
  const stage = {
    element, options: {}, seat: null, active: false, tell() {}, play() {},
    player: (seat) => ({ seat, name: `Seat ${seat}`, colour: "#3e8bff" }),
  };
  const renderer = mount(stage);
  Object.assign(element.querySelector("canvas").style, { width: "400px", height: "300px" });
  return { draw: renderer.draw, picture: () => element.querySelector("canvas").toDataURL() };
}"""


class Finger:
    """Playwright itself can only tap."""

    def __init__(self, visitor):
        self.session = visitor.page.context.new_cdp_session(visitor.page)
        box = visitor.stage.bounding_box()
        self.x, self.y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.75

    def land(self):
        self._send("touchStart", [{"x": self.x, "y": self.y}])

    def slide(self, across, down):
        for _ in range(4):
            self.x, self.y = self.x + across / 4, self.y + down / 4
            self._send("touchMove", [{"x": self.x, "y": self.y}])

    def lift(self):
        self._send("touchEnd", [])

    def _send(self, kind, points):
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def assert_page_unmoved(page):
    assert page.evaluate("[scrollX, scrollY, visualViewport.scale]") == [0, 0, 1]


def test_the_arena_is_played_by_a_stick_under_the_thumb(visitors):
    player = visitors.player(phone=True)
    visitors.start_match("arena", player, visitors.player(phone=True))
    expect(player.stage.get_by_text("Touch anywhere")).to_be_visible()
    finger = Finger(player)
    finger.land()
    for across, down, heading in [(30, 0, "e"), (-30, -30, "n"), (-25, 55, "sw")]:
        finger.slide(across, down)
        arena.wait_for_heading(player, heading)
    expect(player.stage.locator(".stick")).to_be_visible()
    finger.lift()
    arena.wait_for_heading(player, "stop")
    expect(player.stage.locator(".stick")).to_be_hidden()
    assert_page_unmoved(player.page)


def test_snake_is_played_by_swipes_with_or_without_lifting_the_finger(visitors):
    player = visitors.player(phone=True)
    player.create_room("snake")
    expect(player.stage.get_by_text("Swipe anywhere")).to_be_visible()
    finger = Finger(player)
    finger.land()
    finger.slide(10, -100)
    snake.wait_for_heading(player, "n")
    finger.lift()
    finger.land()
    for across, down, heading in [(100, 10, "e"), (0, 100, "s"), (-100, 0, "w")]:
        finger.slide(across, down)
        snake.wait_for_heading(player, heading)
    finger.lift()
    assert [each["action"] for each in player.sent if "action" in each] == ["n", "e", "s", "w"]
    assert_page_unmoved(player.page)


def test_keys_go_by_their_place_and_leave_text_fields_and_shortcuts_alone(visitors):
    player = visitors.player()
    player.create_room("snake")
    expect(player.stage.get_by_text("Set off with")).to_be_visible()
    page = player.page
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.type("sad")
    expect(page.locator("textarea")).to_have_value("sad")
    player.stage.focus()
    page.keyboard.press("Control+KeyA")
    on_azerty = {"type": "keyDown", "code": "KeyW", "key": "z"}
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", on_azerty)
    snake.wait_for_heading(player, "n")
    assert [each["action"] for each in player.sent if "action" in each] == ["n"]


def test_the_canvas_fills_the_stage_and_is_sharp_whichever_way_a_phone_is_held(visitors):
    player = visitors.player(phone=True, device_scale_factor=3)
    player.create_room("snake")
    canvas = player.stage.locator("canvas")

    def fits():
        stage, box = player.stage.bounding_box(), canvas.bounding_box()
        width = min(stage["width"], stage["height"] * 4 / 3)
        sizes = [box["width"], box["height"] * 4 / 3, int(canvas.get_attribute("width") or 0) / 3]
        return sizes == pytest.approx([width] * 3, abs=0.5)

    for width, height in [(360, 640), (844, 390)]:
        player.page.set_viewport_size({"width": width, "height": height})
        player.until(fits, "the canvas to fit")


@pytest.mark.parametrize("rules", [Arena, Snake])
def test_the_picture_settles_on_the_last_frame_given(visitors, rules):
    options = {name: choices[0] for name, choices in rules.choices.items()}
    game, frames = rules([0, 1], options, Rng(b"seed")), []
    game.apply(0, "e")
    for tick in range(1, 31):
        game.tick()
        if tick % rules.frame_every == 0:
            frames.append({"type": "frame", "tick": tick, "view": game.view(), "acks": []})
    page = visitors.stranger(reduced_motion="reduce").page
    page.goto("/")
    _, first, last, played = boards = [page.evaluate_handle(MOUNT, rules.slug) for _ in "1234"]
    still = [{**frames[-1], "tick": 0}]
    for board, given in [(first, frames[:1]), (last, still), (played, frames)]:
        board.evaluate("(board, frames) => frames.forEach(board.draw)", given)
    page.wait_for_function(
        """(boards) => {
          const [blank, first, last, played] = boards.map((board) => board.picture());
          return played === last && new Set([blank, first, last]).size === 3;
        }""",
        arg=boards,
    )
