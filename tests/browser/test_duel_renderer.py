"""The duel's renderer on a stage of its own, fed by the rules from stacked decks."""

import pytest
from playwright.sync_api import expect

from games.search.stepping import pass_deadline
from tests.browser.axe import assert_accessible
from tests.browser.bare import shared_visitor
from tests.browser.finger import press_enter_at, tap_at
from tests.games.builtin.duel.stacked import stacked

MOUNT = """async ({ seat, active, options, names, size }) => {
  if (window.renderer) renderer.destroy();
  else {
    const sheet = document.createElement("link");
    Object.assign(sheet, { rel: "stylesheet", href: "/static/installed/duel/styles.css" });
    await new Promise((loaded) => (document.head.appendChild(sheet).onload = loaded));
  }
  const element = document.createElement("div");
  Object.assign(element, { id: "stage", tabIndex: -1 });
  Object.assign(element.style, { width: size[0], height: size[1] });
  document.querySelector("main").replaceChildren(document.querySelector("h1"), element);
  const calls = (window.calls = { act: [], tell: [], play: [] });
  const game = await import("/static/installed/duel/renderer.js");
  (await import("/static/client/shared/measure.js")).measure(element, game.stageShapes);
  window.renderer = game.mount({
    element,
    seat,
    active,
    options,
    player: (seat) => ({ seat, name: names[seat], colour: ["#e5484d", "#3e8bff"][seat] }),
    act: (action) => calls.act.push(action),
    tell: (text) => calls.tell.push(text),
    play: (sound) => calls.play.push(sound),
  });
}"""


class Screen:
    """What one seat, or a spectator, is shown of a game."""

    def __init__(self, visitor, game, seat=0, active=True, names=("ada", "bo"), size=(800, 600)):
        self.page, self.stage, self.button = visitor.page, visitor.stage, visitor.button
        self.game, self.seat, self.active = game, seat, active
        setup = {"seat": seat, "active": active, "options": game.options, "names": names}
        self.page.evaluate(MOUNT, setup | {"size": [f"{side}px" for side in size]})
        self.draw()

    def draw(self):
        """Returns how many animations the frame set going."""
        frame = {"view": self.game.view(), "waiting_on": self.game.waiting_on()}
        if deadline := self.game.phase_deadline:
            frame["deadline"] = deadline.milliseconds
        if self.seat is not None:
            frame["secret"] = self.game.secret(self.seat)
            if self.active:
                frame["legal"] = self.game.legal(self.seat)
        script = """(frame) => {
          const earlier = new Set(document.getAnimations());
          renderer.draw(frame);
          return document.getAnimations().filter((each) => !earlier.has(each)).length;
        }"""
        return self.page.evaluate(script, frame)

    def play(self, *cards):
        for card in cards:
            self.game.apply(self.game.waiting_on()[0], f"play:{card}")
            self.draw()

    def calls(self, name):
        return self.page.evaluate("(name) => calls[name]", name)


@pytest.fixture(scope="module")
def visitor(browser, site):
    yield from shared_visitor(browser, site, reduced_motion="reduce", has_touch=True)


@pytest.fixture
def clash():
    return stacked("clash", [4, 9, 10], [6, 2, 4])


@pytest.mark.parametrize(
    ("cards", "verdict", "health", "sound"),
    [
        ((9, 6), "9 beats 6. bo is hit for 9.", " Health left: 6.", "score"),
        ((4, 6), "6 beats 4. You are hit for 6.", " Health left: 9.", "hit"),
        ((10, 2), "2 turns 10 back. You are hit for 10.", " Health left: 5.", "hit"),
        ((4, 4), "Equal cards. Nobody is hit.", "", "move"),
    ],
)
def test_a_round_of_clash_says_what_happened_and_why(visitor, clash, cards, verdict, health, sound):
    screen = Screen(visitor, clash)
    screen.play(*cards)
    screen.draw()  # the same frame twice is no news
    assert screen.calls("tell") == ["ada has chosen.", verdict + health]
    assert screen.calls("play") == ["move", sound]

    clash.apply(1, "auto")  # the next choice leaves the last round on the table
    screen.draw()
    expect(screen.stage.locator(".duel-last-play")).to_have_text(verdict.replace(". ", " "))
    expect(screen.stage.locator(".duel-pile")).to_have_text([str(card) for card in cards])


def test_a_spectator_is_told_of_classic_plays_by_name(visitor):
    screen = Screen(visitor, stacked("classic", [7], [3]), seat=None, active=False)
    expect(screen.stage.locator(".duel-prompt")).to_have_text("Waiting for ada")
    screen.play(7, 3)
    assert screen.calls("tell") == [
        "ada played 7. bo is hit for 7. Health left: 8.",
        "bo played 3. ada is hit for 3. Health left: 12.",
    ]
    assert_accessible(screen.page)


def test_a_missed_move_is_told_with_what_the_next_will_cost(visitor):
    screen = Screen(visitor, stacked("classic", [], []))
    for seat in (0, 1, 0):
        screen.game.timeout(seat)
        screen.draw()
    assert screen.calls("tell")[::2] == [
        "Time ran out, so your newest card was played. 2 more misses in a row forfeit.",
        "Time ran out, so bo\N{RIGHT SINGLE QUOTATION MARK}s newest card was played.",
        "Time ran out, so your newest card was played. 1 more miss in a row forfeits.",
    ]


def test_a_frame_after_missed_ones_draws_the_whole_table(visitor, clash):
    screen = Screen(visitor, clash)
    for seat, card in [(0, 4), (1, 4), (0, 9), (1, 6), (1, 2)]:
        clash.apply(seat, f"play:{card}")
    screen.draw()
    expect(screen.stage.get_by_role("toolbar").get_by_role("button")).to_have_text(["10", "1", "2"])
    expect(screen.stage.get_by_role("img", name="Cards played: 4, 6")).to_be_visible()
    expect(screen.stage.locator(".far .duel-hand > *")).to_have_class(["chosen", "", ""])
    assert_accessible(screen.page)


def test_a_replay_shows_the_seats_hand_but_cannot_be_played(visitor, clash):
    screen = Screen(visitor, clash, seat=1, active=False)
    expect(screen.stage.locator(".near .duel-face")).to_have_text(["6", "2", "4"])
    expect(screen.stage.locator(".duel-prompt")).to_have_text("Waiting for both players")
    screen.button("Card 6").click(force=True)
    assert screen.calls("act") == []


def test_a_double_click_or_a_held_key_plays_one_card(visitor, clash):
    screen = Screen(visitor, clash)
    screen.button("Card 9").dblclick()
    screen.page.keyboard.type("10")
    for _ in range(3):
        screen.page.keyboard.down("Enter")
    assert screen.calls("act") == ["play:9", "play:10"]


def test_a_double_tap_does_not_play_the_card_that_is_dealt_into_its_place(visitor, clash):
    screen = Screen(visitor, clash)
    place = screen.button("Card 10").bounding_box()
    tap_at(screen.page, place, 0)
    screen.play(10, 6)
    tap_at(screen.page, place, 450)
    assert screen.calls("act") == ["play:10"]
    tap_at(screen.page, place, 1500)
    assert screen.calls("act") == ["play:10", "play:1"]


def test_a_double_press_of_a_key_plays_one_card(visitor, clash):
    screen = Screen(visitor, clash)
    screen.stage.press("9")
    press_enter_at(screen.page, 0)
    screen.play(9, 6)
    press_enter_at(screen.page, 200)
    assert screen.calls("act") == ["play:9"]


def test_a_number_that_is_not_in_the_hand_plays_nothing(visitor, clash):
    screen = Screen(visitor, clash)
    screen.stage.focus()
    screen.page.keyboard.type("97\n")
    assert screen.calls("act") == []
    screen.page.keyboard.type("4\n")
    assert screen.calls("act") == ["play:4"]


def test_the_warning_of_a_missed_move_stays_on_the_table_until_the_player_moves(visitor, clash):
    screen = Screen(visitor, clash)
    clash.timeout(0)
    clash.apply(1, "auto")
    screen.draw()
    expect(screen.stage.get_by_text("Time ran out. 2 more misses forfeit.")).to_be_visible()
    assert_accessible(screen.page)
    screen.play(4)
    expect(screen.stage).not_to_contain_text("Time ran out")


def test_arrow_keys_go_round_the_hand_which_is_one_tab_stop(visitor, clash):
    screen = Screen(visitor, clash)
    screen.stage.focus()
    steps = [("ArrowLeft", 10), ("ArrowRight", 4), ("ArrowRight", 9), ("End", 10)]
    for key, card in steps:
        screen.page.keyboard.press(key)
        expect(screen.button(f"Card {card}")).to_be_focused()
    expect(screen.stage.locator("[tabindex='0']")).to_have_text(["10"])


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_cards_fly_unless_motion_is_reduced(visitor, clash, motion):
    visitor.page.emulate_media(reduced_motion=motion)
    screen = Screen(visitor, clash)
    clash.apply(0, "auto")
    clash.apply(1, "auto")
    animations = screen.draw()
    visitor.page.emulate_media(reduced_motion="reduce")
    assert (animations > 0) == (motion == "no-preference")


def test_a_series_says_who_won_each_duel_and_who_begins_the_next(visitor):
    game = stacked("classic", [10, 9], [1], [2], [10, 9], [], [], wins=2)
    screen = Screen(visitor, game)
    screen.play(10, 1, 9)
    expect(screen.stage.locator(".duel-prompt")).to_have_text(
        "You win duel 1. You lead 1\N{EN DASH}0."
    )
    expect(screen.stage.locator(".duel-pile")).to_have_text(["9", "1"])
    expect(screen.stage.locator(".near .duel-wins")).to_have_accessible_name("Duels won: 1 of 2")
    assert_accessible(screen.page)
    pass_deadline(game)
    screen.draw()
    expect(screen.stage.locator(".duel-pile .duel-card, .gone")).to_have_count(0)
    screen.play(10, 2, 9)
    pass_deadline(game)
    screen.draw()
    assert [line for line in screen.calls("tell") if "duel" in line] == [
        "You win duel 1. You lead 1\N{EN DASH}0.",
        "bo begins duel 2.",
        "bo wins duel 2. It is 1\N{EN DASH}1.",
        "You begin duel 3.",
    ]
    expect(screen.stage.locator(".duel-last-play")).to_contain_text("Deciding duel")


def test_a_press_as_a_new_hand_is_dealt_plays_nothing(visitor):
    game = stacked("clash", [10, 9], [4, 5], [7], [], wins=2)
    screen = Screen(visitor, game)
    screen.play(10, 4, 9, 5)
    pass_deadline(game)
    screen.page.evaluate(
        """() => {
          const { draw } = renderer;
          renderer.draw = (frame) => {
            draw(frame);
            document.querySelector(".near button").click();
          };
        }"""
    )
    screen.draw()
    assert screen.calls("act") == []
    screen.button("Card 7").click()
    assert screen.calls("act") == ["play:7"]


@pytest.mark.parametrize("between_duels", [False, True])
@pytest.mark.parametrize("size", [(344, 370), (344, 620), (368, 290), (570, 374), (900, 640)])
def test_the_table_fits_its_stage_with_long_names(visitor, size, between_duels):
    clash = stacked("clash", [4, 9, 10], [6, 2, 7], wins=3)
    screen = Screen(visitor, clash, names=("W" * 30, "<b>" + "W" * 27), size=size)
    screen.play(9, 6)
    if between_duels:
        screen.play(10, 2, 4, 7)
        expect(screen.stage.locator(".duel-prompt")).to_contain_text("wins duel 1")
    else:
        clash.timeout(0)
        screen.draw()
    parts = ".duel-player, .duel-hand, .duel-deck, .duel-centre > :visible, .duel-prompt"
    boxes = screen.stage.locator(parts).evaluate_all(
        "(parts) => parts.map((part) => [part.className, part.getBoundingClientRect().toJSON()])"
    )
    stage = screen.stage.evaluate("(stage) => stage.getBoundingClientRect().toJSON()")
    for index, (name, box) in enumerate(boxes):
        assert stage["left"] <= box["left"] < box["right"] <= stage["right"], name
        assert stage["top"] <= box["top"] < box["bottom"] <= stage["bottom"], name
        assert not [other for other, its in boxes[:index] if overlap(box, its)], name


def overlap(one, other):
    return all(
        max(one[start], other[start]) < min(one[end], other[end])
        for start, end in (("left", "right"), ("top", "bottom"))
    )
