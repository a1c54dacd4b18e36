"""After an event: its results, its replays, its file, and its traces on other pages."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.layout import check
from tests.events import Evening


def test_a_visitor_finds_an_event_s_results_replays_and_file(visitors, scripts):
    evening = Evening(scripts, members=5, title="Échecs 金曜日", listed=True, rated=True)
    evening.play_round()
    event = evening.play_round()
    evening.do("result", round=1, room=1, ranks=[1, None])
    keeper = visitors.administrator(phone=True)
    page = keeper.page
    expect(page.locator("#events li", has_text=event["title"])).to_contain_text("After round 2")
    check(keeper)

    page.goto(f"/admin/lobby/event/?q={evening.code}")
    keeper.follow(event["title"])
    expect(page.locator("#members a")).to_have_count(5)
    keeper.press("Finish…")
    keeper.press("Finish the event")
    winner = evening.until(state="finished")["standings"][0]["name"]
    page.locator(".viewsitelink").click()
    expect(page.get_by_role("list", name="Podium").locator("li").first).to_contain_text(winner)
    check(keeper)

    with page.expect_download() as download:
        keeper.follow("CSV file")
    assert download.value.suggested_filename == "Échecs 金曜日.csv"
    assert f"\n1,{winner}," in Path(download.value.path()).read_text("utf-8-sig")
    page.evaluate("addEventListener('beforeprint', () => document.title = 'printing')")
    keeper.press("Print")
    expect(page).to_have_title("printing")
    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator("h1")).to_have_css("color", "rgb(32, 34, 43)")
    expect(page.locator(".site-header")).to_be_hidden()
    page.emulate_media(media="screen")

    page.locator(".crosstable a[href]").first.click()
    expect(page.locator("#match")).to_have_attribute("data-replay", "ready")
    page.get_by_role("link", name=event["title"]).click()
    page.locator("#standings").get_by_role("link", name=winner, exact=True).click()
    expect(page.locator("#events li", has_text=event["title"])).to_contain_text("1 of 5")
    check(keeper)
