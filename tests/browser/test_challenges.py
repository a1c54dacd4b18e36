"""People challenge each other, and answer from whatever page they have open."""

from playwright.sync_api import expect

from tests.browser.layout import check


def inbox(visitor):
    return visitor.page.locator("#inbox")


def send(visitor, first="Me"):
    visitor.page.get_by_role("radio", name="Reversi").check()
    visitor.page.get_by_label(first, exact=True).check()
    visitor.press("Send the challenge")
    expect(visitor.status).to_contain_text("to accept")


def move(visitor):
    frame = visitor.wait_for("frame", lambda frame: frame.get("legal"))
    visitor.stage.get_by_role("button", name=frame["legal"][0]).click()


def test_a_challenge_is_accepted_from_another_page_and_ends_in_an_agreed_draw(visitors, scripts):
    ada, bo = visitors.player(), visitors.player(phone=True)
    bo.page.goto("/leaderboard/")
    ada.follow("Challenge somebody")
    ada.page.get_by_label("Search by name").fill(bo.name.upper())
    row = ada.page.locator("#people li", has=ada.page.get_by_text(bo.name, exact=True))
    row.get_by_role("link", name="Challenge").click()
    ada.page.get_by_role("radio", name="Reversi").check()
    ada.page.get_by_label("Clock").select_option(label="Other…")
    ada.expect_error("400 (Bad Request)")
    ada.page.keyboard.type("0")
    clock = ada.page.get_by_label("1 to 180 minutes")
    ada.until(lambda: "cannot be “0”" in clock.evaluate("field => field.validationMessage"))
    clock.fill("15 + 0")
    ada.page.get_by_label("Rated").check()
    send(ada)

    # The challenger need not wait in the room, as the acceptance brings them back.
    ada.page.goto("/leaderboard/")
    expect(inbox(bo)).to_contain_text(f"Rated · Clock 15+0 · {ada.name} goes first")
    check(bo)
    bo.button("Accept").tap()
    for player in ada, bo:
        move(player)

    # A third person's challenge neither covers nor moves a live board.
    board = bo.stage.bounding_box()
    (token,) = scripts.tokens(1)
    scripts.post("/api/rooms", token, game="duel", players=[ada.name, bo.name])
    expect(bo.button("Decline")).to_be_visible()
    banner = inbox(bo).locator(".banner").bounding_box()
    assert (bo.stage.bounding_box(), banner["y"] + banner["height"] <= board["y"]) == (board, True)
    expect(bo.button("Accept")).to_have_count(0)
    bo.press("Decline")
    expect(bo.button("Decline")).to_have_count(0)

    ada.press("Offer a draw")
    ada.press("Yes, offer it")
    bo.button("Accept").tap()
    result = ada.wait_for("result")
    assert (result["reason"], result["rated"]) == ("agreed", True)

    # The result leads to a new challenge on the same terms. Opening its link does not accept it.
    bo.follow("New challenge")
    expect(bo.page.get_by_label("1 to 180 minutes")).to_have_value("15+0")
    send(bo, "Them")
    ada.page.goto(bo.page.url)
    expect(ada.status).to_have_text(f"{bo.name} challenges you")
    ada.press("Decline")
    expect(bo.farewell).to_contain_text(f"{ada.name} declined the challenge")

    bo.page.goto(f"/players/{ada.name}/")
    ada.page.goto("/accounts/")
    bo.follow("Challenge")
    send(bo)
    ada.press("Accept")
    move(bo)
