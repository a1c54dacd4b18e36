"""Bringing others into a room: links, QR codes and the projector."""

from base64 import b64encode

import segno
from playwright.sync_api import expect

from lobby.rooms.codes import spaced_code
from tests.browser.layout import check
from tests.browser.link import Link

READ_MODULES = """async ([png, size]) => {
  const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt());
  const picture = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
  canvas.drawImage(picture, 0, 0);
  const middles = (length) => Array.from({ length: size }, (_, at) => ((at + 0.5) * length) / size);
  return middles(picture.height).map((y) =>
    middles(picture.width).map((x) => Number(canvas.getImageData(x, y, 1, 1).data[0] < 128)));
}"""
# This lists the names that are outside the list or their row, small, or cut to a few letters.
UNREADABLE = """() => {
  const inside = (part, whole) => {
    const [a, b] = [part.getBoundingClientRect(), whole.getBoundingClientRect()];
    const slack = 1 + parseFloat(getComputedStyle(part).paddingTop); // The padding holds no text.
    return a.top > b.top - slack && a.bottom < b.bottom + slack && a.right < b.right + 1;
  };
  return [...document.querySelectorAll("#scoreboard .name")].filter((name) => {
    const size = parseFloat(getComputedStyle(name).fontSize);
    const wholes = ["li", "ol", "body"].map((tag) => name.closest(tag));
    const fits = wholes.every((whole) => inside(name, whole));
    return !fits || size < innerHeight / 48 || name.clientWidth < 8 * size;
  }).map((name) => `${name.textContent} ${getComputedStyle(name).fontSize}`);
}"""


def assert_leads_to(link, picture):
    """That the screen shows this link's QR code, dark on light and with its quiet border."""
    wanted = [list(row) for row in segno.make_qr(link, mask=2).matrix_iter(border=4)]
    png = b64encode(picture.screenshot()).decode()
    seen = picture.page.evaluate(READ_MODULES, [png, len(wanted)])
    # The outermost ring has the rounded corners.
    assert [row[1:-1] for row in seen[1:-1]] == [row[1:-1] for row in wanted[1:-1]]


def test_a_room_hands_out_links_that_a_guest_can_follow(visitors):
    ada = visitors.player(color_scheme="dark", device_scale_factor=2)
    ada.page.add_init_script("delete Navigator.prototype.clipboard")  # as over plain http
    address = f"{visitors.site.url}/rooms/{ada.create_room('reversi', private=True)}/"
    ada.press("Copy the link to play")
    ada.press("Invite")
    assert_leads_to(address, ada.dialog.get_by_role("img", name="QR code"))
    check(ada)
    ada.dialog.evaluate("(dialog) => dialog.append(document.createElement('textarea'))")
    pasted = ada.dialog.locator("textarea")
    pasted.press("ControlOrMeta+V")
    ada.dialog.get_by_role("button", name="Copy the link to watch").click()
    pasted.press("ControlOrMeta+V")
    watch = ada.dialog.get_by_label("To watch", exact=True).input_value()
    expect(pasted).to_have_value(f"{address}{watch}")
    watcher = visitors.stranger(phone=True)
    watcher.page.goto(watch)
    expect(watcher.page.locator("#seats .name")).to_have_text([ada.name])
    assert ada.code not in f"{watch} {watcher.page.content()} {watcher.received}".replace("-", "")

    bo = visitors.stranger(phone=True)
    bo.page.goto(address.lower())
    bo.be_guest()
    expect(ada.page.locator("#seats .name")).to_have_text([ada.name, bo.name])


def test_the_projector_shows_the_board_the_scores_and_the_way_in(visitors, scripts, tokens):
    room, _players = scripts.start_match("arena", tokens[:4])
    wall = visitors.stranger(color_scheme="dark", viewport={"width": 1920, "height": 1080})
    wall.watch(room["code"])
    wall.press("Projector view")
    wall.page.wait_for_function("() => document.fullscreenElement")
    poster = wall.page.get_by_role("region", name="How to join")
    expect(poster).to_contain_text(spaced_code(room["code"]))
    for part in (poster, wall.stage, wall.page.locator("#scoreboard li").nth(3)):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(wall.page.locator("#chat")).to_be_hidden()
    assert_leads_to(room["url"], poster.get_by_role("img", name="QR code"))
    check(wall)
    wall.page.evaluate("document.exitFullscreen()")
    expect(poster).to_be_hidden()


def test_the_projector_opens_from_the_room_survives_a_reload_and_ends_with_the_room(visitors):
    ada, wall = visitors.player(), visitors.stranger()
    ada.create_room("reversi")
    link = Link(wall)
    wall.page.goto(ada.page.get_by_role("link", name="Projector view").get_attribute("href"))
    wall.reload()
    poster = wall.page.get_by_role("region", name="How to join")
    expect(poster).to_be_visible()
    link.cut(4004)
    expect(poster).to_be_hidden()


def test_the_projector_fits_everybody_before_during_and_after_a_match(visitors, scripts, tokens):
    room = scripts.room(tokens[0], "snake")
    wall = visitors.stranger()
    link = Link(wall)
    wall.page.goto(f"/rooms/{room['code']}/watch/?projector")
    empty = wall.wait_for("room")
    link.silence()  # The players are made up, as the page cannot tell.

    def assert_all_are_readable(count):
        expect(wall.page.locator("#scoreboard .name")).to_have_count(count)
        for width, height in ((1280, 720), (1920, 1080)):
            wall.page.set_viewport_size({"width": width, "height": height})
            expect(wall.page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=0.99)
            assert wall.page.evaluate(UNREADABLE) == [], (count, width)

    for count in (2, 8, 16, 17, 32):
        seat = {"colour": "#c33", "ready": True, "connected": True, "bot": False, "playing": True}
        seats = [
            {**seat, "seat": n, "name": f"Maximiliane_Featherstonehau{n}"} for n in range(count)
        ]
        link.deliver({**empty, "seats": seats})
        assert_all_are_readable(count)
        link.deliver({**empty, "seats": seats, "phase": "playing", "match": str(count)})
        expect(wall.page.locator("#waiting")).to_be_hidden()
        assert_all_are_readable(count)
        standings = [{**each, "rank": max(1, each["seat"] - 1), "score": 100} for each in seats]
        result = {"type": "result", "match": str(count), "reason": "finished"}
        link.deliver({**result, "standings": standings})
        expect(wall.result).to_be_in_viewport(ratio=0.99)
        assert_all_are_readable(count)
