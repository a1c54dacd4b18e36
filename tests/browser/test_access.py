"""Every page, for people who use a screen reader, a keyboard or a small screen."""

import pytest
from playwright.sync_api import expect

from games import registry
from tests.browser.axe import assert_accessible
from tests.browser.layout import check


def tab_to(visitor, control):
    for _ in range(40):
        visitor.page.keyboard.press("Tab")
        if control.evaluate("(control) => control === document.activeElement"):
            return
    pytest.fail(f"the Tab key never reaches {control}")


def test_the_pages_that_a_stranger_sees(visitors):
    code = visitors.player().create_room("reversi")
    stranger = visitors.stranger(phone=True)
    stranger.expect_error("404")
    stranger.page.goto("/")
    expect(stranger.page.locator(f"[data-code='{code}']")).to_be_visible()
    check(stranger)
    stranger.watch(code)
    check(stranger)
    for address in ("/accounts/signup/", "/rooms/NOSUCH/", "/nowhere/", f"/rooms/{code}/"):
        stranger.page.goto(address)
        check(stranger)
    for field in stranger.page.locator("main input:visible").all():
        field.fill("wrong")
    stranger.press("Log in")
    expect(stranger.page.locator(".errorlist")).to_be_visible()
    check(stranger)


def test_the_pages_of_an_account(visitors):
    ada = visitors.player("Wolfgang_Amadeus", phone=True)
    ada.create_room("duel", private=True)
    ada.page.goto("/")
    ada.card("arena").get_by_role("button", name="Create a room").click()
    check(ada)
    ada.press("Close")
    ada.press(ada.name)
    check(ada)
    ada.page.get_by_role("link", name="Change password").click()
    expect(ada.button("Change password")).to_be_visible()
    check(ada)


def test_a_room_from_waiting_to_the_result(visitors):
    ada, bo = visitors.player(phone=True), visitors.player()
    code = visitors.seat("reversi", ada, bo)
    ada.ready()
    expect(ada.button("You are ready")).to_be_visible()
    check(ada)
    bo.ready()
    ada.press("Resign")
    check(ada)
    ada.page.keyboard.press("Escape")
    bo.resign()
    bo.press("Leave seat")
    expect(ada.line(bo.name)).to_contain_text("left")
    check(ada)

    tab = visitors.second_tab(ada)
    tab.join(code)
    expect(ada.button("Play here")).to_be_visible()
    check(ada)


def test_each_game_in_play(visitors):
    ada, bo = visitors.player(), visitors.player(phone=True)
    for slug, game in registry.installed().items():
        drop_in = getattr(game.rules, "drop_in", False)
        (visitors.seat if drop_in else visitors.start_match)(slug, ada, bo)
        for player in (ada, bo):
            expect(player.line(bo.name)).to_be_visible()
            check(player)


def test_the_keyboard_alone_leads_from_the_hall_to_the_board(visitors):
    ada, bo = visitors.player(), visitors.player()
    card = ada.page.get_by_role("article", name="Reversi")
    tab_to(ada, card.get_by_role("button", name="Create a room"))
    ada.page.keyboard.press("Enter")
    ada.page.keyboard.press("Enter")  # the dialog opens with its last button in focus
    expect(ada.button("Ready")).to_be_visible()
    tab_to(ada, ada.button("Ready"))
    ada.page.keyboard.press("Enter")
    expect(ada.button("You are ready")).to_be_focused()
    bo.join(ada.page.url)
    bo.ready()
    expect(ada.stage).to_be_focused()
    expect(ada.feed).to_contain_text("The match is on.")


def test_axe_notices_a_fault(visitors):
    page = visitors.stranger().page
    page.goto("/accounts/login/")
    page.evaluate("document.querySelector('.brand img').removeAttribute('alt')")
    with pytest.raises(AssertionError, match="image-alt"):
        assert_accessible(page)
