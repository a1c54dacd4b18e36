"""The replay on a match's page."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from lobby.results.replays import PART_BYTES
from tests.browser import played
from tests.browser.axe import assert_accessible
from tests.games.builtin.reversi.samples import DRAW, WIPE_OUT


class Viewer:
    def __init__(self, visitor, result, moment=""):
        self.visitor, self.page, self.press = visitor, visitor.page, visitor.press
        self.address = f"/matches/{result['match']}/"
        self.bar = self.page.get_by_role("slider", name="Position")
        self.page.goto(self.address + moment)

    def expect_at(self, index):
        expect(self.bar).to_be_enabled()
        expect(self.bar).to_have_value(str(index))

    def seek(self, index):
        self.bar.fill(str(index))

    def play_to(self, last):
        self.page.get_by_label("Speed").select_option("4")
        self.press("Play")
        self.expect_at(last)
        expect(self.visitor.button("Play")).to_be_visible()


def discs(visitor):
    return visitor.stage.locator(".reversi-disc")


def clipboard(visitor):
    visitor.page.context.grant_permissions(["clipboard-read"])
    return visitor.page.evaluate("navigator.clipboard.readText()")


def test_reversi_is_stepped_sought_and_played_and_its_whole_transcript_is_offered(
    visitors, scripts, tokens
):
    result = played.reversi(scripts, tokens, DRAW)
    black, white = (each["name"] for each in result["standings"])
    visitor = visitors.stranger()
    viewer, keyboard = Viewer(visitor, result), visitor.page.keyboard
    viewer.expect_at(60)
    expect(discs(visitor)).to_have_count(64)
    expect(visitor.line(white).locator(".score")).to_have_text("32")
    expect(visitor.stage.locator("[aria-current]")).to_be_in_viewport(ratio=0.9)
    expect(visitor.button("Step forwards")).to_be_disabled()

    viewer.seek(0)
    expect(discs(visitor)).to_have_count(4)
    expect(visitor.feed).to_be_empty()
    expect(visitor.line(black).locator(".clock")).to_have_text("10:00")
    viewer.press("Step forwards")
    first = f"{black} played e6, flipping 1 disc."
    expect(visitor.page.locator("#announcements")).to_have_text(first)
    expect(visitor.line(white)).to_contain_text("to move")
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        keyboard.press(key)
    expect(discs(visitor)).to_have_count(6)
    expect(viewer.bar).to_have_attribute("aria-valuetext", "2 of 60")
    expect(visitor.feed.locator("p")).to_have_text([first, f"{white} played f6, flipping 1 disc."])
    assert_accessible(visitor.page)

    viewer.press("Copy the transcript")
    assert clipboard(visitor) == DRAW

    viewer.seek(57)
    viewer.play_to(60)
    expect(discs(visitor)).to_have_count(64)


def test_the_keys_work_after_a_click_anywhere(visitors, scripts, tokens):
    visitor = visitors.stranger()
    visitor.page.clock.install(time=0)
    viewer = Viewer(visitor, played.reversi(scripts, tokens, WIPE_OUT), "#frame=3")
    viewer.expect_at(3)
    visitor.page.clock.pause_at(3600)
    keyboard = visitor.page.keyboard
    for part in ("[data-square=a1]", ".reversi-columns", ".reversi-moves ol", "#mute", "#feed"):
        for key, index, button in [("ArrowRight", 4, "Play"), ("Space", 4, "Pause")]:
            visitor.page.locator(part).click(force=True)
            keyboard.press(key)
            viewer.expect_at(index)
            expect(visitor.button(button)).to_be_visible()
        keyboard.press("ArrowLeft")
        viewer.expect_at(3)
    # The board keeps its own keys for somebody who goes into it without a pointer.
    visitor.page.locator("[data-square=a1]").click(force=True)
    keyboard.press("ArrowDown")
    keyboard.press("ArrowRight")
    expect(visitor.page.locator("[data-square=b2]")).to_be_focused()
    viewer.expect_at(3)


def test_ones_own_duel_opens_with_ones_cards_face_up_and_says_who_resigned(visitors):
    ada, bo = visitors.player(), visitors.player(phone=True)
    visitors.start_match("duel", ada, bo, rules="clash")
    hand = bo.wait_for("frame")["secret"]["hand"]
    ada.resign()
    viewer = Viewer(bo, bo.wait_for_result())
    expect(bo.stage.locator(".near .duel-face")).to_have_text([str(card) for card in hand])
    expect(bo.line(ada.name)).to_contain_text("resigned")
    bo.page.get_by_label("Watch as").select_option("")
    expect(bo.page).to_have_url(re.compile(r"#frame=\d+$"))
    bo.page.reload()
    expect(viewer.bar).to_be_enabled()
    expect(bo.stage.locator(".duel-hand .duel-face")).to_have_count(0)


def test_the_pace_follows_the_speed_and_a_pause_holds(visitors, scripts, tokens):
    visitor = visitors.stranger()
    clock = visitor.page.clock
    clock.install(time=0)
    viewer = Viewer(visitor, played.reversi(scripts, tokens, WIPE_OUT))
    viewer.expect_at(9)
    clock.pause_at(3600)
    viewer.press("Play")
    for speed, ms, index in [("1", 1100, 0), ("1", 200, 1), ("0.5", 2400, 2), ("4", 900, 5)]:
        visitor.page.get_by_label("Speed").select_option(speed)
        clock.run_for(ms)
        viewer.expect_at(index)
    viewer.press("Pause")
    clock.run_for(1000)
    viewer.expect_at(5)
    visitor.stage.press("Space")
    clock.fast_forward(60_000)  # as if the tab had been hidden
    clock.run_for(100)
    viewer.expect_at(6)


def test_a_duel_is_watched_from_either_seat_and_a_link_leads_to_a_moment(visitors, scripts, tokens):
    result, frames = played.duel(scripts, tokens)
    last = len(frames[0]) - 1
    visitor = visitors.stranger(phone=True)
    viewer = Viewer(visitor, result, "#frame=2")
    seats, faces = visitor.page.get_by_label("Watch as"), visitor.stage.locator(".duel-hand button")

    def expect_hand(seat):
        expect(faces).to_have_text([str(card) for card in frames[seat][2]["secret"]["hand"]])

    viewer.expect_at(2)
    expect(visitor.stage.locator(".duel-hand .duel-card")).to_have_count(6)
    expect(faces).to_have_count(0)
    for standing in sorted(result["standings"], key=lambda each: each["seat"]):
        seats.select_option(label=standing["name"])
        expect_hand(standing["seat"])
    expect(visitor.page).to_have_url(f"{viewer.address}#frame=2&seat=1")
    expect(viewer.bar).to_be_in_viewport()
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 360
    assert_accessible(visitor.page)

    visitor.button("Copy a link to this moment").tap()
    expect(visitor.page.get_by_text("The link to this moment is copied.")).to_be_visible()
    link = clipboard(visitor)
    visitor.page.goto("about:blank")
    visitor.page.goto(link)
    viewer.expect_at(2)
    expect_hand(1)

    for nonsense in ("#frame=-1&seat=2", "#frame=NaN&seat=__proto__", f"#frame={'9' * 400}", "#%"):
        visitor.page.goto(f"{viewer.address}#Frame=1&Seat=0.")
        viewer.expect_at(1)
        expect(faces).to_have_count(3)
        visitor.page.goto(viewer.address + nonsense)
        viewer.expect_at(last)
        expect(seats).to_have_value("")
    viewer.seek(last - 2)
    viewer.play_to(last)
    for standing in result["standings"]:
        score = visitor.line(standing["name"]).locator(".score")
        expect(score).to_have_text(str(standing["score"]))


@pytest.mark.parametrize("play", [played.arena, played.snake])
def test_a_ticked_game_is_drawn_at_each_moment_and_plays_in_real_time(
    visitors, scripts, tokens, play
):
    result = play(scripts, tokens)
    replay = scripts.get(f"/api/matches/{result['match']}/replay").json()
    frames, last = replay["frames"], len(replay["frames"]) - 1
    visitor = visitors.stranger(reduced_motion="reduce", viewport={"width": 640, "height": 360})
    clock, timer = visitor.page.clock, visitor.page.get_by_role("timer")
    clock.install(time=0)
    viewer = Viewer(visitor, result)
    viewer.expect_at(last)
    expect(visitor.page.get_by_label("Watch as")).to_be_hidden()
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 640
    assert_accessible(visitor.page)
    clock.pause_at(3600)

    def picture():
        clock.run_for(300)
        return visitor.stage.locator("canvas").evaluate("(canvas) => canvas.toDataURL()")

    ending = picture()
    viewer.seek(0)
    opening = picture()
    expect(timer).to_have_text("0:30")
    viewer.press("Play")
    clock.run_for(1025)
    viewer.press("Pause")
    a_second_in = next(index for index, frame in enumerate(frames) if frame["view"]["t"] == 29)
    viewer.expect_at(a_second_in)
    expect(timer).to_have_text("0:29")
    viewer.press("Step back")
    viewer.expect_at(a_second_in - 1)
    expect(timer).to_have_text("0:30")
    viewer.bar.press("Home")
    assert picture() == opening != ending

    latecomer = visitor.line(replay["players"][1]["name"])
    expect(latecomer).to_have_count(0 if play is played.snake else 1)
    viewer.seek(max(range(last), key=lambda index: len(frames[index]["view"]["s"])))
    expect(latecomer).to_be_visible()


def test_without_a_replay_to_show_the_result_stays_and_says_why(visitors, scripts, tokens, site):
    result = played.reversi(scripts, tokens, WIPE_OUT)
    visitor = visitors.stranger(phone=True)

    def expect_note(note):
        Viewer(visitor, result)
        expect(visitor.page.get_by_role("status").filter(has_text=note)).to_be_visible()
        expect(visitor.page.get_by_role("table")).to_be_in_viewport()
        expect(visitor.stage).to_have_count(0)

    change = "UPDATE lobby_replay SET data = ? WHERE match_id = ?"
    site.query(change, gzip.compress(b""), result["match"])
    expect_note("Nothing of this match was recorded")
    site.query("DELETE FROM lobby_replay WHERE match_id = ?", result["match"])
    expect_note("replay has been deleted")
    assert_accessible(visitor.page)


def store_in_parts(site, match):
    """Pads the frames, so that each two of them make a part."""
    [(data,)] = site.query("SELECT data FROM lobby_replay WHERE match_id = ?", match)
    chunks = site.query("SELECT data FROM lobby_replaychunk WHERE match_id = ? ORDER BY id", match)
    lines = gzip.decompress(b"".join([*(chunk for (chunk,) in chunks), data])).splitlines(True)
    site.query("DELETE FROM lobby_replaychunk WHERE match_id = ?", match)
    site.query("UPDATE lobby_replay SET data = ? WHERE match_id = ?", b"", match)
    padding = b'[{"padding":"%b",' % (b"x" * (PART_BYTES // 2))
    for start in range(0, len(lines), 2):
        padded = [padding + line[2:] for line in lines[start : start + 2]]
        site.query(
            "INSERT INTO lobby_replaychunk (match_id, frames, data) VALUES (?, ?, ?)",
            *(match, len(padded), gzip.compress(b"".join(padded), compresslevel=0)),
        )


def test_a_long_replay_is_shown_from_the_parts_that_it_needs(visitors, scripts, tokens, site):
    result = played.reversi(scripts, tokens, DRAW)
    store_in_parts(site, result["match"])
    visitor = visitors.stranger(phone=True)
    page, held = visitor.page, []
    page.route(re.compile(r"/replay/(?!30$)\d+$"), lambda route: held.append(route))
    viewer = Viewer(visitor, result)
    viewer.expect_at(60)
    expect(discs(visitor)).to_have_count(64)  # Only the last part has arrived.

    viewer.seek(5)
    expect(visitor.stage).to_have_attribute("aria-busy", "true")
    viewer.seek(9)
    page.unroute_all()
    expect(discs(visitor)).to_have_count(13)
    expect(visitor.feed.locator("p")).to_have_count(9)
    page.get_by_label("Speed").select_option("4")
    viewer.press("Play")
    expect(visitor.feed.locator("p").nth(13)).to_be_attached()

    page.goto(viewer.address + "#turn=41")
    viewer.expect_at(41)
    expect(discs(visitor)).to_have_count(45)

    page.route("**/replay/8", lambda route: route.fulfill(body="This is a proxy's page."))
    page.reload()
    viewer.expect_at(41)
    viewer.seek(16)
    expect(page.get_by_role("status").filter(has_text="could not be fetched")).to_be_visible()
    page.unroute_all()
    viewer.press("Step forwards")
    expect(discs(visitor)).to_have_count(21)
