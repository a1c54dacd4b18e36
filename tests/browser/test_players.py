"""A guest's way to an account, a rating and out again, over accessible pages."""

import re

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.visitor import PASSWORD

NAME = "שרה ל."


def check(page):
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_guest_from_a_link_keeps_the_match_and_the_name(visitors, scripts, tokens):
    room = scripts.room(tokens[0], "reversi")
    rival = scripts.enter(room, tokens[0])
    guest = visitors.stranger(phone=True)
    page, guest.name = guest.page, NAME
    page.goto(room["url"])
    check(page)
    page.get_by_label("Nickname").fill(NAME)
    page.keyboard.press("Enter")
    guest.wait_for_seat()
    rival.send("sit")
    rival.send("ready")
    guest.ready()
    rival.until("frame")
    rival.send("resign")
    match = guest.wait_for_result()["match"]

    page.goto("/accounts/")
    guest.press(NAME)
    guest.press("Log out")
    expect(guest.button("Log out anyway")).to_be_visible()
    check(page)
    page.get_by_role("main").get_by_role("link", name="Set a password").click()
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    guest.press("Set password")
    page.get_by_label("What is the token for?").fill("my bot")
    guest.press("Make a token")
    expect(page.locator("#new-token")).to_have_text(re.compile("^ph_"))
    check(page)
    page.reload()
    expect(page.locator("#new-token")).to_have_count(0)
    expect(guest.button("Revoke")).to_have_count(1)

    own = "WHERE user_id = (SELECT id FROM lobby_user WHERE username = ?)"
    visitors.site.query(
        f"UPDATE lobby_playerstats SET rated_matches = 1, rating = 1900 {own}", NAME
    )
    visitors.site.query(
        f"UPDATE lobby_result SET rating_before = 1500, rating_after = 1900 {own}", NAME
    )
    page.goto("/leaderboard/reversi/")
    check(page)
    page.get_by_role("table").get_by_role("link", name=NAME).click()
    expect(page.get_by_role("img", name="Rating from 1500 to 1900")).to_be_visible()
    expect(page.get_by_role("link", name="Won")).to_have_attribute("href", f"/matches/{match}/")
    check(page)

    page.goto("/accounts/delete/")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    guest.press("Delete for good")
    expect(page.get_by_text("Your account is deleted.")).to_be_visible()
    standings = scripts.get(f"/api/matches/{match}").json()["standings"]
    assert [each["name"] for each in standings] == ["(deleted)", rival.name]
