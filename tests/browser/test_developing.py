"""A game is written while `serve --dev` runs, with every seat open in one browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitors
from tests.site import Site

RULES = """
from games import TurnGame

class Count(TurnGame):
    slug, title, players = "count", "Count", range(2, 4)
    total = turn = 0

    def waiting_on(self): return [self.seats[self.turn % len(self.seats)]]
    def legal(self, seat): return ["one", "two"]
    def view(self): return {"total": f"sum {self.total}"}
    def secret(self, seat): return {"word": f"secret of {seat}"}
    def outcome(self): return None

    def apply(self, seat, action):
        self.total += {"one": 1}[action]
        self.turn += 1
"""
RENDERER = """
import { element, renderer } from "/static/client/kit.js";
export const mount = renderer(({ view }) => { return element("p", {}, `Drawn: ${view.total}`); });
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "count").mkdir()
    (tmp_path / "count" / "rules.py").write_text(RULES)
    return tmp_path / "count"


@pytest.fixture
def dev(tmp_path, game):
    site = Site(tmp_path, PLAYHALL_GAMES=str(game)).start("--dev")
    yield site
    assert site.stop() == 0


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_the_page_follows_the_edits_and_keeps_the_position(browser, dev, game):
    developer = Visitors(browser, dev).stranger()
    page, rules, renderer = developer.page, game / "rules.py", game / "static" / "renderer.js"
    first, second, spectator = (
        page.frame_locator(f"[title='{viewer}']").locator("#stage")
        for viewer in ("Player 0", "Player 1", "Spectator")
    )
    report = page.get_by_role("alert")
    page.goto("/dev/")
    developer.press("New match")
    first.get_by_role("button", name="one").click()
    for stage, secrets in ((first, ["0"]), (second, ["1"]), (spectator, [])):
        expect(stage).to_contain_text("sum 1")
        assert re.findall(r"secret of (\d)", stage.inner_text()) == secrets

    second.get_by_role("button", name="two").click()
    expect(report).to_contain_text("KeyError: 'two'")
    assert "KeyError: 'two'" in dev.log()

    edit(rules, '{"one": 1}', '{"one": 10 "two": 20}')
    developer.until(lambda: "The server has stopped" in dev.log(), "the server to give up")
    assert "SyntaxError" in dev.log()
    expect(report).to_contain_text("Waiting for the server", use_inner_text=True)

    renderer.parent.mkdir()
    renderer.write_text(RENDERER)
    edit(rules, "10 ", "10, ")
    expect(spectator).to_have_text("Drawn: sum 30")  # both moves, under the mended rules
    expect(report).to_be_hidden()

    starts = dev.log().count("is open at")
    edit(renderer, "Drawn", "Drawn anew")
    expect(first).to_have_text("Drawn anew: sum 30")
    edit(renderer, "return", "throw new Error('smudged');")
    expect(report).to_contain_text("smudged")
    assert dev.log().count("is open at") == starts

    renderer.unlink()
    edit(rules, '["one", "two"]', '["one"]')
    expect(page.get_by_role("status")).to_contain_text("move 2, “two”, is no longer legal")
    first.get_by_role("button", name="one").click()
    expect(spectator).to_contain_text("sum 10")

    page.get_by_label("Players").select_option("3")
    developer.press("New match")
    expect(page.frame_locator("[title='Player 2']").locator("#stage")).to_contain_text("sum 0")
    page.context.close()
