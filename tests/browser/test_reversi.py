"""Reversi in the browser, against the real server."""

import re

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.games.builtin.reversi.samples import TWO_PASSES, WHITE_WINS, WIPE_OUT, squares


def square(visitor, name):
    return visitor.stage.get_by_role("button", name=re.compile(f"^{name},"))


def legal(visitor, name):
    return visitor.button(f"{name}, legal move")


def hints(visitor):
    return visitor.stage.get_by_role("button", name="legal move")


def move_list(visitor):
    return visitor.stage.get_by_role("list", name="Moves")


def click(player, name):
    legal(player, name).click()


def play(players, moves, make_move=click, start=0):
    """Makes each move from `start` on for whoever the server is waiting on."""
    for turn, name in enumerate(moves[start:], start):
        [seat] = players[0].wait_for("frame", turn=turn)["waiting_on"]
        make_move(players[seat], name)
    for player in players:
        expect(move_list(player).locator("[aria-current]")).to_have_text(moves[-1])


def assert_board_shown(visitor, board):
    colours = {"b": "black", "w": "white", ".": "(empty|legal move)"}
    labels = visitor.stage.get_by_role("grid").get_by_role("button")
    expected = [f"{column}{row}" for row in "12345678" for column in "abcdefgh"]
    shown = labels.evaluate_all("buttons => buttons.map((button) => button.ariaLabel)")
    for label, name, disc in zip(shown, expected, board, strict=True):
        assert re.match(f"{name}, {colours[disc]}", label)
    expect(visitor.stage.locator(".reversi-disc")).to_have_count(64 - board.count("."))


def scores(result):
    return [(each["name"], each["rank"], each["score"]) for each in result["standings"]]


def test_two_play_to_the_end_while_a_stranger_watches_and_one_reloads(visitors):
    players = black, white = visitors.player("ada"), visitors.player("bo")
    stranger, moves = visitors.stranger(), squares(TWO_PASSES)
    code = visitors.start_match("reversi", black, white)
    expect(hints(black)).to_have_count(4)
    play(players, moves[:6])

    stranger.watch(code)
    before = black.wait_for("frame", turn=6)
    black.reload()
    for visitor in (black, stranger):
        expect(move_list(visitor)).to_have_text("c4 e3f4 g5f2 d2")
        assert_board_shown(visitor, before["view"]["board"])
    assert black.seat == 0
    discs = before["view"]["board"].count("b")
    expect(black.line(black.name).locator(".score")).to_have_text(str(discs))
    expect(hints(black)).to_have_count(len(before["legal"]))
    expect(hints(white)).to_have_count(0)
    expect(hints(stranger)).to_have_count(0)

    def type_square(player, name):
        expect(legal(player, name)).to_be_visible()
        player.stage.press(name[0])
        player.page.keyboard.type(name[1] + "\n")

    play(players, moves[:13], type_square, start=6)
    news = "White has no move and passes."
    for visitor, text in ((white, "You have no move"), (black, news), (stranger, news)):
        expect(visitor.stage.get_by_text(text)).to_be_visible()
        expect(visitor.feed).to_contain_text(text)
    assert_accessible(black.page)

    play(players, moves, start=13)
    result = stranger.wait_for_result()
    assert result["reason"] == "finished"
    assert scores(result) == [(black.name, 1, 17), (white.name, 2, 2)]
    white.reload()
    for visitor in (black, white, stranger):
        expect(move_list(visitor)).to_contain_text("h6 h4g7 passd8 passc1")
        expect(square(visitor, "c1")).to_have_accessible_name("c1, black, last move")
        assert_board_shown(visitor, result["view"]["board"])
    visitors.assert_recorded(result)


def test_a_pass_stays_on_one_line_of_a_chinese_phones_moves(visitors):
    players, moves = (visitors.player(), visitors.player()), squares(TWO_PASSES)
    reader = visitors.stranger(phone=True, locale="zh-CN")
    reader.watch(visitors.start_match("reversi", *players))
    play(players, moves[:13])
    passed = reader.stage.locator(".reversi-moves li .muted")
    expect(passed).to_be_visible()
    box = passed.bounding_box()
    assert box["height"] < box["width"]


def test_a_match_is_played_by_touch_on_phones(visitors):
    sideways = {"width": 640, "height": 360}
    players = visitors.player(phone=True), visitors.player(phone=True, viewport=sideways)
    visitors.start_match("reversi", *players)
    play(players, squares(WHITE_WINS)[:15], lambda player, name: legal(player, name).tap())
    for player in players:
        for part in (square(player, "a1"), square(player, "h8"), move_list(player)):
            expect(part).to_be_in_viewport(ratio=0.99)
        expect(move_list(player).locator("[aria-current]")).to_be_in_viewport(ratio=0.9)
        assert square(player, "a1").bounding_box()["width"] >= 30
    assert_accessible(players[0].page)
    legal(players[1], "b1").tap()
    assert scores(players[0].wait_for_result())[0] == (players[1].name, 1, 18)


def test_a_match_is_played_by_keyboard_alone(visitors):
    players = visitors.player(), visitors.player()
    visitors.seat("reversi", *players)
    for player in players:
        player.button("Ready").press("Enter")
    cursors = {}

    def walk_to(player, name):
        expect(legal(player, name)).to_be_visible()
        keyboard = player.page.keyboard
        if player not in cursors:
            keyboard.press("Tab")
        here = cursors.get(player, "d3")
        expect(square(player, here)).to_be_focused()
        for axis, (back, on) in enumerate([("Left", "Right"), ("Up", "Down")]):
            steps = ord(name[axis]) - ord(here[axis])
            for _ in range(abs(steps)):
                keyboard.press(f"Arrow{on if steps > 0 else back}")
        keyboard.press("Space")
        cursors[player] = name

    play(players, squares(WIPE_OUT), walk_to)
    assert scores(players[0].wait_for_result())[0] == (players[0].name, 1, 13)
    told = f"{players[0].name} played f5, flipping 1 disc."
    expect(players[1].feed.get_by_text(told)).to_have_count(1)


def check_that_keys_stop_at_the_edges_and_find_the_legal_moves(black):
    black.stage.focus()
    steps = [
        *[("n", "c4"), ("n", "f5"), ("n", "e6"), ("n", "d3"), ("Shift+N", "e6")],
        *[("Home", "a6"), ("ArrowLeft", "a6"), ("1", "a1"), ("ArrowUp", "a1"), ("End", "h1")],
        *[("ArrowRight", "h1"), ("8", "h8"), ("ArrowDown", "h8"), ("B", "b8")],
        ("Control+c", "b8"),
    ]
    for key, name in steps:
        black.page.keyboard.press(key)
        expect(square(black, name)).to_be_focused()
    for key, code, name in [("\N{CYRILLIC SMALL LETTER A}", "KeyF", "f8"), ("é", "Digit2", "f2")]:
        black.page.locator(":focus").dispatch_event("keydown", {"key": key, "code": code})
        expect(square(black, name)).to_be_focused()
    expect(black.stage.get_by_role("grid").locator("[tabindex='0']")).to_have_count(1)


def check_that_only_a_legal_move_is_sent_once_and_flips_unless_motion_is_reduced(black, white):
    white.page.emulate_media(reduced_motion="reduce")
    for player in (black, white):
        player.stage.evaluate(
            """(stage) => {
              window.flips = [];
              stage.ontransitionrun = ({ target }) => flips.push(target.parentNode.dataset.square);
            }"""
        )
    square(white, "d3").click(force=True)
    square(black, "a1").click(force=True)
    square(black, "d4").click(force=True)
    square(black, "d3").focus()
    black.page.keyboard.type("d9\n")
    legal(black, "c4").dblclick()
    black.until(lambda: "d4" in black.page.evaluate("flips"), "a flip")
    click(white, "e3")
    white.wait_for("frame", turn=2)
    assert white.page.evaluate("flips") == []
    for player, name in [(black, "c4"), (white, "e3")]:
        assert [each["action"] for each in player.sent if each["type"] == "act"] == [name]


def test_the_board_from_the_first_key_to_a_resignation_during_a_pass(visitors):
    players = black, white = visitors.player(), visitors.player()
    visitors.start_match("reversi", *players, clock="none")
    expect(hints(black)).to_have_count(4)
    check_that_keys_stop_at_the_edges_and_find_the_legal_moves(black)
    check_that_only_a_legal_move_is_sent_once_and_flips_unless_motion_is_reduced(black, white)

    play(players, squares(TWO_PASSES)[:13], start=2)
    black.page.context.grant_permissions(["clipboard-read"])
    black.press("Copy the transcript")
    expect(black.feed).to_contain_text("The transcript is copied.")
    expect(black.button("Copy the transcript")).to_be_focused()
    assert black.page.evaluate("navigator.clipboard.readText()") == TWO_PASSES[:26]

    notice = white.stage.get_by_text("You have no move")
    expect(notice).to_be_visible()
    black.resign()
    expect(notice).to_have_count(0)
    expect(hints(black)).to_have_count(0)
