"""A contest's matches, watched again in a browser."""

import re
import signal

from playwright.sync_api import expect

from tests.config.tools.bots.files import EXAMPLE, Command, write_bot


def test_a_pupil_watches_a_contests_matches_with_the_games_renderer(browser, tmp_path):
    bot = write_bot(tmp_path / "<i>late.py", "return sight.legal[0] if sight.moment < 9 else '<b>'")
    faults = []
    with Command(tmp_path, "contest", "reversi", EXAMPLE, bot, "--watch") as command:
        command.wait_for("Ctrl+C stops")
        page = browser.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("response", lambda response: response.status < 400 or faults.append(response.url))
        page.goto(re.search(r"http://\S+", command.errors)[0])
        expect(page.locator("[data-rank='1']")).to_contain_text("corners")
        page.get_by_role("link", name="corners · <i>late").click()
        expect(page.get_by_role("heading", name="corners won")).to_be_visible()
        expect(page.locator("#match > header")).to_contain_text("<i>late chose '<b>'")
        expect(page.locator("#match")).to_have_attribute("data-replay", "ready")
        square = page.locator("#stage").get_by_role("button", name=re.compile("black"))
        expect(square).to_have_count(2)
        page.get_by_role("button", name="Step forwards").click()
        expect(square).to_have_count(4)
        page.get_by_role("link", name="Back to the contest").click()
        expect(page.get_by_role("heading", name="Reversi")).to_be_visible()
        page.close()
        command.process.send_signal(signal.SIGINT)
        assert "corners" in command.output()
    assert faults == []
