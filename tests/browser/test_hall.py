"""Finding a room: the hall, codes and links."""

import re

from playwright.sync_api import expect

from lobby.rooms.codes import spaced_code
from lobby.rooms.finding import PAGE_SIZE
from tests.browser.layout import check
from tests.browser.visitor import PASSWORD


def listing(visitor, code):
    return visitor.page.locator(f"#rooms [data-code='{code}']")


def test_the_hall_counts_people_and_shows_notices_as_they_come_and_go(own_site, visitors):
    onlooker = visitors.stranger()
    onlooker.page.goto("/")
    online = onlooker.page.locator("#online")
    expect(online).to_have_text("1 person online")
    expect(onlooker.page.get_by_text("No public room is open")).to_be_visible()
    ada = visitors.player()
    expect(online).to_have_text("2 people online")

    ada.create_room("reversi")
    own_site.query(
        "INSERT INTO lobby_notice (text, posted_at, shown_until) VALUES (?, ?, ?)",
        *("<b>Pizza</b>", "2020-01-01 00:00:00", "2999-01-01 00:00:00"),
    )
    queuer, browser = visitors.player(), visitors.stranger(phone=True)
    queuer.queue("duel")
    browser.page.goto("/leaderboard/")
    for reader in (onlooker, ada, queuer, browser):
        expect(reader.page.locator("#banner")).to_have_text("<b>Pizza</b>")
    check(onlooker)
    queuer.page.close()
    ada.press("Dismiss the notice")
    expect(ada.page.locator("#banner")).to_be_hidden()
    own_site.query("DELETE FROM lobby_notice")
    expect(onlooker.page.locator("#banner")).to_be_hidden()
    ada.page.close()
    expect(online).to_have_text("1 person online")


def test_a_listed_room_can_be_joined_until_it_is_full_and_then_watched(visitors):
    ada, bo, onlooker = visitors.player(), visitors.player(), visitors.stranger()
    onlooker.page.goto("/")
    code = ada.create_room("reversi", clock="3+2")
    row = listing(onlooker, code)
    for fact in (ada.name, "3+2", "1 of 2 seated"):
        expect(row).to_contain_text(fact)
    row.get_by_role("link", name="Watch").focus()

    listing(bo, code).get_by_role("link", name="Join").click()
    bo.wait_for_seat()
    expect(row).to_contain_text("2 of 2 seated")
    expect(row.get_by_role("link", name="Join")).to_be_hidden()
    onlooker.page.keyboard.press("Enter")  # the list changed, but the focus is where it was
    expect(onlooker.page.locator("#seats .name")).to_have_text([ada.name, bo.name])


def test_a_private_room_is_found_by_its_code_alone_even_after_a_slip(visitors):
    ada, bo, onlooker = visitors.player(), visitors.player(), visitors.stranger()
    private = ada.create_room("duel", private=True)
    public = bo.create_room("duel")
    onlooker.page.goto("/")
    expect(listing(onlooker, public)).to_be_visible()
    assert private not in onlooker.page.content()

    code = spaced_code(private).lower().replace("-", " ")
    bo.go_to_hall()
    bo.expect_error("404")
    bo.page.get_by_label("Room code").fill(code[:-1])
    bo.press("Join")
    expect(bo.page.get_by_role("heading", name="No room has that code")).to_be_visible()
    field = bo.page.get_by_label("Room code")
    field.fill(field.input_value() + code[-1])
    bo.press("Join")
    expect(ada.page.locator("#seats .name")).to_have_text([ada.name, bo.name])


def test_a_link_to_a_room_survives_watching_first_and_signing_up(visitors):
    ada, bo = visitors.player(), visitors.stranger()
    bo.page.goto(f"/rooms/{ada.create_room('reversi').lower()}/")
    bo.follow("Watch without an account")
    expect(bo.page.locator("#seats")).to_contain_text(ada.name)
    expect(ada.page.locator("#spectators")).to_have_text("1")
    bo.follow("Join the game")
    bo.page.get_by_role("banner").get_by_role("link", name="Sign up").click()
    bo.sign_up()
    bo.wait_for_seat()


def test_a_link_to_a_room_survives_logging_in(visitors):
    ada = visitors.player()
    code = ada.create_room("reversi")
    ada.press(ada.name)
    ada.press("Log out")
    expect(ada.page.get_by_role("link", name="Log in", exact=True)).to_be_visible()
    ada.page.goto(f"/rooms/{code}/")
    ada.page.get_by_label("Name", exact=True).fill(ada.name)
    ada.page.get_by_label("Password").fill(PASSWORD)
    ada.press("Log in")
    expect(ada.page.locator("#seats .own")).to_contain_text(ada.name)


def test_these_tests_notice_an_error_in_a_page(visitors):
    visitor = visitors.stranger()
    visitor.page.goto("/")
    for fault in (
        "console.error('a logged fault')",
        "setTimeout(() => { throw new Error('a thrown fault') })",
        "document.body.setAttribute('style', 'color: red')",
    ):
        visitor.page.evaluate(fault)
        [noticed] = visitor.until(visitor.faults)
        assert re.search("fault|Content Security Policy", noticed)
        visitor.expect_error(noticed)


def test_rooms_beyond_the_first_page_can_be_reached(visitors, scripts):
    (token,) = scripts.tokens(1)
    oldest, *_, newest = [scripts.room(token, "duel")["code"] for _ in range(PAGE_SIZE + 1)]
    onlooker = visitors.stranger()
    onlooker.page.goto("/")
    onlooker.press("Older rooms")
    expect(listing(onlooker, oldest)).to_be_visible()
    onlooker.press("Newest rooms")
    expect(listing(onlooker, newest)).to_be_visible()
