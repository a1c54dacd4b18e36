"""One party of all four games, whose members read Arabic, both kinds of Chinese, and English."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.finger import Finger
from tests.browser.proofreading import Proofreader

LOCALES = {"ar": "ar-EG", "zh-hans": "zh-CN", "zh-hant": "zh-TW"}
NAMES = {"ar": "ليلى عبد الرحمن 2", "zh-hans": "王小明", "zh-hant": "陳美玲 Mei", "en": "Zoe 7"}
TITLE = "حفلة 7B 派对"
GREETING = "مرحبًا Zoe، 你好!"
# Without a GPU, canvases that are painted 60 times a second leave no time for anything else.
PAINT_SELDOM = """{
  const [request, cancel] = [requestAnimationFrame, cancelAnimationFrame];
  window.requestAnimationFrame = (paint) => document.querySelector("canvas")
    ? -setTimeout(() => paint(performance.now()), 500) : request(paint);
  window.cancelAnimationFrame = (id) => (id < 0 ? clearTimeout(-id) : cancel(id));
}"""

# On a stage that is laid out left to right, a full stop could land at an Arabic sentence's start.
ENDS_ON_THE_LEFT = """({ firstChild: text }) => {
  const range = new Range();
  range.setStart(text, text.length - 2);
  range.setEnd(text, text.length - 1);
  const letter = range.getBoundingClientRect();
  range.setEnd(text, text.length);
  return range.getBoundingClientRect().left < letter.left;
}"""


class Party:
    """Each language has a member's phone, a phone with the host's page, and a big screen."""

    def __init__(self, visitors):
        self.visitors = visitors
        account = visitors.player("host", phone=True)
        self.proofreader = Proofreader([*NAMES.values(), TITLE, GREETING, account.name])
        self.read = self.proofreader.read
        login = account.page.context.storage_state()
        account.page.close()
        self.hosts = [self._open(each, phone=True, storage_state=login) for each in LOCALES]
        self.host = self.hosts[0]
        self.screens = [self._open(each) for each in LOCALES]
        # The third reader's phone is set to English, so they have to use the menu.
        self.readers = [self._open(each, phone=True) for each in ("ar", "zh-hans")]
        self.readers.append(self._open("zh-hant", phone=True, locale="en-GB"))
        self.arabic = self.readers[0]
        self.english = self._open("en", phone=True, locale="en-GB")
        self.members = [*self.readers, self.english]

    def _open(self, language, **settings):
        settings = {"locale": LOCALES.get(language), "reduced_motion": "reduce", **settings}
        visitor = self.visitors.stranger(**settings)
        visitor.page.add_init_script(PAINT_SELDOM)
        return self.proofreader.follow(visitor, language)

    def create(self):
        go(self.hosts, "/events/new/")
        self.read("new event", *self.hosts)
        form = self.host.page.locator("#new-event")
        form.locator("[name=title]").fill(TITLE)
        form.locator("[name=format][value=party]").check()
        form.locator("[name=rounds]").fill("4")
        form.locator(".primary").click()
        expect(self.host.page).to_have_url(re.compile("/host/$"))
        self.url = self.host.page.url.removesuffix("host/")
        go(self.hosts[1:], self.url + "host/")
        go(self.screens, self.url + "screen/")
        wait_for(self.hosts, "#nobody")
        self.read("host before anybody joins", *self.hosts)

    def join(self):
        go(self.members, self.url)
        by_menu = self.readers[-1].page
        by_menu.locator(".language-menu summary").click()
        by_menu.locator("[name=language][value=zh-hant]").click()
        expect(by_menu.locator("html")).to_have_attribute("lang", "zh-hant")
        self.read("invitation", *self.readers)
        for member in self.members:
            member.name = NAMES[member.language]
            member.page.locator("[name=nickname]").fill(member.name)
            member.page.keyboard.press("Enter")
            wait_for([member], ".standings [aria-current]")
        wait_for(self.readers + self.hosts, ".standings li:nth-child(4)")
        wait_for(self.screens, "#names li:nth-child(4)")
        self.read_everywhere("before the first round")

    def start(self, game, board):
        """Returns once everybody sees the element `board` of the game's renderer."""
        page = self.host.page
        page.locator("#next-game summary").click()
        page.locator(f"#next-game [name=game][value={game}]").check()
        self.read(f"host chooses {game}", self.host)
        page.locator("#next").click()
        for member in self.members:
            expect(member.page.locator("#room")).to_have_attribute("data-phase", "playing")
        wait_for(self.members, board)

    def watch(self, game, board):
        """Opens each big screen for a moment, as a real-time game's frames are costly to follow."""
        for screen in self.screens:
            go([screen], self.url + "screen/")
            wait_for([screen], board)
            self.read(f"big screen in {game}", screen)
            go([screen], "about:blank")

    def pause(self):
        self.open_dialog("pause", self.hosts, "#ask-pause")
        self.host.page.locator("#ask-pause").click()
        self.host.page.locator("#pause-message").fill(GREETING)
        self.host.page.keyboard.press("Enter")
        wait_for(self.readers + self.hosts + self.screens, "#pause")
        self.read_everywhere("paused")
        self.host.page.locator("#next").click()
        for member in self.members:
            expect(member.page.locator("#pause")).to_be_hidden()

    def end(self, game):
        """The host ends every match. The members read their results, and go back to the event."""
        for member in self.members:  # A result would lead back to the event before it is read.
            member.page.evaluate(
                "navigation.addEventListener('navigate', (e) => e.preventDefault())"
            )
        running = self.host.page.locator("[data-key=ending-match]")
        for left in reversed(range(running.count())):
            running.first.click()
            self.host.page.locator("#end-match").click()
            expect(running).to_have_count(left)
        wait_for(self.readers, "#result")
        self.read(f"{game} result", *self.readers)
        go(self.members, self.url)
        go([each for each in self.screens if each.page.url == "about:blank"], self.url + "screen/")
        wait_for(self.members, ".standings [aria-current]")
        wait_for(self.screens, "#names li, #podium li")
        self.read_everywhere(f"after {game}")

    def let_the_english_reader_go(self):
        self.open_dialog("leave", self.readers, "#leave")
        self.english.press("Leave the event")
        self.english.press("Yes, leave")
        expect(self.english.button(f"Join as {self.english.name}")).to_be_visible()
        self.members.remove(self.english)

    def open_dialog(self, name, visitors, button):
        for visitor in visitors:
            visitor.page.locator(button).locator("visible=true").first.click()
            expect(visitor.dialog).to_be_visible()
            self.read(f"{name} dialog", visitor)
            visitor.page.keyboard.press("Escape")

    def read_everywhere(self, moment):
        self.read(f"member {moment}", *self.readers)
        self.read(f"host {moment}", *self.hosts)
        self.read(f"big screen {moment}", *self.screens)


def go(visitors, url):
    for visitor in visitors:
        visitor.page.goto(url)


def wait_for(visitors, selector):
    for visitor in visitors:
        expect(visitor.page.locator(selector).locator("visible=true").first).to_be_visible()


def assert_left_to_right(visitor, *selectors):
    lefts = [visitor.page.locator(each).first.bounding_box()["x"] for each in selectors]
    assert lefts == sorted(set(lefts)), selectors


def assert_steers_by_the_screen(player, swipe_right, key_up, key_left):
    """Asserts that a swipe and the arrow keys send these actions."""

    def wait_until_sent(action):
        player.until(lambda: any(each.get("action") == action for each in player.sent), action)

    finger = Finger(player)
    finger.land()
    finger.slide(80, 0)
    wait_until_sent(swipe_right)
    finger.lift()
    for key, action in ("ArrowUp", key_up), ("ArrowLeft", key_left):
        player.page.keyboard.down(key)
        wait_until_sent(action)
        player.page.keyboard.up(key)


def play_reversi(party):
    party.start("reversi", ".reversi-board")
    for turn, square in enumerate(["f5", "d6"]):
        for member in party.members:
            if member.wait_for("frame", turn=turn).get("legal"):
                member.stage.locator(f"[data-square={square}]").click()
    wait_for(party.screens, ".reversi-board")
    wait_for(party.members, ".reversi-moves span:nth-child(2)")
    party.read_everywhere("in reversi")
    for visitor in party.arabic, party.screens[0]:
        assert_left_to_right(visitor, "[data-square=a1]", "[data-square=h1]")
    assert_left_to_right(party.arabic, ".reversi-moves :text('f5')", ".reversi-moves :text('d6')")
    expect(party.english.button("Resign")).to_be_visible()

    party.open_dialog("resign", party.readers, "[data-control=resign]")
    party.open_dialog("end match", party.hosts, "[data-key=ending-match]")
    party.pause()
    for reader in party.readers:
        reader.page.locator("#chat-toggle").click()
        reader.page.locator("#chat-text").fill(GREETING)
        reader.page.keyboard.press("Enter")
        wait_for([reader], "#chat-lines p")
        party.read("chat", reader)
        reader.page.locator("#chat-toggle").click()
    party.end("reversi")
    party.open_dialog("correction", party.hosts, "[data-key=correction]")
    party.open_dialog("member", party.hosts, ".standings button")


def play_duel(party):
    party.start("duel", ".duel")
    for member in party.members:
        if member.wait_for("frame", turn=0).get("legal"):
            member.stage.locator(".near .duel-hand button").first.click()
    wait_for(party.members + party.screens, ".duel-pile .duel-card")
    party.read_everywhere("in the duel")
    assert_left_to_right(party.arabic, ".near .duel-hand", ".near .duel-deck")
    assert party.arabic.stage.locator(".duel-reminder").evaluate(ENDS_ON_THE_LEFT)
    party.end("duel")


def play_in_real_time(party, game):
    go(party.screens, "about:blank")
    party.start(game, "canvas")
    assert_steers_by_the_screen(party.arabic, swipe_right="e", key_up="n", key_left="w")
    for reader in party.readers:  # The names are painted, so the canvas has text to check.
        reader.page.wait_for_function("() => paintedTexts.size", polling=50)
    party.read(f"member in {game}", *party.readers)
    party.read(f"host in {game}", *party.hosts)
    party.watch(game, "canvas")
    party.end(game)


@pytest.fixture
def party(visitors, own_site):
    """A fault that the proofreader finds on any screen fails the test.

    A shared site's hall would show the English names of other tests' players.
    """
    party = Party(visitors)
    yield party
    assert not party.proofreader.faults, "\n".join(party.proofreader.faults)


def test_a_party_is_played_in_three_languages_with_nothing_left_over_cut_off_or_mirrored(party):
    go(party.readers[:2], "/")
    party.read("hall", *party.readers[:2])
    party.create()
    party.join()
    play_reversi(party)
    play_duel(party)
    party.let_the_english_reader_go()
    play_in_real_time(party, "arena")
    play_in_real_time(party, "snake")
    wait_for(party.readers + party.hosts + party.screens, "#podium li")

    go(party.readers, party.url + "results/")
    party.read("results", *party.readers)
    ((match,),) = party.visitors.site.query(
        "SELECT match_id FROM lobby_result JOIN lobby_match ON lobby_match.id = match_id"
        " WHERE name = ? AND game = 'reversi'",
        NAMES["ar"],
    )
    go(party.readers, f"/matches/{match}/")
    wait_for(party.readers, ".reversi-board")
    party.read("replay", *party.readers)
    assert_left_to_right(party.arabic, "[data-square=a1]", "[data-square=h1]")
    assert_left_to_right(party.arabic, "#back", "#play", "#forward")
    assert_left_to_right(party.arabic, "#seek", "#position")


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ("<p>دورك Zoe</p>", None),
        ("<p hidden>Your turn</p>", "not translated: Your turn"),
        ("<p>轮到你了</p>", "not translated: 轮到你了"),
        ("<button aria-label=Close></button>", "not translated: Close"),
        (
            "<canvas id=c></canvas><script>c.getContext('2d').fillText('Go', 0, 0)</script>",
            "not translated: Go",
        ),
        ("<p style='width: 9px'>دورك</p>", "too wide: دورك"),
        ("<p style='height: 9px; overflow: hidden'>دورك</p>", "too tall: دورك"),
        ("<p>الساعة 3+2</p>", "reversed: 3+2"),
    ],
)
def test_the_proofreader_finds_each_kind_of_fault(visitors, html, fault):
    proofreader = Proofreader(["Zoe"])
    visitor = proofreader.follow(visitors.stranger(), "ar")
    visitor.page.goto(f"data:text/html;charset=utf-8,<html lang=ar dir=rtl><body>{html}")
    assert list(proofreader.faults_of(visitor)) == ([fault] if fault else [])
