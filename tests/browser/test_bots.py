"""Playing the computer, and an owner's bots."""

import re

from playwright.sync_api import expect

from tests.browser.layout import assert_fits, check


def names(visitor, where):
    return visitor.page.locator(f"{where} .name")


def test_two_taps_after_logging_in_start_a_match_against_the_computer(visitors):
    ada = visitors.player(phone=True)
    ada.card("reversi").get_by_role("button", name="Play the computer").tap()
    check(ada)
    ada.button("Easy").tap()
    expect(ada.status).to_have_text("Your turn")
    expect(ada.page.locator("#stage:focus-within")).to_be_visible()
    ada.stage.locator("[data-square=d3]").tap()
    ada.wait_for("frame", turn=2)
    expect(ada.line("Bot (easy)")).to_be_visible()

    ada.resign()
    expect(ada.status).to_have_text("Another match?")  # A bot is always ready, which is no news.
    expect(ada.line("Bot (easy)")).not_to_contain_text("ready")
    ada.press("Invite")
    ada.page.evaluate("document.querySelector('.next-steps [data-control=ready]').click()")
    expect(ada.dialog).to_be_hidden()  # a match must not start behind it
    ada.wait_for("frame", lambda frame: frame["match"] != ada.last("result")["match"])
    ada.resign()
    ada.press("Leave seat")
    expect(ada.farewell).to_contain_text("Only bots were left")
    assert_fits(ada, ada.result, ada.farewell, ada.page.get_by_role("link", name="New rival"))
    ada.stage.get_by_role("grid").click(trial=True)  # nothing lies over the board
    check(ada)
    ada.follow("Back to the hall")
    expect(ada.card("reversi")).to_be_visible()


def test_a_stranger_gets_the_match_that_they_asked_for_and_gets_it_once(visitors):
    ada = visitors.stranger(phone=True)
    ada.go_to_hall()
    ada.card("duel").get_by_role("button", name="Play the computer").tap()
    ada.button("Hard").tap()
    ada.be_guest()
    expect(ada.line("Bot (hard)")).to_be_visible()
    ada.page.go_back()
    ada.go_to_hall()
    expect(ada.page.get_by_role("link", name="Return")).to_have_count(1)


def test_the_owner_alone_adds_and_removes_bots_and_people(visitors):
    ada, bo = visitors.player(), visitors.player()
    visitors.seat("arena", ada, bo)
    ada.press("Hard")
    ada.press("Easy")
    expect(names(bo, "#seats")).to_have_text([ada.name, bo.name, "Bot (hard)", "Bot 2 (easy)"])
    expect(ada.button("Easy")).to_be_hidden()  # the room is full
    ada.press("Remove Bot (hard)")
    expect(names(bo, "#seats")).to_have_text([ada.name, bo.name, "Bot 2 (easy)"])
    expect(bo.page.get_by_role("button", name=re.compile("Remove|Easy|bots"))).to_have_count(0)
    check(ada)

    ada.press(f"Remove {bo.name}")
    ada.press("Yes, remove")
    expect(bo.farewell).to_contain_text("The room's owner removed you.")
    bo.page.reload()
    expect(bo.farewell).to_contain_text("You were removed from this room.")
    ada.ready()
    ada.wait_for("frame")
    ada.press("Players and bots")
    expect(ada.dialog).to_contain_text("once this match is over")
    buttons = ["", "Hold the start", "Lock the room"]  # the first closes the dialog
    expect(ada.dialog.get_by_role("button")).to_have_text(buttons)


def test_whoever_is_alone_in_a_drop_in_game_gets_bots_that_come_and_go_in_play(own_site, visitors):
    ada = visitors.player(phone=True)
    ada.queue("snake")
    ada.press("Alone here? Play the computer")
    expect(names(ada, "#scoreboard")).to_have_count(4)
    ada.press("Players and bots")
    ada.press("Hard")
    expect(ada.line("Bot 4 (hard)")).to_be_visible()
    check(ada)
    expect(ada.button("Hard")).to_be_in_viewport(ratio=0.99)
    ada.press("Remove Bot (normal)")
    expect(ada.line("Bot (normal)")).to_be_hidden()
    for _ in range(5):
        ada.press("Easy")
    expect(ada.dialog.get_by_role("alert")).to_have_text("A room has at most 7 bots.")
