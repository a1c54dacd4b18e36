"""Snake, played in real browsers."""

from typing import NamedTuple

import pytest
from playwright.sync_api import expect

HEADINGS = ("waiting", "n", "e", "s", "w")
ARROWS = {"n": "ArrowUp", "e": "ArrowRight", "s": "ArrowDown", "w": "ArrowLeft"}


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


def collide(runner, climber):
    """Sends one east and one north, each swerving until they are due at the crossing together.

    Returns the one that scored and the one that crashed, in a round that has time left.
    """
    pressed = {}

    def steer():
        frame = runner.last("frame")
        east, north = seen(runner, frame), seen(climber, frame)
        if not (east and north):
            return None
        if east.score != north.score and frame["view"]["t"] > 12:
            return (runner, climber) if east.score > north.score else (climber, runner)
        later = (north.x - east.x) % 64 - (north.y - east.y) % 48
        for player, snake, way in [
            (runner, east, "s" if later < -5 else "e"),
            (climber, north, "w" if later > 5 else "n"),
        ]:
            if snake.heading != way and pressed.get(player) != frame["tick"]:
                pressed[player] = frame["tick"]
                player.page.keyboard.press(ARROWS[way])
        return None

    return runner.until(steer, "a score")


@pytest.fixture
def player(visitors):
    player = visitors.player()
    player.create_room("snake")
    wait_for_heading(player, "waiting")
    expect(player.stage.get_by_text("Set off with")).to_be_visible()
    return player


def test_two_play_a_round_while_a_stranger_watches_and_one_reloads(visitors):
    small = {"viewport": {"width": 560, "height": 360}}  # three large canvases slow the steering
    ada, bo = visitors.player("ada", **small), visitors.player("bo", **small)
    stranger = visitors.stranger(**small)
    code = ada.create_room("snake", seconds=30)
    ada.wait_for("frame")
    bo.join(code)
    stranger.watch(code)
    stranger.wait_for("frame")
    expect(ada.feed).to_contain_text(f"{bo.name} joined.")

    killer, victim = collide(ada, bo)
    match, seat, score = killer.last("room")["match"], killer.seat, seen(killer).score
    expect(killer.feed).to_contain_text(f"{victim.name} ran into you.")
    expect(victim.feed).to_contain_text(f"You ran into {killer.name}.")
    expect(stranger.feed).to_contain_text(f"{victim.name} ran into {killer.name}.")
    killer.reload()
    assert (killer.last("room")["match"], killer.seat) == (match, seat)
    assert seen(killer, killer.wait_for("frame")).score >= score

    result = killer.wait_for("result", match=match)
    assert result == victim.wait_for("result", match=match)
    assert result == stranger.wait_for("result", match=match)
    assert next(row for row in result["standings"] if row["name"] == killer.name)["score"] >= score
    killer.wait_for("room", lambda room: room["match"] != match, phase="playing")
    victim.press("Leave seat")
    expect(stranger.feed).to_contain_text(f"{victim.name} left.")
    visitors.assert_recorded(result)


def test_two_quick_turns_make_a_u_turn_that_the_snake_survives(player):
    player.page.keyboard.press("KeyD")
    wait_for_heading(player, "e")
    player.page.keyboard.press("KeyW")
    player.page.keyboard.press("KeyA")
    wait_for_heading(player, "w")
    headings = [seen(player, frame).heading for frame in player.messages("frame")]
    assert list(dict.fromkeys(headings)) == ["waiting", "e", "n", "w"]
    assert "waiting" not in headings[headings.index("e") :]


def test_a_snake_keeps_going_without_focus_and_is_steered_again_with_it(player):
    player.page.keyboard.down("ArrowDown")
    wait_for_heading(player, "s")
    # Playwright keeps every tab focused, but a frame takes the focus as another window would.
    player.page.evaluate("document.body.appendChild(document.createElement('iframe')).focus()")
    row = seen(player).y
    player.until(lambda: (seen(player).y - row) % 48 > 3, "the snake to go on")
    player.stage.focus()
    player.page.keyboard.press("ArrowLeft")
    wait_for_heading(player, "w")


def test_a_click_turns_the_snake_to_that_side(player):
    field = player.stage.locator("canvas")
    cell = field.bounding_box()["width"] / 64
    x, y, *_ = seen(player)
    field.click(position={"x": 32 * cell + (5 if x < 32 else -5) * cell, "y": (y + 0.5) * cell})
    wait_for_heading(player, "e" if x < 32 else "w")
    field.click(position={"x": 32 * cell, "y": (30 if y < 24 else 18) * cell})
    wait_for_heading(player, "s" if y < 24 else "n")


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
def test_half_way_between_frames_a_snake_is_half_way_along(visitors, before, after, ticks, line):
    page = visitors.stranger().page
    page.goto("/")
    glided = page.evaluate(
        """async ([before, after, ticks]) => {
          const { glide } = await import("/static/games/snake/glide.js");
          const { unpack } = await import("/static/games/snake/view.js");
          const cells = (row) => unpack({ s: [[0, 0, ...row]], f: [], e: [] }).snakes.get(0).cells;
          return glide(cells(before), cells(after), ticks, 0.5);
        }""",
        [before, after, ticks],
    )
    assert glided == (line and [{"x": x, "y": 0.5} for x in line])
