"""Playing on from a replay's frame."""

from playwright.sync_api import expect

from tests.browser import played
from tests.browser.axe import assert_accessible
from tests.games.builtin.reversi.samples import WIPE_OUT, squares


def square(visitor, name):
    return visitor.stage.locator(f"[data-square={name}]")


def test_a_stranger_tries_a_line_alone_and_then_plays_the_computer_from_there(
    visitors, scripts, tokens
):
    match = played.reversi(scripts, tokens, WIPE_OUT)
    ada = visitors.stranger()
    ada.page.goto(f"/matches/{match['match']}/#frame=7")
    ada.press("Play on from here")
    assert_accessible(ada.page)
    ada.press("Move both sides yourself")
    ada.be_guest()
    for turn in 7, 8:  # By keyboard, as each move gives the board to another seat.
        move = squares(WIPE_OUT)[turn]
        expect(square(ada, move)).to_have_attribute("aria-disabled", "false")
        ada.page.keyboard.type(f"{move}\n")
    expect(ada.result).to_contain_text("Round over")
    expect(ada.feed).to_contain_text("played c3")

    ada.follow("Back to the replay")
    ada.press("Play on from here")
    expect(ada.dialog).to_contain_text("Play on after move 7")
    ada.dialog.get_by_role("radio", name=match["standings"][0]["name"]).check()
    ada.press("Easy")
    expect(ada.line("Bot (easy)")).to_be_visible()
    assert ada.wait_for("frame", turn=8)["view"]["transcript"].startswith(WIPE_OUT[:14])
    assert ada.seat == 0


def test_friends_play_on_from_the_last_move_on_phones(visitors, scripts, tokens):
    match = played.reversi(scripts, tokens, WIPE_OUT)
    ada, bo = visitors.player(phone=True), visitors.player(phone=True)
    ada.page.goto(f"/matches/{match['match']}/")
    ada.press("Play on from here")
    ada.press("Invite a friend")
    ada.wait_for_seat()
    bo.join(ada.code)
    for player in ada, bo:
        player.ready()
    expect(ada.status).to_have_text("Your turn")
    square(ada, "b2").tap()
    expect(bo.result).to_contain_text(f"{ada.name} won")
    bo.page.goto(f"/matches/{bo.last('result')['match']}/")
    bo.press("Review the match")
    expect(bo.page.locator("#mistakes li")).to_contain_text([ada.name])
    expect(bo.page.locator("#mistakes")).not_to_contain_text(bo.name)  # Bo has made no move.
    bo.page.get_by_role("slider", name="Position").press("Home")
    expect(bo.page.locator("#verdict")).to_contain_text("an earlier player played")
    bo.follow("See that match")
    expect(bo.page.get_by_role("slider", name="Position")).to_have_value("8")


def test_a_double_click_does_not_move_for_both_sides(visitors, scripts, tokens):
    match, _ = played.duel(scripts, tokens)
    ada = visitors.player()
    ada.page.goto(f"/matches/{match['match']}/#frame=0")
    ada.press("Play on from here")
    ada.press("Move both sides yourself")
    box = ada.stage.locator("button[aria-disabled=false]").first.bounding_box()
    ada.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for count in 1, 2:
        ada.page.mouse.down(click_count=count)
        ada.page.mouse.up(click_count=count)
        ada.wait_for("frame", turn=1)
    ada.press("Stop here")
    assert ada.wait_for("result")["view"]["face_down"] == [True, False]
