"""An administrator handles trouble from the admin site."""

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible


def test_a_ban_ends_a_live_players_socket_and_their_page_says_so(own_site, visitors):
    pest, rival, root = visitors.player("pest"), visitors.player(), visitors.administrator()
    code = visitors.start_match("reversi", pest, rival)

    root.page.goto("/admin/")
    assert_accessible(root.page)
    root.page.get_by_role("link", name=code).first.click()
    root.page.get_by_role("link", name=pest.name).first.click()
    root.press("Ban")
    expect(root.page.locator(".messagelist")).to_have_text(f"Banned: {pest.name}")
    expect(root.button("Unban")).to_be_visible()

    pest.wait_for("error", code="login_ended")
    expect(pest.farewell.get_by_role("heading", name="Your login has ended")).to_be_visible()
    assert rival.wait_for_result()["standings"][0]["name"] == rival.name
    assert pest.sockets == 1


def test_a_phone_gets_whole_words_and_its_own_time_zone(own_site, visitors):
    root = visitors.administrator(phone=True, timezone_id="Asia/Calcutta")
    visitors.seat("reversi", visitors.player("Bartholomew"))
    own_site.query("UPDATE lobby_room SET created_at = '2030-01-02 20:00:00'")
    root.page.goto("/admin/lobby/room/")
    expect(root.page.locator(".field-opened")).to_have_text("Jan. 3, 2030, 1:30 a.m.")
    root.page.get_by_label("To:").fill("2030-01-02")
    root.press("Show this period")
    expect(root.page.locator(".paginator")).to_contain_text("0 rooms")

    root.page.goto("/admin/")
    lines = """cell => {
        const words = document.createRange();
        words.selectNodeContents(cell);
        return words.getClientRects().length;
    }"""
    for word in ("Spectators", "Reversi", "waiting"):
        assert root.page.get_by_text(word, exact=True).evaluate(lines) == 1


def test_an_arabic_name_keeps_its_order_on_an_english_page(own_site, visitors):
    name, page = "الصف 7B", visitors.administrator(phone=True).page
    ends_on_the_left = """({ firstChild: text }) => {
        const left = (at) => {
            const letter = new Range();
            letter.setStart(text, at);
            letter.setEnd(text, at + 1);
            return letter.getBoundingClientRect().left;
        };
        return left(text.data.indexOf("B")) < left(text.data.indexOf("ف"));
    }"""
    page.goto("/admin/lobby/branding/")
    page.get_by_label("Name of the site").fill(name)
    page.get_by_label("Accent colour").fill("#006400")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".messagelist")).to_contain_text("Saved")
    assert page.locator("#site-name a").evaluate(ends_on_the_left)
    expect(page.locator(".theme-toggle svg").first).to_have_css("color", "rgb(0, 100, 0)")

    own_site.query("INSERT INTO auth_group (name) VALUES (?)", name)
    page.goto("/admin/auth/group/")
    link = page.locator("#result_list").get_by_role("link", name=name)
    assert link.evaluate(ends_on_the_left)
    link.click()
    assert page.locator("#content > h2").evaluate(ends_on_the_left)
