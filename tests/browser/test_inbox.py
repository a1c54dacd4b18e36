"""The way back to whatever is waiting, from every page."""

from playwright.sync_api import expect

from tests.browser.layout import check


def way_back(visitor):
    return visitor.page.locator("#inbox").get_by_role("link", name="Return")


def test_every_page_leads_back_to_a_match(visitors):
    ada, bo = visitors.stranger(phone=True), visitors.player()
    older_tab = visitors.second_tab(ada)
    older_tab.page.goto("/")  # It is opened before the login.
    code = bo.create_room("reversi")
    ada.page.goto(f"/rooms/{code}/")
    ada.be_guest()
    for player in (ada, bo):
        player.ready()
    ada.wait_for("frame")
    expect(older_tab.page.get_by_text("Your Reversi match is on")).to_be_visible()
    older_tab.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(way_back(older_tab)).to_be_in_viewport()
    expect(way_back(ada)).to_have_count(0)

    for address in ("/leaderboard/", f"/rooms/{code}/watch/"):
        ada.page.goto(address)
        expect(way_back(ada)).to_be_in_viewport()
    check(ada)
    way_back(ada).click()
    expect(ada.button("Resign")).to_be_visible()
    ada.queue("duel")
    expect(ada.button("Resign")).to_be_visible()
    assert ada.code == code

    # Playwright turns the back/forward cache off, so its events are sent by hand.
    event = "(name) => dispatchEvent(new PageTransitionEvent(name, {persisted: true}))"
    older_tab.card("duel").get_by_role("button", name="Create a room").click()
    older_tab.page.evaluate(event, "pagehide")
    ada.resign()
    older_tab.page.evaluate(event, "pageshow")
    expect(older_tab.page.get_by_text("Your seat is waiting in Reversi")).to_be_visible()
    expect(older_tab.dialog).to_be_hidden()


def test_a_host_finds_their_room_in_the_hall_and_closes_it(visitors):
    ada, bo = visitors.player(phone=True), visitors.stranger()
    ada.card("snake").get_by_role("button", name="Create a room").click()
    ada.dialog.get_by_label("Only host").check()
    ada.press("Create the room")
    expect(ada.button("Take a seat")).to_be_visible()
    bo.watch(ada.code)
    ada.go_to_hall()
    expect(ada.page.get_by_text("Your Snake room is open")).to_be_visible()
    check(ada)
    qr_code = bo.page.get_by_role("img", name="QR code")
    expect(qr_code).to_be_visible()
    ada.press("Close room")
    expect(bo.farewell).to_contain_text("owner closed it")
    expect(qr_code).to_be_hidden()
    expect(way_back(ada)).to_have_count(0)
