"""Snake, played in real browsers."""

from itertools import groupby
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.browser.finger import Finger

HEADINGS = ("waiting", "n", "e", "s", "w")
SMALL = {"viewport": {"width": 640, "height": 400}}  # large canvases are slow without a GPU


class Seen(NamedTuple):
    x: int
    y: int
    heading: str
    score: int


def seen(player, frame=None):
    """The player's own snake in a frame, by default the newest; None if it is not there."""
    frame = frame or player.last("frame")
    for seat, score, head, heading, *_ in frame["view"]["s"] if frame else []:
        if seat == player.seat:
            return Seen(head % 64, head // 64, HEADINGS[heading], score)
    return None


def wait_for_heading(player, heading):
    player.until(lambda: (snake := seen(player)) and snake.heading == heading, heading)


def straighten(player):
    """Waits until no turn can take the snake into its own body."""
    frames = len(player.messages("frame"))
    player.until(lambda: len(player.messages("frame")) > frames + 5, "the snake to go on")


def actions(player):
    return [each["action"] for each in player.sent if "action" in each]


def test_two_play_a_round_while_a_stranger_watches_and_one_reloads(visitors):
    ada, bo = visitors.player("ada", **SMALL), visitors.player("bo", **SMALL)
    stranger = visitors.stranger(**SMALL)
    code = ada.create_room("snake", seconds=30)
    ada.wait_for("frame")
    bo.join(code)
    expect(ada.feed).to_contain_text(f"{bo.name} joined.")
    for player in (ada, bo):
        expect(player.stage.get_by_text("Set off with")).to_be_visible()
        wait_for_heading(player, "waiting")
    # Along parallel lines, so that they cannot crash.
    key, heading = ("KeyD", "e") if seen(ada).y != seen(bo).y else ("ArrowUp", "n")
    for player in (ada, bo):
        player.page.keyboard.press(key)
        wait_for_heading(player, heading)

    stranger.page.goto(f"/rooms/{code}/watch/?projector")
    stranger.wait_for("frame")
    seat = bo.seat
    bo.reload()
    assert bo.seat == seat
    wait_for_heading(bo, "waiting")

    # On a slow machine another round is on by now, and it is stored only if somebody steers in it.
    bo.page.keyboard.press(key)
    result = bo.wait_for("result", stored=True)
    match = result["match"]
    assert result == ada.wait_for("result", match=match) == stranger.wait_for("result", match=match)
    assert {each["name"] for each in result["standings"]} == {ada.name, bo.name}
    assert result["reason"] == "finished"
    stranger.wait_for("room", lambda room: room["match"] != match, phase="playing")
    for visitor in (bo, stranger):
        visitor.reload()
    for visitor in (ada, bo, stranger):
        expect(visitor.result).to_contain_text("last round")
        for part in ("name", "rank", "score"):
            shown = visitor.page.locator(f"#scoreboard .{part}")
            expect(shown).to_have_text([str(each[part]) for each in result["standings"]])
    bo.press("Leave seat")
    expect(ada.feed).to_contain_text(f"{bo.name} left.")
    visitors.assert_recorded(result)


def test_a_snake_is_steered_by_clicks_and_by_the_places_of_keys_outside_text_fields(visitors):
    player = visitors.player(**SMALL)
    page, field = player.page, player.stage.locator("canvas")
    player.create_room("snake")
    wait_for_heading(player, "waiting")
    expect(player.stage.get_by_text("Set off with")).to_be_visible()
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.type("sad")
    expect(page.locator("body > textarea")).to_have_value("sad")
    page.evaluate("document.activeElement.remove()")
    player.stage.focus()
    page.keyboard.press("Control+KeyA")

    cell = field.bounding_box()["width"] / 64
    x, y, *_ = seen(player)
    across, down = "e" if x < 32 else "w", "s" if y < 24 else "n"
    field.click(position={"x": (37 if x < 32 else 27) * cell, "y": (y + 0.5) * cell})
    wait_for_heading(player, across)
    field.click(position={"x": 32 * cell, "y": (30 if y < 24 else 18) * cell})
    wait_for_heading(player, down)
    assert actions(player) == [across, down]

    # Playwright keeps every tab focused, but a frame takes the focus as another window would.
    page.evaluate("document.body.appendChild(document.createElement('iframe')).focus()")
    straighten(player)
    assert seen(player).heading == down
    player.stage.focus()
    on_azerty = {"type": "keyDown", "code": "KeyA", "key": "q"}
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", on_azerty)
    wait_for_heading(player, "w")

    straighten(player)
    page.keyboard.press("KeyW")  # two quick turns make a U-turn, which the snake survives
    page.keyboard.press("KeyD")
    wait_for_heading(player, "e")
    headings = [seen(player, frame).heading for frame in player.messages("frame")]
    assert [heading for heading, _ in groupby(headings)] == ["waiting", across, down, *"wne"]


def test_a_phone_steers_by_swipes_on_a_canvas_that_is_sharp_whichever_way_it_is_held(visitors):
    player = visitors.player(phone=True, device_scale_factor=3)
    player.create_room("snake")
    expect(player.stage.get_by_text("Swipe anywhere")).to_be_visible()
    finger = Finger(player)
    finger.land()
    finger.slide(10, -100)
    wait_for_heading(player, "n")
    finger.lift()
    finger.land()
    for across, down, heading in [(100, 10, "e"), (0, 100, "s"), (-100, 0, "w")]:
        finger.slide(across, down)
        wait_for_heading(player, heading)
        straighten(player)
    finger.lift()
    assert actions(player) == ["n", "e", "s", "w"]

    def fits():
        canvas = player.stage.locator("canvas")
        stage, box = player.stage.bounding_box(), canvas.bounding_box()
        width = min(stage["width"], stage["height"] * 4 / 3)
        sizes = [box["width"], box["height"] * 4 / 3, int(canvas.get_attribute("width") or 0) / 3]
        return sizes == pytest.approx([width] * 3, abs=0.5)

    for width, height in [(360, 640), (844, 390)]:
        player.page.set_viewport_size({"width": width, "height": height})
        player.until(fits, "the canvas to fit")
