"""The arena, played in real browsers."""

import re
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from games.arena.pieces import HEADINGS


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


def collect(player, keys):
    """Chases the nearest pickup with the keys for north, east, south and west, until it scores."""
    held = set()

    def chase():
        x, y, _, score = seen(player)
        pickups = [each for each in player.last("frame")["view"]["p"] if each < 20_000]
        gaps = [(each // 100 % 100 * 10 - x, each % 100 * 10 - y) for each in pickups]
        across, down = min(gaps, key=lambda gap: abs(gap[0]) + abs(gap[1]))
        needs = (down < -15, across > 15, down > 15, across < -15)
        wanted = {key for key, needed in zip(keys, needs, strict=True) if needed and not score}
        for key in held ^ wanted:
            (player.page.keyboard.down if key in wanted else player.page.keyboard.up)(key)
        held.clear()
        held.update(wanted)
        return score

    player.until(chase, "a score")


@pytest.fixture
def player(visitors):
    """In a match against somebody who stands still."""
    player = visitors.player()
    visitors.start_match("arena", player, visitors.player(phone=True))
    return player


def test_two_play_to_the_end_while_a_stranger_watches_and_one_reloads(visitors):
    ada, bo, stranger = visitors.player("ada"), visitors.player("bo"), visitors.stranger()
    stranger.watch(visitors.seat("arena", ada, bo, seconds=30))
    ada.ready()
    bo.ready()
    ada.wait_for("frame")

    collect(ada, ("ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"))
    wait_for_heading(ada, "stop")
    seat, score = ada.seat, seen(ada).score
    ada.reload()
    assert (ada.seat, ada.last("room")["phase"]) == (seat, "playing")
    assert seen(ada, ada.wait_for("frame")).score >= score > 0
    bo.wait_for("frame")
    collect(bo, ("KeyW", "KeyD", "KeyS", "KeyA"))

    result = ada.wait_for_result(seconds=30)
    assert result == bo.wait_for_result() == stranger.wait_for_result()
    assert result["reason"] == "finished"
    for each in (ada, bo):
        standing = next(row for row in result["standings"] if row["name"] == each.name)
        assert standing["score"] == seen(each).score > 0
        expect(stranger.line(each.name)).to_contain_text(re.compile(f"{standing['score']}\\s*$"))
    expect(stranger.feed).to_contain_text("won" if result["standings"][1]["rank"] > 1 else "draw")
    expect(stranger.stage.locator("canvas")).to_be_visible()
    visitors.assert_recorded(result)


def test_keys_combine_and_the_later_of_two_opposites_counts(player):
    keyboard = player.page.keyboard
    for change, key, heading in [
        (keyboard.down, "ArrowUp", "n"),
        (keyboard.down, "KeyD", "ne"),
        (keyboard.down, "ArrowLeft", "nw"),
        (keyboard.up, "ArrowLeft", "ne"),
        (keyboard.up, "ArrowUp", "e"),
        (keyboard.up, "KeyD", "stop"),
    ]:
        change(key)
        wait_for_heading(player, heading)


def test_losing_focus_with_a_key_held_stops_the_figure(player):
    player.page.keyboard.down("ArrowDown")
    wait_for_heading(player, "s")
    # Playwright keeps every tab focused, but a frame takes the focus as another window would.
    player.page.evaluate("document.body.appendChild(document.createElement('iframe')).focus()")
    wait_for_heading(player, "stop")


def test_the_figure_runs_to_a_held_mouse_button(player):
    field = player.stage.locator("canvas").bounding_box()
    scale = field["width"] / 800
    player.page.mouse.move(field["x"] + 100 * scale, field["y"] + 500 * scale)
    player.page.mouse.down()
    player.until(lambda: abs(seen(player).x - 100) < 40 and abs(seen(player).y - 500) < 40)
    player.page.mouse.up()
    wait_for_heading(player, "stop")


def test_a_key_held_through_the_countdown_or_a_reconnect_takes_effect(visitors):
    player, other = visitors.player(), visitors.player(phone=True)
    player.page.add_init_script(
        "WebSocket = class extends WebSocket { constructor(url) { window.socket = super(url); } }"
    )
    visitors.seat("arena", player, other)
    player.ready()
    player.page.keyboard.down("KeyA")
    other.ready()
    wait_for_heading(player, "w")

    sockets = player.sockets
    player.page.evaluate("socket.close()")
    player.until(lambda: player.sockets > sockets, "a new socket")
    player.wait_for("frame", lambda frame: any(ack[0] == player.seat for ack in frame["acks"]))
    player.until(lambda: any(each.get("action") == "w" for each in player.sent), "the input")
    wait_for_heading(player, "w")


def test_the_hint_on_steering_is_not_shown_once_the_match_is_over(visitors):
    player, other = visitors.player(), visitors.player(phone=True)
    visitors.start_match("arena", player, other)
    hint = player.stage.get_by_text("Move with")
    expect(hint).to_be_visible()
    player.wait_for("frame", lambda frame: frame["tick"] > 60)
    other.resign()
    expect(hint).to_be_hidden()
    player.reload()
    expect(player.stage.locator("canvas")).to_be_visible()
    expect(hint).to_be_hidden()
