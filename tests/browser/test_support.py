"""What browsers get that are too old or run no scripts, and what stands in for newer features."""

import pytest
from playwright.sync_api import expect

TOO_OLD = "This browser is too old"
NO_SCRIPTS = "JavaScript is turned off"


@pytest.mark.parametrize("feature", ["AbortSignal.prototype.throwIfAborted", "Intl.Segmenter"])
def test_an_old_browser_gets_only_a_message_and_does_not_join_the_queue(visitors, feature):
    ada = visitors.player(phone=True)
    assert TOO_OLD not in ada.page.locator("body").text_content()
    ada.page.add_init_script(f"delete {feature}")
    ada.page.goto("/queue/reversi/")
    expect(ada.page).to_have_title(TOO_OLD)
    shown = ada.page.locator("body").inner_text()
    assert shown.startswith(TOO_OLD)
    assert "Safari 15.4, Chrome 100 or Firefox 125" in shown
    assert shown.endswith("on another one.")
    assert ada.sockets == 0


def test_a_browser_without_scripts_is_told_so_and_can_still_log_out(visitors):
    ada = visitors.player(phone=True, java_script_enabled=False)
    ada.page.goto("/queue/reversi/")
    expect(ada.page.locator("noscript p")).to_be_in_viewport()
    assert NO_SCRIPTS in ada.page.locator("body").inner_text()
    ada.press(ada.name)
    ada.press("Log out")
    expect(ada.page.get_by_role("link", name="Log in")).to_be_visible()


def test_a_menu_and_a_dialog_close_on_a_press_beside_them(visitors):
    ada = visitors.player()
    mouse, log_out = ada.page.mouse, ada.button("Log out")
    assert NO_SCRIPTS not in ada.page.locator("body").inner_text()
    for close in (lambda: mouse.click(5, 300), lambda: ada.page.keyboard.press("Escape")):
        ada.press(ada.name)
        expect(log_out).to_be_visible()
        close()
        expect(log_out).to_be_hidden()
    expect(ada.button(ada.name)).to_be_focused()

    ada.card("reversi").get_by_role("button", name="Create a room").click()
    box = ada.dialog.bounding_box()
    mouse.click(box["x"] + 8, box["y"] + 40)  # on its padding
    mouse.down()
    mouse.move(5, 300)
    mouse.up()
    assert ada.dialog.is_visible()
    mouse.click(5, 300)
    expect(ada.dialog).to_be_hidden()


def test_the_second_half_of_a_double_click_changes_nothing_in_the_dialog_that_it_opened(visitors):
    ada = visitors.player()
    ada.card("reversi").get_by_role("button", name="Create a room").click()
    private = ada.dialog.get_by_label("Private room")
    private.hover()
    ada.page.mouse.down(click_count=2)
    ada.page.mouse.up(click_count=2)
    assert not private.is_checked()
    private.click()
    assert private.is_checked()
