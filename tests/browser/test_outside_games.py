"""Games from outside in a browser: the default renderer, the kit, and the manual's Connect Four."""

import pytest
from playwright.sync_api import expect

from games import registry
from tests.browser.axe import assert_accessible
from tests.browser.finger import tap_apart, tap_at
from tests.conftest import quiet_site
from tests.games.builtin.copies import copy_built_in
from tests.games.outside import TUG, connect_four, write


@pytest.fixture(scope="module")
def own_site(tmp_path_factory, backing):
    folder = tmp_path_factory.mktemp("outside")
    games = [write(folder / "guess"), write(folder / "tug", TUG), connect_four(folder / "four")]
    games += [str(copy_built_in(name, folder)) for name in registry.built_in_names()]
    games.append(str(registry.HOME / "starters" / "ticked"))
    yield from quiet_site(folder, PLAYHALL_GAMES=",".join(games), **backing())


@pytest.fixture
def pair(own_site, visitors):
    return visitors.player(), visitors.player(phone=True)


def test_the_manuals_connect_four_is_played_by_mouse_touch_and_keys(visitors, pair):
    ada, bo = pair
    visitors.start_match("connect-four", ada, bo)
    expect(bo.button("Column 1")).to_be_disabled()
    for turn in range(0, 6, 2):
        ada.stage.get_by_label("Column 4").dblclick()
        tap_apart(bo.stage.get_by_label("Column 5"))
        ada.wait_for("frame", turn=turn + 2)
    expect(ada.button(", ".join(["Column 4", *[ada.name] * 3]))).to_be_focused()
    assert_accessible(bo.page)
    ada.page.keyboard.press("4")
    expect(ada.result).to_contain_text("You won!")
    assert not ada.messages("error")


def test_a_double_tap_is_one_move_however_soon_the_rival_answers(visitors, pair):
    ada, bo = pair
    visitors.start_match("connect-four", bo, ada)
    place = bo.button("Column 1").bounding_box()
    tap_at(bo.page, place, 0)
    ada.press("Column 2")
    expect(bo.button(f"Column 2, {ada.name}")).to_be_enabled()
    tap_at(bo.page, place, 450)
    bo.press("Column 7")
    bo.wait_for("frame", turn=3)
    assert [each["action"] for each in bo.sent if each["type"] == "act"] == ["1", "7"]


def test_a_ticked_game_with_rules_alone_has_buttons_keys_and_scores(visitors, pair):
    ada, bo = pair
    visitors.start_match("tug", ada, bo)
    expect(ada.stage.get_by_role("button")).to_have_text(["up"])
    ada.button("up").hover()
    ada.page.mouse.down()
    pressed_at = ada.last("frame")["tick"]
    ada.wait_for("frame", lambda frame: frame["tick"] > pressed_at + 5)  # the click must survive
    ada.page.mouse.up()
    expect(ada.stage.get_by_role("button")).to_have_text(["up", "down"])
    ada.page.get_by_label("Message", exact=True).press("ArrowDown")
    ada.stage.press("ArrowUp")
    bo.wait_for("frame", view={"scores": [2, 0]})
    assert [each["action"] for each in ada.sent if each["type"] == "act"] == ["up", "up"]
    expect(bo.line(ada.name).locator(".score")).to_have_text("2")
    expect(bo.stage).to_contain_text("word1")


@pytest.mark.parametrize(
    ("name", "board"),
    [("arena", "canvas"), ("duel", ".duel"), ("reversi", ".reversi-board"), ("snake", "canvas")],
)
def test_a_copy_of_a_built_in_game_is_played_on_a_site_without_the_original(
    own_site, visitors, name, board
):
    ada = visitors.player()
    ada.card(f"my-{name}").get_by_role("button", name="Play the computer").click()
    ada.press("Easy")
    ada.wait_for("frame")
    expect(ada.stage.locator(board)).to_be_visible()


def test_the_ticked_starter_is_steered_with_the_arrows(own_site, visitors):
    ada = visitors.player()
    ada.card("new-game").get_by_role("button", name="Play the computer").click()
    ada.press("Random moves")
    expect(ada.button("right")).to_be_enabled()
    ada.page.keyboard.press("ArrowRight")
    expect(ada.stage.locator(".runner.own")).to_have_css("--x", "8")


def test_a_turn_game_with_rules_alone_is_played_and_replayed_after_its_removal(
    own_site, visitors, pair
):
    ada, bo = pair
    visitors.start_match("guess", ada, bo)
    expect(ada.stage.get_by_role("button")).to_have_text(["go high", "go low", "<b>pass</b>"])
    expect(bo.stage.get_by_role("button")).to_have_count(0)
    card = str(bo.last("frame")["secret"]["your_card"])
    expect(bo.stage.locator(".secret dd")).to_have_text(card)
    expect(bo.stage.get_by_role("cell")).to_have_text(list("X.O.X.🐸.."))
    assert_accessible(ada.page)
    for _ in range(2):
        ada.press("go high")
        tap_apart(bo.button("<b>pass</b>"))
    match = ada.wait_for_result()["match"]
    expect(ada.stage).to_be_focused()

    own_site.query("UPDATE lobby_match SET game = 'gone' WHERE id = ?", match)
    ada.page.goto(f"/matches/{match}/#frame=2&seat=1")
    expect(ada.stage.get_by_role("listitem")).to_have_text(["go_high", "<b>pass</b>"])
    expect(ada.stage.locator(".secret dd")).to_have_text(card)
