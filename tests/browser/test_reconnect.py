"""A player's way back: after a reload, another tab, a bad link or a restart."""

import math
import re

from playwright.sync_api import expect

from tests.browser.link import Link
from tests.browser.moves import move

MINUTE = 60_000


def lost(visitor):
    return visitor.page.get_by_text("Connection lost")


def test_a_reload_returns_to_the_same_seat_and_hand(visitors):
    ada, bo = visitors.player(), visitors.player()
    visitors.start_match("duel", ada, bo, rules="clash")
    hand = bo.wait_for("frame")["secret"]
    bo.reload()
    assert (bo.seat, bo.wait_for("frame")["secret"]) == (1, hand)
    expect(bo.status).to_have_text("Your turn")


def test_the_newer_tab_plays_until_the_older_takes_over(visitors):
    ada, bo = visitors.player(), visitors.player()
    ada.page.clock.install()
    code = visitors.start_match("reversi", ada, bo)
    tab = visitors.second_tab(ada)
    tab.join(code)
    expect(ada.farewell).to_contain_text("opened in another tab")
    ada.page.clock.fast_forward(MINUTE)  # time enough to retry, which it must not
    move(tab, "d3")
    move(bo, "c3")
    assert ada.sockets == 1

    ada.press("Play here")
    expect(tab.farewell).to_contain_text("opened in another tab")
    move(ada, "c4")
    bo.wait_for("frame", turn=3)


def test_a_move_and_a_result_that_came_while_cut_off_are_there_on_return(visitors):
    ada, bo = visitors.player(), visitors.player()
    link = Link(bo)
    visitors.start_match("reversi", ada, bo)
    link.cut()
    expect(lost(bo)).to_be_visible()
    expect(ada.line(bo.name)).to_contain_text("offline")
    move(ada, "d3")
    ada.wait_for("frame", turn=1)
    link.mend()
    move(bo, "c3")
    expect(lost(bo)).to_be_hidden()
    expect(ada.feed).to_contain_text(f"{bo.name} is back.")
    expect(ada.page.locator("#scoreboard .score")).to_have_text(["3", "3"])

    link.cut()
    move(ada, "c4")
    ada.resign()
    ada.wait_for_result()
    link.mend()
    expect(bo.page.get_by_role("heading", name="You won!")).to_be_visible()
    expect(bo.stage.locator("[data-disc=b]")).to_have_count(5)


def test_while_the_room_does_not_answer_the_board_and_the_clocks_stand_still(visitors):
    ada, bo = visitors.player(), visitors.player()
    ada.page.clock.install()
    link = Link(ada)
    visitors.start_match("reversi", ada, bo)
    clock = ada.line(ada.name).locator(".clock")
    expect(ada.status).to_have_text("Your turn")
    ada.page.clock.fast_forward(MINUTE)
    link.deliver({"type": "outage", "message": "The server is in trouble."})
    expect(ada.page.get_by_text("The server is in trouble.")).to_be_visible()
    stood_at = clock.inner_text()
    assert stood_at <= "9:00"
    ada.page.clock.fast_forward(MINUTE)
    ada.stage.locator("[data-square=d3]").click(force=True)
    expect(clock).to_have_text(stood_at)

    link.deliver(ada.last("room"), ada.last("frame"))
    expect(ada.page.get_by_text("The server is in trouble.")).to_be_hidden()
    move(ada, "c4")
    bo.wait_for("frame", turn=1)
    assert [each["action"] for each in ada.sent if each["type"] == "act"] == ["c4"]


def test_the_clocks_stand_still_while_both_players_are_cut_off(visitors, scripts, tokens):
    room, players = scripts.start_match("reversi", tokens[:2])
    watcher = visitors.stranger()
    watcher.page.clock.install()
    watcher.watch(room["code"])
    watcher.wait_for("frame")
    clock = watcher.line(players[0].name).locator(".clock")
    warning = watcher.page.get_by_text("Paused, as the connection to")
    for player in players:
        player.close()
    expect(warning).to_be_visible()
    watcher.page.clock.fast_forward(2 * MINUTE)
    left = math.ceil(watcher.last("frame")["clocks"][0] / 1000)
    expect(clock).to_have_text(f"{left // 60}:{left % 60:02}")

    scripts.enter(room, tokens[0])
    expect(warning).to_be_hidden()
    watcher.page.clock.fast_forward(2 * MINUTE)
    expect(clock).to_have_text(re.compile(r"^7:"))


def test_it_keeps_trying_however_long_the_server_is_away_and_replaces_a_silent_link(visitors):
    ada = visitors.player()
    ada.page.clock.install()
    link = Link(ada)
    ada.create_room("reversi")
    link.cut(4008)
    ada.until(lambda: ada.page.clock.fast_forward(10_000) or link.tries > 15, "fifteen tries")
    link.mend()
    expect(ada.button("Ready")).to_be_visible()

    tries = link.tries
    link.silence()
    ada.until(lambda: ada.page.clock.fast_forward(5000) or link.tries > tries, "a new socket")
    ada.ready()
    expect(ada.button("You are ready")).to_be_visible()


def test_a_tab_whose_timers_run_once_a_minute_keeps_its_socket(visitors):
    ada = visitors.player()
    ada.page.clock.install()
    ada.create_room("reversi")
    expect(ada.page.locator("#connection")).to_have_text(re.compile(r"\d+ ms"))
    for _ in range(6):
        pongs = len(ada.messages("pong"))
        ada.page.clock.fast_forward(MINUTE)
        ada.until(lambda pongs=pongs: len(ada.messages("pong")) > pongs, "a pong")
    assert ada.sockets == 1


def test_a_page_kept_for_the_back_button_leaves_the_room_and_comes_back(visitors):
    ada, bo = visitors.player(), visitors.player()
    visitors.start_match("reversi", ada, bo)
    # Playwright turns the back/forward cache off, so its events are sent by hand.
    send = "(type) => dispatchEvent(new PageTransitionEvent(type, { persisted: true }))"
    ada.page.evaluate(send, "pagehide")
    expect(bo.line(ada.name)).to_contain_text("offline")
    ada.page.evaluate(send, "pageshow")
    expect(bo.feed).to_contain_text(f"{ada.name} is back.")
    move(ada, "d3")
    bo.wait_for("frame", turn=1)


def test_whoever_left_their_seat_is_not_seated_again_by_a_reconnect(visitors):
    ada = visitors.player()
    link = Link(ada)
    ada.create_room("reversi")
    ada.press("Leave seat")
    expect(ada.button("Take a seat")).to_be_visible()
    link.cut()
    link.mend()
    ada.until(lambda: ada.sockets == 2, "a new socket")
    ada.wait_for("pong")
    assert {message["type"] for message in ada.sent} == {"ping"}


def test_a_page_that_is_sent_away_says_why_and_stays_away(visitors):
    ada = visitors.player()
    ada.page.clock.install()
    link = Link(ada)
    ada.create_room("reversi")
    link.deliver({"type": "error", "code": "room_closed", "message": "Nobody was playing."})
    link.cut(4004)
    expect(ada.farewell).to_contain_text("This room has closed Nobody was playing.")
    ada.page.clock.fast_forward(MINUTE)
    expect(ada.button("Play here")).to_be_hidden()
    assert link.tries == 1


def test_the_servers_sentences_are_translated_by_key_or_else_shown_in_english(visitors):
    ada, bo = visitors.player(), visitors.player()
    link = Link(ada)
    visitors.start_match("reversi", ada, bo)
    catalogue = {"message:wait": "Attendez %(seconds)s s.", "message:fault": "Une panne."}
    ada.page.evaluate("(entries) => void Object.assign(django.catalog, entries)", catalogue)
    wait = {"message": "Wait.", "key": "wait", "facts": {"seconds": 5}}
    for fields, shown in [
        (wait, "Attendez 5 s."),
        (wait | {"key": "unknown"}, "Wait."),
        ({"message": "No key."}, "No key."),
    ]:
        link.deliver({"type": "error", "code": "illegal"} | fields)
        expect(ada.page.locator("#toast")).to_have_text(shown)

    link.deliver({"type": "outage"} | wait)
    expect(ada.page.locator("#outage")).to_have_text("Attendez 5 s.")
    result = {"type": "result", "match": ada.last("room")["match"], "reason": "aborted"}
    link.deliver(result | {"standings": [], "detail": "A fault.", "detail_key": "fault"})
    expect(ada.feed).to_contain_text("Une panne. It counts for nobody.")
    link.deliver({"type": "error", "code": "room_closed"} | wait)
    link.cut(4004)
    expect(ada.farewell).to_contain_text("This room has closed Attendez 5 s.")


def test_matches_and_the_hall_go_on_unaided_after_the_server_is_killed(own_site, visitors):
    ada, bo = visitors.player(), visitors.player()
    runner, rival, hall = (visitors.second_tab(each) for each in (ada, bo, ada))
    visitors.start_match("reversi", ada, bo)
    move(ada, "d3")
    bo.wait_for("frame", turn=1)
    visitors.start_match("arena", runner, rival)
    runner.page.keyboard.press("ArrowUp")
    runner.wait_for("frame", lambda frame: frame["tick"] > 90)
    hall.page.goto("/")
    expect(hall.page.locator("#online")).to_have_text("2 people online")
    for visitor in (ada, bo, runner, rival, hall):
        visitor.expect_error("WebSocket connection")

    own_site.kill()
    expect(lost(runner)).to_be_visible()
    expect(hall.page.locator("#online")).to_have_text("Reconnecting…")
    own_site.start()

    move(bo, "c3")
    expect(ada.page.locator("#scoreboard .score")).to_have_text(["3", "3"])
    expect(hall.page.locator("#online")).to_have_text("2 people online")
    expect(runner.status).to_have_text("Playing")
    runner.wait_for("frame")
    runner.page.keyboard.press("ArrowDown")
    acts = runner.until(lambda: [each for each in runner.sent if each["type"] == "act"])
    assert acts[0]["seq"] == 1
