"""The review on a match's page."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import layout
from tests.client import Scripts
from tests.conftest import quiet_site
from tests.games.builtin.reversi.samples import WIPE_OUT, squares
from tests.games.reviewed import coins

RENDERER = """
import { element, renderer } from "/static/client/kit.js";
const end = (action) => element("button", { class: "button", "data-action": action }, action);
export const mount = renderer(() => ["first", "last"].map(end));
"""


@pytest.fixture(scope="module")
def own_site(tmp_path_factory, backing):
    folder = tmp_path_factory.mktemp("review")
    game = coins(folder)
    (folder / "coins game" / "static").mkdir()
    (folder / "coins game" / "static" / "renderer.js").write_text(RENDERER)
    yield from quiet_site(folder, PLAYHALL_GAMES=f"reversi,{game}", **backing())


def expect_move(visitor, move):
    """Asserts that the page shows the position before the move, with its marks and its words."""
    page, stage = visitor.page, visitor.stage
    expect(page.get_by_role("slider", name="Position")).to_have_value(str(move["frame"]))
    expect(stage.locator(".played")).to_have_attribute("data-square", move["action"])
    expect(stage.locator(".best")).to_have_attribute("data-square", move["best"])
    better = f"and lost {move['loss']}. {move['best']} was better."
    words = f"played {move['action']} {better}" if move["loss"] else "nothing was better"
    expect(page.locator("#verdict")).to_contain_text(words)


def test_a_lost_match_is_reviewed_from_its_result_by_touch_mouse_and_keys(own_site, visitors):
    winner, loser = visitors.player(), visitors.player(phone=True)
    visitors.start_match("reversi", winner, loser)
    for turn, square in enumerate(squares(WIPE_OUT)):
        mover = (winner, loser)[turn % 2]
        mover.stage.get_by_label(f"{square}, legal move").press("Enter")
    match = loser.wait_for_result()["match"]
    with loser.page.context.expect_page() as opened:
        loser.follow("Review")
    loser.page = page = opened.value
    graph = page.locator("#graph")
    expect(graph).to_be_in_viewport(ratio=1)
    moves = page.request.get(f"/api/matches/{match}/review").json()["moves"]
    slip = max((move for move in moves if move["seat"] == 1), key=lambda move: move["loss"])
    expect_move(loser, slip)
    expect(loser.stage.get_by_role("grid")).to_be_in_viewport(ratio=1)
    graph.tap(position={"x": graph.bounding_box()["width"] * 2 / 9, "y": 30})
    expect_move(loser, moves[2])
    expect(page).to_have_url(re.compile(r"\?review#frame=2$"))
    page.reload()
    expect_move(loser, moves[2])
    layout.check(loser)

    page = winner.page
    page.goto(f"/matches/{match}/#frame=0")
    winner.button("Review the match").dblclick()
    expect_move(winner, moves[0])
    slip_button = f"{slip['action']} \N{MINUS SIGN}{slip['loss']}"
    page.get_by_role("button", name=slip_button).click()
    expect_move(winner, slip)
    page.get_by_role("slider", name="Position").press("Home")
    page.keyboard.press("ArrowRight")
    expect_move(winner, moves[1])
    page.locator("#graph").click(position={"x": 2, "y": 30})
    expect_move(winner, moves[0])
    layout.check(winner)

    page.get_by_role("button", name=slip_button).click()
    winner.press("Play on from here")
    winner.press("Move both sides yourself")
    winner.stage.get_by_label(f"{slip['best']}, legal move").click()
    winner.wait_for("frame", turn=slip["turn"] + 1)
    winner.press("Stop here")
    tried = winner.wait_for_result()["match"]
    page.goto(f"/matches/{tried}/?review#frame={slip['frame']}")
    expect_move(winner, slip | {"action": slip["best"], "loss": 0})


def test_a_pasted_unfinished_game_is_reviewed(own_site, visitors):
    visitor = visitors.player(phone=True)
    visitor.follow("Import a game")
    visitor.page.get_by_label("Moves of a Reversi game").fill('[Black "Ada"]\n\n1. F5 F4 2. E3 *')
    visitor.press("Import")
    visitor.press("Review the match")
    expect(visitor.stage.locator(".played")).to_have_attribute("data-square", "f4")
    expect(visitor.page.locator("#mistakes")).to_contain_text("Ada")


def test_an_outside_game_for_three_is_marked_by_the_kit_after_a_failed_request(own_site, visitors):
    with Scripts(own_site) as scripts:
        _, players = scripts.start_match("coins", scripts.tokens(3))
        for turn in range(6):
            players[turn % 3].until("frame", turn=turn)
            players[turn % 3].send("act", action="first", turn=turn)
        match = players[0].until("result")["match"]
    visitor = visitors.stranger()
    page = visitor.page
    visitor.expect_error("ERR_FAILED")
    page.route("**/review", lambda route: route.abort(), times=1)
    page.goto(f"/matches/{match}/?review#frame=0")
    expect(page.locator("#review-status")).to_contain_text("could not be fetched")
    visitor.press("Review the match")
    expect(visitor.button("first")).to_have_attribute("data-review", "played")
    expect(visitor.button("last")).to_have_attribute("data-review", "best")
    expect(page.locator("#verdict")).to_contain_text("played first and lost 1. last was better.")
    expect(page.locator("#graph polyline")).to_have_count(3)
