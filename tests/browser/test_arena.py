"""The arena, played in real browsers."""

import math
from typing import NamedTuple

from playwright.sync_api import expect

from games.builtin.arena.pieces import HEADINGS, PX, REACH
from tests.browser.finger import Finger

SMALL = {"viewport": {"width": 640, "height": 400}}  # large canvases are slow without a GPU


class Seen(NamedTuple):
    x: float
    y: float
    heading: str
    score: int


def seen(player, frame=None):
    """The player's own figure in a frame, by default the newest."""
    packed, score = (frame or player.last("frame"))["view"]["s"][2 * player.seat :][:2]
    heading = HEADINGS[packed // 12_000_000 % 9]
    return Seen(packed % 4000 / 5, packed // 4000 % 3000 / 5, heading, score)


def wait_for_heading(player, heading):
    player.until(lambda: player.last("frame") and seen(player).heading == heading, heading)


def nearest_pickup(player):
    x, y, *_ = seen(player)
    pickups = [each for each in player.last("frame")["view"]["p"] if each < 20_000]
    places = [(each // 100 % 100 * 10, each % 100 * 10) for each in pickups]
    return min(places, key=lambda place: math.dist(place, (x, y)))


def collect_by_keys(player):
    held = set()

    def chase():
        (x, y, _, score), (goal_x, goal_y) = seen(player), nearest_pickup(player)
        gaps = {"Up": y - goal_y, "Right": goal_x - x, "Down": goal_y - y, "Left": x - goal_x}
        wanted = {f"Arrow{way}" for way, gap in gaps.items() if gap > 15 and not score}
        for key in held ^ wanted:
            (player.page.keyboard.down if key in wanted else player.page.keyboard.up)(key)
        held.clear()
        held.update(wanted)
        return score

    player.until(chase, "a score")


def collect_by_mouse(player):
    canvas, mouse = player.stage.locator("canvas"), player.page.mouse
    canvas.hover()

    def point():
        field = canvas.bounding_box()
        x, y = (length * field["width"] / 800 for length in nearest_pickup(player))
        mouse.move(field["x"] + x, field["y"] + y)
        return seen(player).score

    point()
    mouse.down()
    player.until(point, "a score")
    mouse.up()


def test_two_play_to_the_end_while_a_stranger_watches_and_one_reloads(visitors):
    ada, bo = visitors.player("ada", **SMALL), visitors.player("bo", **SMALL)
    stranger = visitors.stranger(**SMALL)
    stranger.watch(visitors.seat("arena", ada, bo, seconds=30, dash="off"))
    ada.ready()
    bo.ready()
    bo.wait_for("frame")

    collect_by_mouse(bo)
    wait_for_heading(bo, "stop")
    seat, score = bo.seat, seen(bo).score
    bo.reload()
    assert (bo.seat, bo.last("room")["phase"]) == (seat, "playing")
    assert seen(bo, bo.wait_for("frame")).score >= score > 0
    ada.wait_for("frame")
    collect_by_keys(ada)

    result = ada.wait_for_result(seconds=30)
    assert result == bo.wait_for_result() == stranger.wait_for_result()
    assert result["reason"] == "finished"
    for each in (ada, bo):
        standing = next(row for row in result["standings"] if row["name"] == each.name)
        assert standing["score"] == seen(each).score > 0
        expect(stranger.line(each.name).locator(".score")).to_have_text(str(standing["score"]))
    expect(stranger.feed).to_contain_text("won" if result["standings"][1]["rank"] > 1 else "draw")
    expect(stranger.stage.locator("canvas")).to_be_visible()
    visitors.assert_recorded(result)


def test_a_figure_at_rest_sets_off_for_a_mouse_that_is_only_just_out_of_its_reach(visitors):
    player = visitors.player(**SMALL)
    visitors.start_match("arena", player, visitors.player(**SMALL), dash="off")
    canvas = player.stage.locator("canvas")
    canvas.hover()
    field, (x, y, *_) = canvas.bounding_box(), seen(player)
    scale = field["width"] / 800
    player.page.mouse.move(field["x"] + (x + REACH / PX) * scale, field["y"] + y * scale)
    player.page.mouse.down()
    player.until(lambda: seen(player).x > x, "the figure to set off")


def test_one_steers_by_touch_and_one_by_keys_held_through_a_countdown_and_a_reconnect(visitors):
    player, phone = visitors.player(**SMALL), visitors.player(phone=True)
    player.page.add_init_script(
        """WebSocket = class extends WebSocket {
          constructor(url) { super(url); if (this.url.includes("/arena/")) window.socket = this; }
        }"""
    )
    keyboard = player.page.keyboard
    visitors.seat("arena", player, phone, dash="off")
    player.ready()
    keyboard.down("KeyA")
    phone.ready()
    wait_for_heading(player, "w")

    sockets = player.sockets
    player.page.evaluate("socket.close()")
    player.until(lambda: player.sockets > sockets, "a new socket")
    player.until(lambda: any(each.get("action") == "w" for each in player.sent), "the input")
    wait_for_heading(player, "w")

    # Keys combine, and the later of two opposites counts.
    for change, key, heading in [
        (keyboard.down, "ArrowUp", "nw"),
        (keyboard.down, "KeyD", "ne"),
        (keyboard.up, "KeyD", "nw"),
        (keyboard.up, "KeyA", "n"),
        (keyboard.up, "ArrowUp", "stop"),
        (keyboard.down, "KeyS", "s"),
    ]:
        change(key)
        wait_for_heading(player, heading)
    # Playwright keeps every tab focused, but a frame takes the focus as another window would.
    player.page.evaluate("document.body.appendChild(document.createElement('iframe')).focus()")
    wait_for_heading(player, "stop")

    hint, stick = phone.stage.get_by_text("Touch anywhere"), phone.stage.locator(".stick")
    expect(hint).to_be_visible()
    finger = Finger(phone)
    finger.land()
    for across, down, heading in [(30, 0, "e"), (-30, -30, "n"), (-25, 55, "sw")]:
        finger.slide(across, down)
        wait_for_heading(phone, heading)
    expect(stick).to_be_visible()
    finger.lift()
    wait_for_heading(phone, "stop")
    expect(stick).to_be_hidden()
    expect(hint).to_be_hidden()

    phone.reload()
    expect(hint).to_be_visible()
    phone.resign()
    expect(hint).to_be_hidden()
    phone.reload()
    expect(phone.stage.locator("canvas")).to_be_visible()
    expect(hint).to_be_hidden()


def wait_for_dash(player):
    """Returns the first frame in which the player is waiting for the next dash."""
    return player.wait_for("frame", lambda frame: frame["view"]["d"][player.seat] // 100 % 1000)


def test_the_form_offers_the_dash_and_a_thumb_a_key_and_the_mouse_dash_while_steering(visitors):
    player, phone = visitors.player(**SMALL), visitors.player(phone=True)
    visitors.start_match("arena", player, phone)
    expect(player.stage.get_by_text("Press Space to dash")).to_be_visible()
    expect(player.button("Dash")).to_be_hidden()

    finger, button = Finger(phone), phone.button("Dash")
    finger.land()
    finger.slide(0, -30)
    wait_for_heading(phone, "n")
    finger.tap_with_another(button)
    wait_for_dash(phone)
    finger.slide(0, 70)
    wait_for_heading(phone, "s")
    finger.lift()

    # Space is for the game, even if a button had the focus before the player steered.
    player.page.locator("#mute").focus()
    player.page.keyboard.down("KeyW")
    player.page.keyboard.press("Space")
    wait_for_dash(player)
    player.page.keyboard.up("KeyW")
    expect(player.page.locator("#mute")).to_have_attribute("aria-pressed", "false")

    player.until(lambda: player.last("frame")["view"]["d"][player.seat] < 10, "the end of the wait")
    player.received[:] = [player.last("room")]
    player.stage.locator("canvas").hover()
    player.page.mouse.down()
    player.page.mouse.down(button="right")
    wait_for_dash(player)
    for each, dashes in [(player, 2), (phone, 1)]:
        assert [message.get("action") for message in each.sent].count("dash") == dashes

    phone.resign()
    expect(button).to_be_hidden()
