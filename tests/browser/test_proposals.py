"""Draw offers and takebacks in the browser."""

from playwright.sync_api import expect

from tests.browser.layout import assert_fits, check
from tests.browser.test_reversi import click, move_list, play


def question(visitor):
    return visitor.page.locator("#proposal")


def test_a_slip_is_taken_back_and_the_match_ends_in_an_agreed_draw(visitors):
    players = ada, bo = visitors.player("ada"), visitors.player("bo", phone=True)
    stranger = visitors.stranger()
    stranger.watch(visitors.start_match("reversi", ada, bo))
    expect(ada.button("Take back")).to_be_disabled()
    play(players, ["d3", "c3", "c4"])
    board = bo.stage.bounding_box()

    ada.button("Take back").dblclick()
    expect(question(bo)).to_contain_text("Your rival asks for a takeback.")
    assert bo.stage.bounding_box() == board
    bo.reload()
    assert_fits(bo, bo.button("Accept"), bo.button("Decline"), bo.button("Resign"))
    check(bo)
    ada.stage.locator("[data-square=c4]").focus()
    bo.button("Accept").tap()
    for visitor in (ada, bo, stranger):
        expect(visitor.stage.locator(".reversi-disc")).to_have_count(6)
        expect(visitor.feed.locator("p").last).to_have_text("The move was taken back.")
    expect(stranger.button("Take back")).to_be_hidden()
    expect(ada.stage).to_be_focused()

    ada.press("Offer a draw")
    ada.press("Yes, offer it")
    bo.button("Decline").tap()
    expect(ada.feed).to_contain_text(f"{bo.name} declined the draw.")
    expect(ada.button("Offer a draw")).to_be_disabled()
    click(ada, "b3")
    expect(move_list(bo).locator("[aria-current]")).to_have_text("b3")
    ada.press("Offer a draw")
    ada.press("Yes, offer it")
    bo.button("Accept").dblclick(delay=150)  # A link that leaves the room takes its place.
    for visitor in (ada, bo, stranger):
        expect(visitor.result).to_contain_text("The players agreed to a draw.")
    expect(bo.button("Leave seat")).to_be_visible()
    stranger.page.goto(f"/matches/{ada.last('result')['match']}/")
    expect(stranger.page.get_by_text("The players agreed to a draw.")).to_be_visible()
    expect(move_list(stranger).locator("span")).to_have_text(["d3", "c3", "b3"])


def test_the_computer_takes_back_one_move_for_a_double_click(visitors):
    ada = visitors.player()
    ada.card("reversi").get_by_role("button", name="Play the computer").click()
    ada.press("Easy")
    for turn in (0, 2):
        click(ada, ada.wait_for("frame", turn=turn)["legal"][0])
    ada.wait_for("frame", turn=4)
    expect(ada.button("Offer a draw")).to_be_hidden()
    ada.button("Take back").dblclick(delay=100)
    click(ada, ada.wait_for("frame", turn=5)["legal"][-1])
    assert ada.wait_for("frame", turn=6)["undone"] == 3
