"""Whole evenings on phones: the form, the host's page and the members' page."""

import re

from playwright.sync_api import expect

from tests.browser.layout import check
from tests.browser.link import Link
from tests.browser.visitor import PASSWORD
from tests.events import Evening

IN_A_ROOM = re.compile(r"/rooms/\w+/$")


def headline(visitor):
    return visitor.page.locator("#headline")


def row(visitor, name):
    return visitor.page.locator(f".standings li[data-key='{name}']")


def room(visitor, name):
    return visitor.page.locator(".rooms > li", has=visitor.page.get_by_text(name, exact=True))


def switch(host, name):
    return host.page.get_by_role("switch", name=name)


def fill_in(host, title, event_format):
    host.page.goto("/events/new/")
    host.page.get_by_label("Title").fill(title)
    host.page.get_by_role("radio", name=event_format).check()


def create(host):
    """Returns the address of the members' page."""
    host.button("Create the event").dblclick()
    expect(headline(host)).to_have_text("Waiting for players")
    return host.page.url.removesuffix("host/")


def join(visitors, url, name):
    guest = visitors.stranger(phone=True)
    guest.name, guest.link = name, Link(guest)
    guest.page.goto(url)
    guest.page.get_by_label("Nickname").fill(name)
    guest.press("Join")
    expect(row(guest, name)).to_have_attribute("aria-current", "true")
    return guest


def wait_until_playing(*players):
    for player in players:
        expect(player.page).to_have_url(IN_A_ROOM)
    for player in players:
        expect(player.button("Resign")).to_be_visible()


def test_a_party_of_three_games_reaches_the_podium(visitors):
    host = visitors.player("host", phone=True)
    fill_in(host, "Games night", "Party")
    expect(host.page.get_by_label("Rated")).to_be_hidden()
    host.page.get_by_role("radio", name="Reversi").check()
    host.page.get_by_label("Rounds").fill("3")
    host.page.get_by_label("One group only").fill("Nobody")
    host.press("Create the event")
    expect(host.page.get_by_label("One group only")).to_be_focused()
    expect(host.page.get_by_role("radio", name="Reversi")).to_be_checked()
    check(host)
    host.page.get_by_label("One group only").clear()
    url = create(host)
    made = visitors.site.query("SELECT 1 FROM lobby_event WHERE title = 'Games night'")
    assert len(made) == 1
    host.expect_error("409")
    host.press("Start round 1")
    expect(host.page.get_by_role("alert")).to_contain_text("needs 2 players")
    check(host)

    # The host types while people arrive.
    title = host.page.get_by_label("Title", exact=True)
    title.fill("Games night 2")
    ada, bo = join(visitors, url, "Adaeze"), join(visitors, url, "Rude")
    expect(host.page.locator("#player-count")).to_have_text("2 of 2 connected")
    expect(title).to_be_focused()
    expect(host.page.get_by_role("alert")).to_be_hidden()
    title.press("Enter")
    expect(ada.page.get_by_role("heading", level=1)).to_have_text("Games night 2")
    row(host, "Rude").get_by_role("button").tap()
    host.expect_error("400")
    host.page.get_by_label("New name").fill("Adaeze")
    host.press("Rename")
    expect(host.dialog.get_by_role("alert")).to_contain_text("taken")
    check(host)
    host.page.get_by_label("New name").fill("Bodhi")
    host.press("Rename")
    expect(row(bo, "Bodhi")).to_have_attribute("aria-current", "true")
    expect(headline(ada)).to_have_text("You are in!")
    check(ada)

    # One phone has no link as the round starts, and finds its seat when the link is back.
    ada.link.cut()
    expect(ada.page.locator("#lost")).to_be_visible()
    host.button("Start round 1").dblclick()
    expect(room(host, "Adaeze")).to_contain_text("Waiting for its players")
    ada.link.mend()
    wait_until_playing(ada, bo)
    host.press("Pause")
    host.page.get_by_label("Message on every screen").fill("Pizza <b>is</b> here")
    check(host)
    host.press("Pause every match")
    expect(ada.page.get_by_text("Pizza <b>is</b> here")).to_be_visible()
    cy = join(visitors, url, "Cyrus")
    expect(cy.page.locator("#pause")).to_have_text("Pizza <b>is</b> here")
    check(cy)
    host.press("Resume")
    expect(headline(cy)).to_have_text("You play from the next round")
    expect(cy.page.get_by_role("link", name="Watch")).to_have_attribute("href", re.compile("watch"))
    bo.resign()
    expect(headline(ada)).to_have_text("Round 1 of 3 is over")
    expect(row(ada, "Adaeze").locator(".points")).to_have_text("100")

    for number, game in (2, "Arena"), (3, "Snake"):
        host.page.locator("#next-game summary").tap()
        host.page.get_by_role("radio", name=game).check()
        host.page.locator("#next-game").get_by_role("combobox", name="Seconds").select_option("60")
        if game == "Snake":
            check(host)
        host.press(f"Start round {number}")
        for player in ada, bo, cy:
            expect(player.page).to_have_url(IN_A_ROOM)
        expect(host.page.locator("#round-title")).to_have_text(game)
        expect(host.page.locator("#round-about")).to_contain_text("seconds 60")
        expect(room(host, "Cyrus").get_by_text("Playing", exact=True)).to_be_visible()
        host.press("End")
        if game == "Arena":
            check(host)
        host.press("Yes, end it")
        expect(room(cy, "Cyrus")).to_contain_text("Ended by the host")
        host.press("Correct")
        for name, place in ("Adaeze", "Place 1"), ("Cyrus", "Place 2"), ("Bodhi", "Forfeit"):
            host.dialog.get_by_label(name).select_option(label=place)
        if game == "Arena":
            check(host)
        host.press("Save the result")
        expect(room(cy, "Cyrus")).to_contain_text("Result set by the host")

    podium = [re.compile(each) for each in ("Adaeze.*300", "Cyrus.*100", "Bodhi.* 0")]
    for visitor in host, ada, bo, cy:
        expect(visitor.page.locator("#podium li")).to_have_text(podium)
    expect(cy.page.get_by_role("link", name="Full results")).to_be_visible()
    check(cy)
    check(host)


def test_a_swiss_with_a_playing_host_a_no_show_and_a_correction_reaches_the_podium(visitors):
    host = visitors.player("host", phone=True)
    fill_in(host, "Club Swiss", "Swiss")
    host.page.get_by_role("radio", name="Reversi").check()
    host.page.get_by_label("I play too").check()
    check(host)
    url = create(host)
    desk = visitors.second_tab(host)
    desk.page.goto(host.page.url)
    dee = join(visitors, url, "Dee")

    # Somebody with an account finds the door locked, and later joins by logging in.
    eli = visitors.player("eli", phone=True)
    eli.page.context.clear_cookies()
    eli.page.goto(url + "host/")
    expect(headline(eli)).to_have_text("You are invited")
    check(eli)
    switch(host, "Lock the door").dblclick()
    expect(eli.page.get_by_text("has locked this event")).to_be_visible()
    expect(eli.button("Join")).to_be_hidden()
    check(eli)
    switch(host, "Lock the door").tap()
    eli.press("I have an account")
    eli.page.get_by_label("Name", exact=True).fill(eli.name)
    eli.page.get_by_label("Password").fill(PASSWORD)
    eli.press("Log in")
    expect(headline(eli)).to_have_text("You are in!")

    # The host swaps people until Eli has the bye.
    host.press("Check pairings first")
    bye = host.page.locator(".pairings [data-key=Bye] button")
    for name in "Dee", eli.name:
        if bye.inner_text() != name:
            bye.click()
            host.page.locator(".pairings").get_by_role("button", name=name).click()
            expect(bye).to_have_text(name)
    bye.click()
    check(host)
    host.press("Start round 1")
    wait_until_playing(host, dee)
    expect(headline(eli)).to_have_text("You have a bye this round")
    expect(desk.page.locator("#inbox")).to_contain_text("match is on")
    assert desk.page.url == url + "host/"
    dee.page.goto(url)  # Scanning the code again leads to the seat.
    wait_until_playing(dee)
    dee.resign()
    expect(headline(host)).to_have_text("Round 1 is over")
    expect(headline(dee)).to_have_text("Round 1 is over")

    # Eli's tab is out of sight for the next round, and the host cuts the wait for it short.
    eli.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    host.press("Start round 2")
    expect(host.page).to_have_url(IN_A_ROOM)
    expect(eli.page).to_have_title("Your match is ready")
    expect(host.page.locator("#wait-left")).to_be_visible()
    desk.page.get_by_label("Seconds to wait").fill("1")
    desk.press("Save the wait")
    expect(room(desk, eli.name)).to_contain_text("did not come")
    expect(row(desk, eli.name)).to_contain_text("sitting out")
    expect(headline(eli)).to_have_text("You missed a round")
    check(eli)
    eli.press("I am back")
    expect(row(desk, eli.name)).not_to_contain_text("sitting out")

    desk.page.get_by_label("Round to show").select_option("1")
    desk.press("Correct")
    desk.page.get_by_role("radio", name="Draw").check()
    check(desk)
    desk.press("Save the result")
    expect(row(dee, "Dee").locator(".points")).to_have_text("1½")
    dee.page.get_by_label("Round to show").select_option("1")
    expect(room(dee, "Dee")).to_contain_text("was 0")
    check(dee)

    dee.press("Leave the event")
    check(dee)
    dee.press("Yes, leave")
    expect(headline(dee)).to_have_text("You have left the event")
    dee.press("Join as Dee")
    expect(headline(dee)).to_have_text("Round 2 is over")
    row(desk, "Dee").get_by_role("button").click()
    desk.press("Remove")
    check(desk)
    desk.press("Yes, remove")
    expect(headline(dee)).to_have_text("The host removed you from the event")
    desk.press("Readmit Dee")
    expect(row(dee, "Dee")).to_be_visible()

    row(desk, eli.name).get_by_role("button").click()
    desk.press("Make co-host")
    eli.follow("Open the host\N{RIGHT SINGLE QUOTATION MARK}s page")
    eli.press("Finish")
    check(eli)
    eli.press("Yes, finish")
    for visitor in host, dee, eli:
        expect(visitor.page.locator("#podium li")).to_have_count(3)
        expect(visitor.page.locator("#podium li").last).to_contain_text(eli.name)
    desk.page.reload()
    expect(headline(desk)).to_have_text("The event is over")


def test_a_host_finds_one_among_many_and_chooses_when_pairings_run_out(visitors, scripts):
    host = visitors.player("host", phone=True)
    evening = Evening(scripts, 20, format="round_robin")
    evening.do("cohost", name=host.name)
    host.page.clock.install()
    host.page.goto(f"/events/{evening.code}/host/")
    expect(host.page.get_by_text("With 20 players it takes 19 rounds.")).to_be_visible()
    switch(host, "I play too").tap()
    expect(row(host, host.name)).to_be_visible()  # One's own row is shown, however far down.
    switch(host, "I play too").tap()
    host.press("Yes, leave")
    expect(row(host, host.name)).to_be_hidden()
    *others, first, last = evening.tokens
    expect(row(host, last)).to_have_count(0)
    search = host.page.get_by_label("Find a name among the players")
    search.fill(last.upper())
    expect(row(host, last)).to_be_visible()
    check(host)
    search.clear()
    host.press("Show all 20")
    # A row stays under a finger, though the rows above it go meanwhile.
    row(host, last).hover()
    host.page.clock.pause_at(host.page.evaluate("Date.now() / 1000") + 4)
    host.page.mouse.down()
    evening.do("leave", others.pop())
    host.wait_for("event", lambda event: len(event["standings"]) == 19)
    host.page.mouse.up()
    host.page.clock.resume()
    expect(host.dialog.get_by_role("heading")).to_have_text(last)
    host.press("Close")
    for name in others:
        evening.do("leave", name)
    expect(host.page.get_by_text("With 2 players it takes 1 round.")).to_be_visible()
    expect(row(host, last).get_by_role("button")).to_be_focused()

    host.press("Start round 1")
    host.press("Set result")
    host.page.get_by_role("radio", name=first).check()
    host.press("Save the result")
    expect(headline(host)).to_have_text("Everybody has played everybody")
    expect(host.page.locator("#next")).to_have_text("Finish the event")
    host.expect_error("409")
    host.press("Pair another round")
    expect(host.dialog).to_contain_text("No fair pairing is left")
    check(host)
    host.press("Allow repeats")
    host.press("Start round 2")
    expect(headline(host)).to_have_text("Round 2 is on")
    host.press("Finish")
    expect(host.dialog).to_contain_text("decided by their present scores")
    host.press("Yes, finish")
    expect(host.page.locator("#podium li").first).to_contain_text(first)

    ((pk,),) = visitors.site.query("SELECT id FROM lobby_event WHERE code = ?", evening.code)
    # The event goes first, as a page that saw only its co-hosts go would leave the host's page.
    visitors.site.query("DELETE FROM lobby_event WHERE id = ?", pk)
    for table in "pairing", "round", "member", "event_cohosts":
        visitors.site.query(f"DELETE FROM lobby_{table} WHERE event_id = ?", pk)
    expect(host.page.get_by_text("This event has been deleted")).to_be_visible()
    check(host)
