"""An event's big screen, through a whole evening."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.client import Scripts
from tests.conftest import quiet_site
from tests.events import Evening
from tests.games.outside import write

STEMS = [
    "Maximiliana_Featherstonehaugh",
    "W" * 28,
    "Александра-Константинопольская",
    "عبدالرحمن_بن_محمد_الإسكندراني",
    "山田太郎" * 7,
    "Κωνσταντίνος_Παπαδημητρίου",
    "สมศักดิ์ศรีสวัสดิ์วงศ์ใหญ่",
    "Bo",
]
FORTY = [f"{STEMS[n % len(STEMS)][:28]}{n + 10}" for n in range(40)]
# This lists the names whose text is small, or is not wholly inside its own place and the screen.
UNREADABLE = """(names) => names.filter((name) => {
  const range = new Range();
  range.selectNodeContents(name);
  const [text, place] = [range, name.parentElement].map((each) => each.getBoundingClientRect());
  return parseFloat(getComputedStyle(name).fontSize) < 16
    || text.left < place.left - 1 || text.right > place.right + 1
    || name.offsetHeight > place.height + 1
    || place.left < 0 || place.top < 0 || place.right > innerWidth || place.bottom > innerHeight;
}).map((name) => name.textContent)"""
# A game from outside may keep its state in its module, as a room's page has only one board.
RENDERER = """let mark;
export function mount(stage) {
  mark = stage.element.appendChild(document.createElement("p"));
  const draw = () => {
    queueMicrotask(() => mark.replaceChildren(`Board of ${stage.player(0).name}`));
    return { scores: new Map() };
  };
  return { draw, destroy() {} };
}"""


@pytest.fixture
def own_site(tmp_path, backing):
    game = write(tmp_path / "guess")
    (tmp_path / "guess" / "static").mkdir()
    (tmp_path / "guess" / "static" / "renderer.js").write_text(RENDERER)
    yield from quiet_site(tmp_path, PLAYHALL_GAMES=f"reversi,duel,{game}", **backing())


class Screen:
    def __init__(self, visitor, evening):
        self.visitor, self.page = visitor, visitor.page
        self.sockets, self.received = [], []
        self.page.on("websocket", self._listen)
        self.page.goto(f"/events/{evening.code}/screen/")
        self.boards = self.page.get_by_role("article")
        self.status = self.page.locator("#status")

    def open_rooms(self):
        return [each for each in self.sockets if not each.is_closed()]

    def assert_readable(self, names):
        shown = self.page.locator(".screen-name bdi")
        expect(shown).to_have_count(len(names))
        assert self.page.evaluate("document.getAnimations().length") == 0
        assert_accessible(self.page)
        assert sorted(shown.all_text_contents()) == sorted(names)
        assert shown.evaluate_all(UNREADABLE) == []

    def _listen(self, socket):
        if not re.search("/ws/(hall|inbox)/", socket.url):
            self.sockets.append(socket)
            socket.on("framereceived", lambda text: self.received.append(json.loads(text)))


def join(evening, names):
    tokens = evening.scripts.site.command("token", "--create", *names).split()
    evening.tokens |= dict(zip(names, tokens, strict=True))
    for name in names:
        evening.do("join", name)


def test_forty_long_names_are_readable_from_their_arrival_to_the_podium(own_site, visitors):
    with Scripts(own_site) as scripts:
        evening = Evening(scripts, title="<b>Friday</b>", rounds=2, wait=600)
        screen = Screen(visitors.stranger(reduced_motion="reduce"), evening)
        page = screen.page
        expect(screen.status).to_have_text("Nobody has joined yet")
        expect(page.get_by_role("heading", level=1)).to_have_text("<b>Friday</b>")
        join(evening, FORTY)
        screen.assert_readable(FORTY)
        code = page.get_by_text(f"{evening.code[:3]}-{evening.code[3:]}").locator("visible=true")
        expect(code).to_be_in_viewport(ratio=1)
        evening.do("lock")
        expect(code).to_have_count(0)
        expect(page.locator(".qr")).to_be_hidden()
        evening.do("unlock")

        # Twenty rooms take two pages, and only the page that is shown has sockets.
        rooms = evening.start_round()
        expect(screen.boards).to_have_count(10)
        expect(code).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("button", name="Room 20")).to_be_visible()
        screen.visitor.until(lambda: len(screen.sockets) >= 20 and len(screen.open_rooms()) == 10)

        def decide(number, rooms):
            for room in rooms:
                evening.do("result", round=number, room=room["room"], ranks=[1, 2])

        decide(1, rooms)
        expect(screen.status).to_have_text("Standings after round 1 of 2")
        screen.assert_readable(FORTY)
        assert screen.open_rooms() == []

        decide(2, evening.start_round())
        expect(screen.status).to_have_text("Final standings")
        leaders = [each for each in evening.get()["standings"] if each["rank"] == 1]
        expect(page.locator("#podium li")).to_contain_text([f"shared by {len(leaders)}"])
        on_step = page.locator("#podium bdi").all_text_contents()
        assert set(on_step) <= {each["name"] for each in leaders}
        assert_accessible(page)
        listed = set()

        def all_were_listed():
            assert page.locator(".screen-name bdi").evaluate_all(UNREADABLE) == []
            listed.update(page.locator("#names bdi").all_text_contents())
            page.keyboard.press("PageDown")
            return listed == set(FORTY)

        screen.visitor.until(all_were_listed)
        expect(code).to_have_count(0)


def test_a_party_is_watched_as_a_stranger_through_a_pause_and_a_restart(own_site, visitors):
    with Scripts(own_site) as scripts:
        evening = Evening(scripts, format="party", wait=600)
        player = visitors.player()
        join(evening, [player.name, "ada", "bo", "cy", "di"])
        screen = Screen(player, evening)
        page, boards = screen.page, screen.boards

        rooms = evening.start_round(game="guess")
        expect(page.locator("#notes")).to_contain_text("has a bye")
        scripts.enter(rooms[0], evening.tokens[rooms[0]["players"][0]])
        awaited = f"Waiting for {rooms[0]['players'][1]}"
        expect(boards.first.locator(".screen-caption")).to_have_text(awaited)
        seats = [evening.arrive(room) for room in rooms]
        marks = [f"Board of {room['players'][0]}" for room in rooms]
        expect(page.locator(".screen-stage")).to_have_text(marks)
        for sockets in seats:
            sockets[1].until("frame")
            sockets[1].send("resign")
        expect(boards.last).to_contain_text(f"{rooms[1]['players'][0]} won")
        expect(screen.status).to_have_text("Standings after round 1")

        # With four members there is no bye, so the one whose browser this is holds cards.
        evening.do("leave", "di")
        rooms = evening.start_round(game="duel")
        for room in rooms:
            evening.arrive(room)
        expect(page.locator(".duel")).to_have_count(2)
        assert_accessible(page)
        assert not [each for each in screen.received if each.get("secret") or each.get("legal")]
        boards.last.click()
        expect(boards).to_have_count(1)
        screen.visitor.until(lambda: len(screen.open_rooms()) == 1)
        page.reload()
        expect(boards.get_by_role("button", pressed=True)).to_have_text("Room 2")
        page.keyboard.press("ArrowLeft")
        expect(boards.get_by_role("button", pressed=True)).to_have_text("Room 1")
        page.keyboard.press("Escape")
        expect(page.locator(".duel")).to_have_count(2)
        page.keyboard.press("f")
        expect(player.button("Full screen")).to_have_attribute("aria-pressed", "true")

        evening.do("pause", message="Pizza is here")
        expect(page.get_by_role("alert")).to_contain_text("Pizza is here")
        player.expect_error("WebSocket connection")
        own_site.kill()
        expect(page.get_by_text("Connection lost")).to_be_visible()
        screen.received.clear()
        own_site.start()
        expect(page.get_by_text("Connection lost")).to_be_hidden()
        player.until(lambda: len({each["match"] for each in screen.received if "turn" in each}) > 1)
        assert_accessible(page)
        evening.do("resume")
        expect(page.get_by_role("alert")).to_be_hidden()

        for room in rooms:
            evening.do("end", round=2, room=room["room"])
        evening.do("result", round=1, room=2, ranks=[2, 1])
        expect(screen.status).to_have_text("Standings after round 2")
        corrected = page.locator("#results li").first
        expect(corrected).to_contain_text("Corrected: round 1, room 2")
        expect(corrected.locator("del")).to_have_text(["0", "100"])
        assert page.url.endswith(f"/events/{evening.code}/screen/")
