"""From the hall through a queue to a match, and back."""

import re

from playwright.sync_api import expect

from tests.browser.layout import assert_fits, check
from tests.browser.link import Link
from tests.browser.moves import move

TICKETS = "SELECT game FROM lobby_ticket JOIN lobby_user u ON user_id = u.id WHERE username = ?"


def heading(visitor):
    return visitor.page.locator("#queue-heading")


def wait_for_tickets(visitors, visitor, *games):
    wanted = [(game,) for game in games]
    visitor.until(lambda: visitors.site.query(TICKETS, visitor.name) == wanted, f"tickets {games}")


def test_two_go_from_the_hall_to_a_rated_match_a_rematch_and_back(visitors):
    ada, bo = visitors.player(phone=True), visitors.player("Maximiliane")
    ada.queue("reversi")
    expect(ada.page.get_by_text("Only you are waiting")).to_be_visible()
    bo.queue("reversi")
    move(ada, "d3")
    move(bo, "c3")
    bo.resign()

    expect(ada.result).to_contain_text("You won!")
    match = ada.wait_for_result()["match"]
    won, lost = (
        each["after"] for each in ada.page.request.get(f"/api/matches/{match}").json()["ratings"]
    )
    expect(ada.result).to_contain_text(f"Your rating: {won} +{won - 1500}")
    expect(bo.result).to_contain_text(f"Your rating: {lost} \N{MINUS SIGN}{1500 - lost}")
    onward = [ada.page.get_by_role("link", name=name) for name in ("New rival", "to the hall")]
    assert_fits(ada, ada.result, ada.line(bo.name), ada.button("Rematch"), *onward)
    check(ada)
    check(bo)

    ada.press("Rematch")
    expect(bo.status).to_have_text(f"{ada.name} wants a rematch")
    bo.press("Rematch")
    expect(bo.status).to_have_text("Your turn")
    expect(bo.result).to_be_hidden()
    expect(bo.stage.locator("[data-disc=b]")).to_have_count(2)
    ada.resign()
    expect(bo.result).to_contain_text("You won!")
    expect(bo.result.get_by_text("Your rating")).to_be_hidden()  # a rematch is not rated

    ada.follow("Back to the hall")
    expect(ada.card("reversi")).to_be_visible()
    expect(ada.page.get_by_text("Your seat is waiting")).to_be_hidden()
    expect(bo.line(ada.name)).to_contain_text("left")
    bo.follow("New rival")
    wait_for_tickets(visitors, bo, "reversi")
    bo.page.go_back()
    expect(bo.card("reversi")).to_be_visible()  # neither the old room nor the old queue
    wait_for_tickets(visitors, bo)


def test_a_queue_is_left_by_cancelling_and_joined_only_on_purpose(visitors):
    ada = visitors.stranger(phone=True)
    ada.queue("duel")
    ada.be_guest()
    expect(heading(ada)).to_have_text("Looking for a match…")
    expect(ada.page.get_by_role("timer")).to_have_text(re.compile(r"0:(?!00)\d\d"))

    tab = visitors.second_tab(ada)
    tab.queue("duel")
    expect(heading(ada)).to_have_text("You are waiting in another tab")
    check(ada)
    ada.press("Wait here")
    expect(heading(tab)).to_have_text("You are waiting in another tab")

    ada.follow("Cancel")
    wait_for_tickets(visitors, ada)
    sockets = ada.sockets
    ada.page.go_back()
    expect(heading(ada)).to_have_text("You are not in the queue")
    assert ada.sockets == sockets
    ada.press("Join the queue")
    wait_for_tickets(visitors, ada, "duel")
    # Playwright turns the back/forward cache off, so its events are sent by hand.
    for event in ("pagehide", "pageshow"):
        ada.page.evaluate(f"dispatchEvent(new PageTransitionEvent('{event}', {{persisted: true}}))")
    expect(heading(ada)).to_have_text("You are not in the queue")
    wait_for_tickets(visitors, ada)


def test_a_long_wait_is_explained_and_ends_with_the_computer(visitors):
    ada = visitors.player(phone=True)
    link = Link(ada)
    ada.page.goto("/queue/duel/")
    expect(heading(ada)).to_have_text("Looking for a match…")
    waiting = {"type": "waiting", "players": 3, "full": True, "offer_bot": True}
    link.deliver(waiting)
    expect(ada.page.get_by_text("3 people are waiting")).to_be_visible()
    expect(ada.page.get_by_text("You keep your place")).to_be_visible()
    expect(ada.button("Hard")).to_be_hidden()  # the computer would need a room too

    link.deliver({**waiting, "full": False})
    check(ada)
    ada.press("Hard")
    expect(ada.line("Bot (hard)")).to_be_visible()


def test_a_match_that_is_called_off_leads_back_to_the_queue(visitors, scripts):
    ada = visitors.player(phone=True)
    ada.queue("duel")
    ada.wait_for("waiting")
    queue = scripts.open("/ws/queue/duel/", *scripts.tokens(1))
    room = queue.until("matched")
    expect(ada.status).to_have_text(re.compile(r"Waiting for script\d+ to arrive"))
    expect(ada.page.locator("#seats .note")).to_have_text(["you · here", "on the way"])
    expect(ada.page.locator("[data-control=ready]:visible")).to_have_count(0)
    check(ada)

    # Taking the rival's seat away spares the 20 s that the room would wait.
    visitors.site.query(
        "INSERT INTO lobby_roomcommand (room_id, data)"
        " SELECT room_id, json_object('type', 'unseat_user', 'user', user_id)"
        " FROM lobby_seat WHERE number = 1"
        " AND room_id = (SELECT id FROM lobby_room WHERE code = ?)",
        room["code"],
    )
    expect(ada.page.get_by_text("that match was called off")).to_be_visible()
    expect(heading(ada)).to_have_text("Looking for a match…")
    ada.follow("Cancel")
    wait_for_tickets(visitors, ada)
