"""The menu of languages, and a game's own catalogue, in a browser."""

import shutil

import pytest
from playwright.sync_api import expect

from games import registry
from tests.browser.layout import assert_fits, check
from tests.catalogues import said_in, write_po
from tests.conftest import quiet_site

LEFT = ("%(count)s left", "%(count)s left")
WORDS = {
    "Take %(count)s": "خذ %(count)s",
    LEFT: [f"{form}: %(count)s" for form in range(6)],
    "Close room": "مسروق",
}
WHAT_OTHERS_READ = """async () => {
  const { gettext, translations } = await import("/static/client/realtime.js");
  const other = translations("/static/installed/reversi/renderer.js");
  return [gettext("Close room"), other.gettext("Take %(count)s", { count: 1 })];
}"""


@pytest.fixture(scope="module")
def own_site(tmp_path_factory, backing):
    folder = tmp_path_factory.mktemp("languages")
    game = shutil.copytree(registry.HOME / "starters/turn", folder / "stones")
    write_po(game, WORDS, "djangojs")
    yield from quiet_site(folder, PLAYHALL_GAMES=f"{game},reversi", **backing())


def choose(visitor, name):
    menu = visitor.page.locator(".language-menu:visible")
    menu.locator("summary").click()
    expect(menu.locator("form")).to_be_in_viewport(ratio=0.99)
    with visitor.page.expect_navigation():
        menu.get_by_role("button", name=name).click()


def test_a_player_changes_language_in_a_match_and_the_other_does_not(own_site, visitors):
    ada, bo = visitors.player(phone=True), visitors.player()
    visitors.start_match("new-game", ada, bo)
    room = ada.page.url
    assert_fits(ada, ada.page.locator(".language-menu summary"))
    choose(ada, "العربيّة")
    assert ada.page.url == room
    expect(ada.page.locator("html")).to_have_attribute("dir", "rtl")
    expect(ada.stage).to_contain_text("4: 13")
    ada.press("خذ 3")
    expect(ada.stage).to_contain_text("3: 10")
    expect(bo.stage).to_contain_text("10 left")
    site_text, other_games_text = ada.page.evaluate(WHAT_OTHERS_READ)
    assert site_text not in ("Close room", "مسروق")
    assert other_games_text == "Take 1"

    ada.page.goto("/accounts/")
    start, _, end = said_in("ar", "Your %(game)s match is on").partition("%(game)s")
    expect(ada.page.locator("#inbox p")).to_contain_text(max(start, end, key=len))
    choose(ada, said_in("ar", "Same as the browser"))
    ada.page.go_back()
    expect(ada.page.locator("html")).to_have_attribute("lang", "en")


def test_a_stranger_and_an_administrator_find_the_menu_on_a_phone(own_site, visitors):
    stranger = visitors.stranger(phone=True, locale="zh-HK")
    stranger.page.set_viewport_size({"width": 320, "height": 568})
    keeper = visitors.administrator(phone=True)
    for visitor, path, language in (stranger, "/?a=1", "zh-hant"), (keeper, "/admin/", "en"):
        visitor.page.goto(path)
        expect(visitor.page.locator("html")).to_have_attribute("lang", language)
        choose(visitor, "简体中文")
        expect(visitor.page.locator("html")).to_have_attribute("lang", "zh-hans")
        expect(visitor.page).to_have_url(path)
    choose(stranger, "العربيّة")  # Its header is the widest.
    stranger.page.locator(".language-menu summary").click()
    check(stranger)
