"""A room's owner, and the controls that must act only once."""

from playwright.sync_api import expect

from tests.browser.layout import check
from tests.browser.link import Link


def requests(visitor):
    return [each["type"] for each in visitor.sent if each["type"] != "ping"]


def test_the_owner_locks_the_room_removes_a_watcher_and_decides_when_to_start(visitors):
    ada, bo, cy, di = (visitors.player() for _ in range(4))
    code = visitors.seat("arena", ada, bo, cy)
    ada.press("Hold the start")
    ada.press("Lock the room")
    expect(bo.feed).to_contain_text(f"{ada.name} is holding the start.")
    expect(bo.feed).to_contain_text(f"{ada.name} locked the room.")
    expect(bo.button("Lock the room")).to_be_hidden()

    di.page.goto(f"/rooms/{code}/")
    expect(di.farewell).to_contain_text("This room is locked")
    di.follow("Watch")
    expect(di.page.locator("#terms")).to_contain_text("Locked · Start held")
    ada.press("Players and bots")
    remove = ada.page.get_by_role("region", name="Watching").get_by_label(f"Remove {di.name}")
    expect(remove).to_be_visible()
    check(ada)
    remove.click()
    ada.press("Yes, remove")
    expect(di.farewell).to_contain_text("The room's owner removed you.")
    ada.press("Close")

    bo.ready()
    expect(bo.status).to_have_text(f"Waiting for {ada.name} to start")
    ada.press("Start without the unready")
    expect(cy.feed).to_contain_text("The match started without you")
    expect(bo.status).to_have_text("Playing")


def test_everybody_is_told_of_a_new_owner(visitors):
    ada, bo = visitors.player(), visitors.player()
    link = Link(bo)
    visitors.seat("arena", ada, bo)
    link.silence()
    link.deliver({**bo.last("room"), "owner": bo.name})
    expect(bo.feed).to_contain_text("You are now the room\N{RIGHT SINGLE QUOTATION MARK}s owner.")
    expect(bo.button("Lock the room")).to_be_visible()


def test_no_control_acts_twice_on_a_double_click_or_while_its_answer_is_late(visitors):
    ada = visitors.player()
    link = Link(ada)
    ada.create_room("arena")
    seats = ada.page.locator("#seats .name")

    def click_twice(name, answered):
        """The answer comes between the clicks, so the second may land on another control."""
        ada.button(name).hover()
        for count in (1, 2):
            ada.page.mouse.down(click_count=count)
            ada.page.mouse.up(click_count=count)
            answered()

    click_twice("Leave seat", lambda: expect(seats).to_have_count(0))
    click_twice("Take a seat", lambda: expect(seats).to_have_count(1))
    click_twice("Easy", lambda: expect(seats).to_have_count(2))
    ada.press("Hard")
    expect(seats).to_have_count(3)
    click_twice("Remove Bot (easy)", lambda: expect(seats).to_have_count(2))
    click_twice("Invite", lambda: expect(ada.dialog).to_be_visible())
    ada.page.keyboard.press("Escape")

    link.silence()
    for _ in range(2):
        ada.button("Easy").click(force=True)
    ada.ready()
    ada.until(lambda: "ready" in requests(ada))
    assert requests(ada) == [
        *("sit", "stand", "sit"),
        *("add_bot", "add_bot", "remove_bot"),
        *("add_bot", "ready"),
    ]
