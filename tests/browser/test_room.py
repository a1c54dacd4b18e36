"""The room page around a game: seats, clocks, results and layout."""

import re
import time

from playwright.sync_api import expect

from tests.browser.layout import assert_fits
from tests.browser.link import Link
from tests.browser.moves import move

RECORD_COUNTDOWN = """() => {
  const digits = document.getElementById("countdown");
  window.counted = [];
  new MutationObserver(() => counted.push(digits.textContent)).observe(digits, { childList: true });
}"""
COUNT_TONES = """
  window.tones = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (when) { tones++; start.call(this, when); };
"""


def test_a_match_goes_from_ready_to_a_result_that_a_late_spectator_sees_too(visitors):
    ada, bo = visitors.player(), visitors.player()
    code = visitors.seat("reversi", ada, bo)
    ada.ready()
    expect(ada.status).to_have_text(f"Waiting for {bo.name}")
    expect(bo.page.locator("#seats li").first).to_contain_text("ready")
    bo.ready()
    expect(ada.page).to_have_title("● Your turn · Reversi · Playhall")
    tab = visitors.second_tab(ada)
    tab.watch(code)  # which leaves the seat alone
    expect(tab.status).to_have_text(f"Watching: {ada.name} to move")
    expect(tab.button("Resign")).to_be_hidden()
    move(ada, "d3")
    expect(ada.page).to_have_title("Reversi · Playhall")
    expect(bo.page.locator("#scoreboard .score")).to_have_text(["4", "1"])
    expect(ada.line(bo.name)).to_contain_text("to move")

    ada.press("Resign")
    ada.press("Keep playing")
    bo.resign()
    expect(ada.result).to_contain_text("You won!")
    expect(bo.result).to_contain_text(f"{ada.name} won {bo.name} resigned.")
    expect(bo.stage.locator("[data-disc=b]")).to_have_count(4)
    result = ada.wait_for_result()
    visitors.assert_recorded(result)

    ada.press("Rematch")
    expect(bo.feed).to_contain_text(f"{ada.name} wants a rematch.")
    bo.press("Leave seat")
    expect(ada.status).to_have_text("Waiting for another player")
    onlooker = visitors.stranger()
    onlooker.watch(code)
    expect(onlooker.stage.locator("[data-disc=b]")).to_have_count(4)
    expect(onlooker.line(bo.name)).to_contain_text("left")
    with onlooker.page.expect_popup() as opened:  # in the same tab, it would cost a player the seat
        onlooker.page.get_by_role("link", name="Match page").click()
    expect(opened.value.get_by_role("heading", level=1)).to_have_text(f"{ada.name} won")


def test_whoever_finds_the_room_full_watches_until_a_seat_is_free(visitors):
    ada, bo, cy = visitors.player(), visitors.player(), visitors.player()
    cy.join(visitors.seat("duel", ada, bo))
    expect(cy.status).to_have_text("Watching: the room is full")
    expect(cy.button("Take a seat")).to_be_hidden()
    bo.press("Leave seat")
    expect(bo.button("Take a seat")).to_be_visible()
    cy.press("Take a seat")
    expect(ada.page.locator("#seats .name")).to_have_text([ada.name, cy.name])


def test_whoever_comes_during_a_match_watches_it_and_may_sit_afterwards(visitors):
    ada, bo, cy = visitors.player(), visitors.player(), visitors.player()
    cy.join(visitors.start_match("arena", ada, bo))
    expect(cy.page.locator("#toast")).to_contain_text("A match is on, so you are watching")
    expect(cy.page.get_by_role("timer", name="Time left")).to_have_text(re.compile(r"\d:\d\d"))
    expect(cy.button("Take a seat")).to_be_hidden()
    bo.resign()
    cy.press("Take a seat")
    expect(ada.page.locator("#scoreboard .name")).to_have_text([ada.name, bo.name, cy.name])
    expect(ada.stage.locator("canvas")).to_be_visible()
    cy.ready()
    expect(ada.line(cy.name)).to_contain_text("ready")


def test_a_drop_in_game_seats_people_at_any_time_and_plays_on_after_a_round(visitors):
    ada, bo = visitors.player(), visitors.player()
    ada.page.clock.install()
    link = Link(ada)
    code = ada.create_room("snake")
    expect(ada.status).to_have_text("Playing")
    bo.join(code)
    expect(ada.line(bo.name)).to_be_visible()
    bo.press("Leave seat")
    expect(ada.line(bo.name)).to_be_hidden()
    expect(bo.button("Take a seat")).to_be_visible()

    link.silence()  # the end of the round is made up, to spare the wait for it
    room = ada.last("room")
    standings = [
        {"seat": 1, "name": bo.name, "rank": 1, "score": 7},
        {"seat": 0, "name": ada.name, "rank": 2, "score": 3},
    ]
    result = {"type": "result", "reason": "finished", "standings": standings, "left": []}
    link.deliver({**result, "match": room["match"], "stored": True}, {**room, "match": "next"})
    shown = ada.feed.get_by_role("link", name="Standings", include_hidden=True)
    expect(shown).to_have_attribute("href", f"/matches/{room['match']}/")
    expect(ada.status).to_have_text("Playing")
    ada.page.clock.fast_forward(8000)
    expect(ada.result).to_contain_text(f"{bo.name} won")
    expect(ada.page.locator("#scoreboard .score")).to_have_text(["7", "3"])

    link.deliver({**result, "match": "next", "stored": False}, {**room, "match": "third"})
    expect(ada.result.get_by_role("link")).to_be_hidden()
    expect(shown).to_have_count(1)
    ada.page.clock.fast_forward(15_000)
    expect(ada.result).to_be_hidden()
    expect(ada.feed).to_contain_text(f"1. {bo.name} (7), 2. {ada.name} (3)")


def test_a_pause_says_why_and_inputs_that_come_too_late_pass_without_a_word(visitors):
    ada, bo = visitors.player(), visitors.player()
    link = Link(ada)
    visitors.start_match("arena", ada, bo)
    link.silence()
    room = ada.last("room")
    seats = [{**seat, "connected": seat["name"] == ada.name} for seat in room["seats"]]
    late = {"type": "error", "code": "illegal_action", "key": "no_match", "message": "No match."}
    link.deliver(late, {**room, "phase": "paused", "seats": seats})
    expect(ada.page.get_by_text(f"Paused, as the connection to {bo.name} was lost")).to_be_visible()
    assert ada.page.locator("#toast").text_content() == ""


def test_a_rated_result_outlasts_a_lost_seat_a_newcomer_and_a_reload(visitors):
    ada, bo, cy = visitors.player(phone=True), visitors.player(), visitors.player()
    ada.queue("reversi")
    ada.wait_for("waiting")
    bo.queue("reversi")
    warning = "Make your first move within 30 s"
    for player, square in ((ada, "d3"), (bo, "c3")):
        expect(player.page.get_by_text(warning)).to_be_visible()
        move(player, square)
    expect(ada.status).to_have_text("Your turn")
    expect(ada.page.get_by_text(warning)).to_be_hidden()
    expect(ada.page.locator("#terms")).to_have_text("Rated")
    ada.resign()
    expect(bo.button("Rematch")).to_contain_text("unrated", use_inner_text=True)
    expect(bo.page.locator("#terms")).to_contain_text("rematches do not count")
    ada.press("Leave seat")
    expect(bo.line(ada.name)).to_contain_text("resigned · left")
    cy.join(bo.code)
    cy.wait_for_seat()
    for player, heading in ((ada, f"{bo.name} won"), (bo, "You won!")):
        for _ in ("as it stands", "after a reload"):
            expect(player.line(cy.name)).to_be_visible()
            expect(player.result).to_contain_text(f"{heading} {ada.name} resigned.")
            expect(player.result).to_contain_text("Your rating")
            expect(player.stage.locator("[data-disc=b]")).to_have_count(3)
            player.reload()
    bo.ready()
    cy.ready()
    expect(ada.result).to_be_hidden()


def test_a_player_who_made_no_first_move_is_told_so_and_is_not_queued_again(visitors):
    ada, bo = visitors.player(), visitors.player()
    link = Link(ada)
    visitors.start_match("reversi", ada, bo)
    expect(ada.page.locator("#terms")).to_have_text("Unrated: not from the queue")
    link.deliver({"type": "error", "code": "called_off", "key": "no_first_move", "message": ""})
    link.cut(4004)
    expect(ada.farewell).to_contain_text("You made no first move")
    expect(ada.button("Invite")).to_be_hidden()


def test_a_result_names_both_players_who_ran_out_of_time_and_says_that_it_is_unrated(visitors):
    ada, bo = visitors.player(), visitors.player()
    link = Link(ada)
    visitors.start_match("duel", ada, bo)
    link.silence()
    room = {**ada.last("room"), "phase": "finished", "why_unrated": "rematch"}
    result = {"type": "result", "match": room["match"], "reason": "timeout", "rated": False}
    result["standings"] = [{**seat, "rank": 1, "score": 0} for seat in room["seats"]]
    result["left"] = [{"seat": seat, "reason": "timeout"} for seat in (0, 1)]
    link.deliver(result, room)
    expect(ada.result).to_contain_text(f"{ada.name} and {bo.name} ran out of time.")
    expect(ada.result).to_contain_text("This match was not rated.")


def test_clocks_are_right_in_a_browser_whose_own_is_five_minutes_off(stock_site, visitors):
    ada, bo = visitors.player(), visitors.player()
    ada.page.clock.set_system_time(time.time() + 5 * 60)
    visitors.start_match("reversi", ada, bo)
    ada.page.clock.set_system_time(time.time() - 5 * 60)
    expect(ada.line(ada.name).locator(".clock")).to_have_text(re.compile(r"^9:[0-5][0-8]$"))
    expect(ada.line(bo.name).locator(".clock")).to_have_text("10:00")

    visitors.seat("arena", ada, bo)
    ada.page.evaluate(RECORD_COUNTDOWN)
    ada.ready()
    bo.ready()
    expect(ada.status).to_have_text("Playing")
    counted = "".join(ada.page.evaluate("counted"))
    assert counted in ("321", "32", "31", "3")  # a busy machine may miss some


def test_messages_that_come_again_change_nothing(visitors):
    ada, bo = visitors.player(), visitors.player()
    link = Link(ada)
    visitors.start_match("reversi", ada, bo)
    move(ada, "d3")
    expect(bo.status).to_have_text("Your turn")
    bo.resign()
    expect(ada.button("Rematch")).to_be_visible()
    before = (
        ada.page.locator(".side-panel").aria_snapshot().partition("- log")[0],
        ada.feed.inner_text(),
    )

    again = [ada.last(kind) for kind in ("welcome", "room", "frame", "result")]
    link.deliver(*again, {"type": "error", "code": "stale_turn", "message": "<b>Too late.</b>"})
    expect(ada.page.locator("#toast")).to_have_text("<b>Too late.</b>")
    after = (
        ada.page.locator(".side-panel").aria_snapshot().partition("- log")[0],
        ada.feed.inner_text(),
    )
    assert after == before


def test_muting_is_remembered_and_silences_the_game(visitors):
    ada, bo = visitors.player(), visitors.player()
    for player in (ada, bo):
        player.page.add_init_script(COUNT_TONES)
    visitors.seat("reversi", ada, bo)
    bo.press("Mute")
    bo.reload()
    expect(bo.button("Mute")).to_have_attribute("aria-pressed", "true")
    ada.ready()
    bo.ready()
    move(ada, "d3")
    move(bo, "c3")
    expect(ada.status).to_have_text("Your turn")
    assert ada.page.evaluate("tones") > 0
    assert bo.page.evaluate("tones") == 0


def test_sounds_and_people_can_be_muted_in_a_browser_whose_storage_is_full(visitors):
    ada, bo = visitors.player(), visitors.player()
    ada.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    visitors.seat("reversi", ada, bo)
    ada.press("Mute")
    expect(ada.button("Mute")).to_have_attribute("aria-pressed", "true")
    bo.say("boo")
    ada.press(bo.name)
    ada.press("Mute their messages")
    expect(ada.button(f"Unmute {bo.name}")).to_be_visible()
    expect(ada.chat).to_have_count(0)


def test_a_room_fits_every_screen_from_waiting_to_the_result(visitors):
    ada, bo = visitors.player("Wolfgang_Amadeus", phone=True), visitors.player("Maria_Anna_Mozart")
    visitors.seat("reversi", ada, bo, private=True)
    assert_fits(ada, ada.button("Ready"), ada.button("Copy the link to play"), ada.button("Mute"))
    ada.ready()
    bo.ready()
    board = ada.stage.get_by_role("grid")
    assert_fits(ada, board, ada.line(bo.name), ada.button("Resign"), ada.button("Mute"))
    bo.resign()
    assert_fits(ada, board, ada.result, ada.button("Rematch"), ada.button("Mute"))


def test_a_full_scoreboard_keeps_ones_own_line_in_sight(visitors, scripts):
    tokens = scripts.tokens(31)
    ada = visitors.player(phone=True)
    room = scripts.room(tokens[0], "snake")
    for token in tokens:
        scripts.enter(room, token).send("sit")
    ada.join(room["code"])
    expect(ada.page.locator("#scoreboard li")).to_have_count(32)
    assert_fits(ada, ada.stage, ada.line(ada.name), ada.button("Leave seat"))
