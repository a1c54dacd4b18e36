"""A host sets up a new site on a phone, and gives it a name, a logo and a colour."""

import random

from PIL import Image
from playwright.sync_api import expect

from tests.browser.layout import check
from tests.browser.visitor import PASSWORD
from tests.lobby.branding.pictures import disc, encoded

NAME = "<b>نادي الشطرنج</b> 第一中学棋社 " + "W" * 30
# Chromium cannot be told that a page was opened from the home screen.
AS_ON_THE_HOME_SCREEN = """() => {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  rules.find((rule) => rule.conditionText === "(display-mode: standalone)").media.mediaText = "all";
}"""


def choose(page, content):
    file = {"name": "logo", "mimeType": "image/png", "buffer": content}
    page.get_by_label("Logo", exact=True).set_input_files(file)


def test_a_host_sets_up_the_site_and_makes_it_their_own(own_site, visitors):
    host = visitors.stranger(phone=True)
    page, requests = host.page, []
    page.on("request", lambda request: requests.append(request))

    def send(again):
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password again").fill(again)
        host.button("Set up the site").dblclick()

    page.goto(own_site.setup_links()[0])
    expect(page.get_by_label("Setup link")).to_be_hidden()
    page.get_by_label("Name of the site").fill(NAME)
    page.get_by_label("Your name").fill("admin")
    send("something else")
    expect(page.locator(".errorlist")).to_be_visible()
    page.goto("/setup/")  # The tab still knows the secret.
    page.get_by_label("Name of the site").fill(NAME)
    page.get_by_label("Your name").fill("admin")
    send(PASSWORD)
    expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
    assert own_site.query("select username from lobby_user") == [("admin",)]
    assert not any(own_site.setup_secret() in str(each.headers) for each in requests)

    host.follow("Add a logo and a colour")
    page.get_by_label("Accent colour").fill("Yellow")
    expect(page.get_by_label("Pick a colour")).to_have_value("#ffff00")
    choose(page, b"x" * 15_000_001)
    assert "15 MB" in page.locator("#id_logo").evaluate("field => field.validationMessage")
    wide = disc(size=(1600, 300))
    wide.paste(Image.frombytes("RGB", (800, 200), random.Random(1).randbytes(480_000)), (400, 50))
    choose(page, encoded(wide))  # It is larger than any other form may be.
    host.press("Save")
    expect(page.get_by_label("Remove the logo")).to_be_visible()

    page.goto("/")
    check(host)
    accent = "getComputedStyle(document.body).getPropertyValue('--accent')"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(accent) == "#ffff00"
    assert page.locator(".site-logo").evaluate("logo => logo.naturalWidth") == 640
    assert page.locator(".account bdi").evaluate("name => name.scrollWidth <= name.clientWidth")
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["name"]) == ([], NAME)

    host.follow("Host an event")
    page.get_by_role("link", name="Leaderboards").click()
    page.wait_for_url("**/leaderboard/**")
    back = page.get_by_role("link", name="Back", exact=True)
    expect(back).to_be_hidden()
    page.evaluate(AS_ON_THE_HOME_SCREEN)
    back.click()
    page.wait_for_url("**/events/new/")
