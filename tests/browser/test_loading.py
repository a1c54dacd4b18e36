"""What a page fetches, and its socket, which opens before its scripts have come."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

FETCHED = """() => performance.getEntriesByType("resource")
  .filter((entry) => entry.transferSize > 0).map((entry) => entry.name)"""
# It imports one module by its hashed and its plain address, both alone and through a kit.
ONE_INSTANCE = """async () => {
  const base = document.querySelector("[src$='/room.js']").src.replace("room/room.js", "");
  const found = [base, "/static/client/"]
    .flatMap((at) => [`${at}shared/text.js`, `${at}realtime.js`]);
  const modules = await Promise.all(found.map((url) => import(url)));
  return new Set(modules.map((module) => module.gettext)).size;
}"""


def test_a_room_needs_few_files_and_the_next_room_none(visitors):
    ada, bo = visitors.player("ada"), visitors.stranger()
    first, second = ada.create_room("arena"), ada.create_room("arena")
    bo.watch(first)
    bo.page.wait_for_load_state()
    files = bo.page.evaluate(FETCHED)
    assert 10 <= len(files) <= 22
    assert all(urlsplit(file).path.startswith("/static/v-") for file in files)
    bo.watch(second)
    bo.page.wait_for_load_state()
    assert bo.page.evaluate(FETCHED) == []
    assert bo.page.evaluate(ONE_INSTANCE) == 1


def test_messages_that_come_before_the_script_are_shown_and_their_clocks_are_right(visitors):
    ada, bo, cy = visitors.player("ada"), visitors.player("bo"), visitors.stranger()
    code = visitors.start_match("reversi", ada, bo, clock="5+0")
    held = []
    cy.page.route("**/room/room.js", lambda route: held.append(route))
    cy.page.goto(f"/rooms/{code}/watch/", wait_until="commit")
    cy.until(lambda: held and cy.last("frame"), "a frame before the script")
    ada.say("early")
    cy.until(lambda: cy.last("chat"), "the chat message")
    # To the page, a minute passes before its script arrives.
    cy.page.evaluate("() => { for (const kept of window.earlySocket.events) kept[1] -= 60_000; }")
    held[0].continue_()
    expect(cy.chat).to_contain_text(["early"])
    expect(cy.stage.locator("button").first).to_be_visible()
    expect(cy.page.locator("#scoreboard")).to_contain_text(re.compile(r"3:[345]\d"))
    assert cy.sockets == 1
