"""The kit for turn-based games, and the example games that are made with it, on a phone."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.finger import Finger
from tests.client import Scripts
from tests.conftest import LIMITS_FOR_A_WHOLE_RUN, quiet_site
from tests.events import Evening
from tests.site import ROOT

TEST_GAMES = Path(__file__).parent / "games"
GAMES = [
    ROOT / "examples/quips",
    ROOT / "examples/spades",
    TEST_GAMES / "hop",
    TEST_GAMES / "chatter",
    TEST_GAMES / "chain",
]
UNFITTING_ANSWERS = """() => [...document.querySelectorAll(".wall .words")].filter((words) => {
  const [text, card] = [words, words.parentElement].map((each) => each.getBoundingClientRect());
  const floor = words.nextElementSibling?.getBoundingClientRect().top ?? card.bottom;
  const size = parseFloat(getComputedStyle(words).fontSize);
  const small = words.textContent.includes("rather") && size < 14;
  return text.top < card.top || text.bottom > floor + 1 || card.bottom > innerHeight || small;
}).map((words) => words.textContent)"""


@pytest.fixture(scope="module")
def own_site(tmp_path_factory, backing):
    games = ",".join(map(str, GAMES))
    variables = {"PLAYHALL_GAMES": games, **backing(), **LIMITS_FOR_A_WHOLE_RUN}
    yield from quiet_site(tmp_path_factory.mktemp("kit"), accounts_at_a_time=40, **variables)


@pytest.fixture
def scripts(own_site):
    with Scripts(own_site) as scripts:
        yield scripts


def seat_scripts(scripts, game, code, number):
    sockets = []
    for token in scripts.tokens(number):
        sockets.append(socket := scripts.enter({"socket": f"/ws/{game}/{code}/"}, token))
        socket.send("sit")
        socket.until("room", lambda room: socket.name in [s["name"] for s in room["seats"]])
        socket.send("ready")
    return sockets


def act(socket, action, check=lambda frame: True):
    """Answers the next frame that passes the check."""
    socket.send("act", action=action, turn=socket.until("frame", check)["turn"])


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_moves_forms_local_state_and_svg_work_without_a_list_of_legal_actions(scripts, visitors):
    ada = visitors.player(phone=True)
    [bo] = seat_scripts(scripts, "hop", ada.create_room("hop"), 1)
    bo.send("sit", seat=2)
    ada.ready()
    expect(ada.status).to_have_text("The teams are uneven")
    bo.send("sit", seat=1)
    bo.send("ready")
    page, field = ada.page, ada.page.get_by_label("Remark")
    places = [ada.button(f"Place {number}") for number in range(6)]

    def bo_plays(action, turn):
        act(bo, action, lambda frame: frame["turn"] == turn)
        ada.wait_for("frame", turn=turn + 1)

    expect(places[0]).to_be_enabled()
    kinds = "(all) => all.map((each) => each.constructor.name)"
    drawn = ada.stage.locator("svg a, svg a text, [data-place='0'] title").evaluate_all(kinds)
    assert drawn == ["SVGTitleElement", "SVGAElement", "SVGTextElement"]
    ada.press("Count 1")
    ada.press("Count 2")

    places[0].tap()
    expect(ada.stage.locator("[data-target]")).to_have_text(["Place 1", "Place 2"])
    assert_accessible(page)
    field.fill("ac")
    field.press("ArrowLeft")
    composer = page.context.new_cdp_session(page)
    composer.send("Input.imeSetComposition", {"text": "に", "selectionStart": 1, "selectionEnd": 1})
    bo_plays("wave", 0)
    expect(ada.stage.locator(".line")).to_have_count(1)
    composer.send("Input.insertText", {"text": "日"})  # It replaces a composition that is still on.
    expect(field).to_have_value("a日c")
    expect(places[0]).to_have_attribute("aria-pressed", "true")
    places[1].tap()
    expect(places[1]).to_be_disabled()

    expect(ada.stage.locator("form[data-disabled]")).to_have_count(0)  # The move is answered.
    field.press("Enter")  # It is bo's turn.
    expect(field).to_have_value("")
    expect(ada.stage.locator(".line").last).to_have_text("say:a日c")
    for text, reason in (("x" * 300, "far too long"), ("a\u202eb", "U+202E")):
        field.fill(text)
        field.press("Enter")
        expect(ada.stage.get_by_role("alert")).to_contain_text(reason)
        expect(field).to_have_value(text)
    field.fill("keep")
    field.press("ArrowLeft")
    bo_plays("wave", 3)
    bo_plays("wave", 4)
    expect(ada.stage.locator(".line")).to_have_count(4)
    page.keyboard.type("!")
    expect(field).to_have_value("kee!p")
    expect(ada.stage.get_by_role("alert")).to_have_count(1)
    bo_plays("0-1", 5)

    expect(places[1]).to_be_enabled()
    finger = Finger(ada)
    finger.x, finger.y = middle(places[1])
    finger.land()
    finger.slide(middle(places[2])[0] - finger.x, 0)
    expect(places[2]).to_have_attribute("data-over", "")
    assert middle(ada.stage.locator("circle")) == pytest.approx(middle(places[2]), abs=2)
    finger.lift()
    bo_plays("1-2", 7)

    expect(places[2]).to_be_enabled()
    for target in (places[0], places[3]):  # The first is no legal move.
        page.mouse.move(*middle(places[2]))
        page.mouse.down()
        page.mouse.move(*middle(target), steps=3)
        page.mouse.up()
    bo_plays("2-3", 9)

    expect(places[3]).to_be_enabled()
    still_enabled = """async (wave) => {
      // An Arabic keyboard has this letter in the place of W.
      wave.dispatchEvent(new KeyboardEvent("keydown", { key: "ص", code: "KeyW", bubbles: true }));
      await null;
      return [wave, document.querySelector("[data-place='3']")].map((each) => each.ariaDisabled);
    }"""
    assert ada.button("Wave").evaluate(still_enabled) == ["true", "false"]
    places[3].focus()
    for key in ("Enter", "Escape", "Space", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(ada.button("king")).to_be_focused()
    assert_accessible(page)
    ada.press("queen")
    expect(ada.result).to_contain_text("Your team won!")
    expect(ada.button("Count 3")).to_be_visible()
    sent = [each["action"] for each in ada.sent if each["type"] == "act"]
    assert sent == ["0-1", "say:a日c", "say:a\u202eb", "1-2", "2-3", "wave", "3-5=queen"]


def test_a_piece_that_must_move_again_stays_selected_until_the_turn_passes(scripts, visitors):
    ada = visitors.player(phone=True)
    [bo] = seat_scripts(scripts, "chain", ada.create_room("chain"), 1)
    ada.ready()
    places = [ada.button(f"Place {number}") for number in range(5)]
    places[0].tap()
    places[1].tap()
    expect(places[1]).to_have_attribute("aria-pressed", "true")
    places[2].tap()
    expect(places[2]).to_have_attribute("aria-pressed", "true")
    ada.page.keyboard.press("Escape")
    expect(places[2]).to_have_attribute("aria-pressed", "false")
    for key in ("Enter", "Enter"):
        places[2].press(key)
    places[3].tap()
    act(bo, "pass", lambda frame: frame["turn"] == 3)
    expect(places[3]).to_have_attribute("aria-pressed", "false")
    sent = [each["action"] for each in ada.sent if each["type"] == "act"]
    assert sent == ["0-1", "1-2", "2-3"]


def test_an_element_takes_lists_and_conditions_as_children_and_attributes(own_site, visitors):
    made = visitors.player().page.evaluate("""async () => {
      const { element } = await import("/static/client/kit.js");
      const off = { disabled: false, title: null, "data-whole-screen": false, id: undefined };
      const kept = { "aria-pressed": false, draggable: false, hidden: true, tabindex: 0 };
      const children = [null, false, undefined, [element("b"), ["<i>", 0]]];
      return element("button", { ...off, ...kept }, ...children).outerHTML;
    }""")
    attributes = 'aria-pressed="false" draggable="false" hidden="true" tabindex="0"'
    assert made == f"<button {attributes}><b></b>&lt;i&gt;0</button>"


def test_a_cooperative_game_with_rules_alone_is_lost_and_won_through_its_fields(scripts, visitors):
    ada = visitors.player(phone=True)
    ada.queue("chatter")
    ada.wait_for("waiting")
    [token] = scripts.tokens(1)
    bo = scripts.enter(scripts.open("/ws/queue/chatter/", token).until("matched"), token)
    angle, power = (ada.stage.get_by_label(f"aim: 0 to {most}") for most in (999, 10))
    angle.fill("3")
    power.fill("4")
    for turn, control in enumerate([ada.button("wave"), ada.button("say")], 1):
        ada.stage.get_by_label("say: Up to 20 characters").fill("<b>hi</b>")
        control.press("Enter")
        ada.wait_for("frame", turn=turn)
    expect(ada.stage.locator("dd")).to_have_text("say:<b>hi</b>")
    expect(ada.page.get_by_text("Make your first move")).to_be_visible()
    ada.press("aim")
    expect(ada.stage).to_contain_text("Choose from 0 to 10, in steps of 5.")
    assert_accessible(ada.page)
    power.fill("5")
    ada.press("aim")
    expect(ada.result).to_contain_text("The game won")
    lost = ada.wait_for_result()["match"]

    ada.page.goto(f"/matches/{lost}/")
    expect(ada.page.get_by_role("heading", level=1)).to_have_text("The game won")
    expect(ada.page.get_by_role("cell")).to_have_text(["7", "7"])
    [cy] = seat_scripts(scripts, "chatter", ada.create_room("chatter"), 1)
    ada.ready()
    angle.fill("500")
    power.fill("5")
    power.press("Enter")
    expect(ada.result).to_contain_text("You won together!")
    ada.page.goto(f"/players/{ada.name}/")
    expect(ada.page.locator("a:has(.outcome)")).to_have_text(
        [
            re.compile(rf"{how}\s+chatter\s+with\s+{who.name}")
            for how, who in (("Won", cy), ("Lost", bo))
        ]
    )


def test_people_choose_teams_and_a_team_wins_together(scripts, visitors):
    ada = visitors.player(phone=True)
    code = ada.create_room("spades")
    ada.press("Join team B")
    expect(ada.page.get_by_role("list", name="Team B")).to_contain_text(ada.name)
    rival, other_rival, partner = seat_scripts(scripts, "spades", code, 3)
    expect(ada.page.get_by_role("list", name="Team A")).to_contain_text(other_rival.name)
    expect(ada.button("Join team A")).to_be_hidden()
    partner.send("stand")
    expect(ada.page.get_by_text("1 free seat")).to_be_visible()
    assert_accessible(ada.page)
    partner.send("sit")
    partner.send("ready")
    ada.ready()
    expect(ada.line(partner.name).get_by_label("Team B")).to_be_visible()
    rival.send("resign")
    expect(ada.result).to_contain_text("Your team won!")
    other_rival.send("stand")
    ada.press("Join team A")
    expect(ada.line(ada.name)).to_contain_text("now in A")
    assert_accessible(ada.page)

    ada.page.goto(f"/matches/{ada.wait_for_result()['match']}/")
    expect(ada.page.get_by_role("heading", level=1)).to_have_text("Team B won")
    expect(ada.line(rival.name).get_by_label("Team A")).to_be_visible()
    ada.page.goto(f"/players/{rival.name}/")
    played = rf"Lost\s+Spades\s+with\s+{other_rival.name}.*\s+against\s+{ada.name}, {partner.name}"
    expect(ada.page.locator("a:has(.outcome)")).to_have_text(re.compile(played))


def test_a_host_gives_a_team_one_result_and_the_big_screen_names_it(own_site, scripts, visitors):
    host, screen = visitors.player("host", phone=True), visitors.stranger()
    token = own_site.command("token", host.name).strip()
    evening = Evening(scripts, 4, token, format="party", game="spades")
    screen.page.goto(f"/events/{evening.code}/screen/")
    host.page.goto(f"/events/{evening.code}/host/")
    names = evening.do("draft")["draft"]["rooms"][0]
    teams = [re.compile(rf"{name}\s*Team {'AB'[seat % 2]}") for seat, name in enumerate(names)]
    expect(host.page.locator(".pairings button")).to_have_text(teams)
    evening.start_round()
    expect(host.page.locator(".seats li")).to_have_text([*teams[::2], *teams[1::2]])
    winners = rf"{names[1]}\W+and\W+{names[3]}\W+"
    captions = screen.page.locator(".screen-caption")
    expect(captions).to_contain_text("Waiting")
    host.press("Set result")
    host.page.get_by_label(re.compile(winners + "win")).check()
    assert_accessible(host.page)
    host.press("Save the result")
    expect(captions).to_have_text(re.compile(winners + "won"))
    assert evening.get()["rounds"][0]["rooms"][0]["points"] == [0, 100, 0, 100]

    evening.start_round(game="chatter")
    expect(screen.page.get_by_text("Round 2")).to_be_visible()
    evening.do("end", round=2, room=1)
    expect(captions.first).to_have_text("The game won")
    host.press("Set result")
    host.page.get_by_label("Undecided").check()
    host.press("Save the result")
    expect(captions.last).to_have_text("Undecided")
    expect(screen.page.locator(".screen-board").last.get_by_text("+50")).to_have_count(2)


def test_the_big_screen_fits_thirty_answers(scripts, visitors):
    room, sockets = scripts.start_match("quips", scripts.tokens(30), rounds=1)
    screen = visitors.stranger()
    screen.page.goto(f"/rooms/{room['code']}/watch/?projector")
    long = [
        "A rather long answer that uses up all of its characters",
        "W" * 57,
        "字" * 57,
        "שלום לך!",
    ]
    for number, socket in enumerate(sockets):
        if number == 20:
            expect(screen.stage.get_by_label("is done")).to_have_count(20)
            assert_accessible(screen.page)
        act(socket, f"say:{number} {long[number % 9 % 6 % 4]}")
    answers = screen.stage.locator(".answer")
    expect(answers).to_have_count(30)
    assert_accessible(screen.page)
    assert screen.page.evaluate(UNFITTING_ANSWERS) == []
    for number, socket in enumerate(sockets):
        frame = socket.until("frame", lambda frame: frame["view"]["phase"] == "vote")
        socket.send("act", action=frame["legal"][number % 7], turn=frame["turn"])
    expect(screen.stage.locator(".byline")).to_have_count(30)
    expect(screen.status).to_have_text("Play goes on in a moment")
    screen.page.evaluate("document.getAnimations().forEach((each) => each.finish())")
    assert screen.page.evaluate(UNFITTING_ANSWERS) == []
    assert_accessible(screen.page)


def test_a_party_plays_quips_and_spades_to_the_end_through_two_crashes(own_site, scripts, visitors):
    ada = visitors.player(phone=True)
    ada.expect_error("WebSocket connection")
    evening = Evening(scripts, format="party", game=None)
    names = evening.add(3)
    evening.do("join", own_site.command("token", ada.name).strip())
    page, time_left = ada.page, ada.page.locator("#time-left")
    # A result stays on the screen, as an empty answer stops the page's return to the event.
    page.route(f"**/events/{evening.code}/", lambda route: route.fulfill(status=204))

    def begin(game, **options):
        [room] = evening.start_round(game=game, options=options)
        page.wait_for_url(f"**/rooms/{room['socket'].split('/')[-2]}/")  # The page goes by itself.
        return room, [scripts.enter(room, evening.tokens[name]) for name in names]

    def crash(room):
        own_site.kill()
        expect(ada.status).to_have_text("Not connected")
        own_site.start()
        expect(ada.status).not_to_have_text("Not connected")
        return [scripts.enter(room, evening.tokens[name]) for name in names]

    room, others = begin("quips", rounds=1)
    field = page.get_by_label("Your answer")
    field.fill("😀" * 61)
    ada.press("Send")
    expect(ada.stage).to_contain_text("Write at most 60 characters. This has 61.")
    field.fill("Half an")
    expect(time_left).to_have_text(re.compile("0:[1-5]"))  # It began at 1:00.
    act(others[0], "say:<i>rude</i>")
    ada.wait_for("frame", turn=1)
    others = crash(room)
    act(others[1], "say:שלום!")
    ada.wait_for("frame", turn=2)
    page.keyboard.type(" answer")
    assert_accessible(page)
    ada.press("Send")
    expect(ada.stage.locator(".own-answer")).to_have_text("Half an answer")
    evening.do("pause")
    expect(ada.status).to_have_text("Paused by the host")
    stopped = ada.wait_for("frame")["deadline"]
    page.clock.install()
    page.clock.run_for(5000)
    assert int(time_left.text_content()[2:]) == pytest.approx(stopped / 1000, abs=1.5)
    evening.do("resume")
    expect(ada.status).not_to_have_text("Paused by the host")
    others[0].send("chat", text="boo")
    ada.press("Chat")
    ada.press(others[0].name)
    ada.dialog.get_by_role("button", name="Mute").click()
    ada.press("Chat")
    others[2].send("act", action=f"say:{'long' * 15}", turn=3)
    expect(ada.stage).to_contain_text("somebody you have muted")
    expect(ada.stage).not_to_contain_text("rude")
    ada.press("Show the answers")
    expect(ada.button("Half an answer yours")).to_be_disabled()
    assert_accessible(page)
    ada.button("שלום!").tap()
    for socket in others:
        act(socket, "vote:1", lambda frame: frame["view"]["phase"] == "vote")
    ada.press("Applaud")
    expect(ada.stage.locator(".best")).to_contain_text("👏+300")
    expect(ada.stage).not_to_contain_text("rude")
    ada.stage.get_by_label(f"Unmute {others[0].name}").click()
    expect(ada.stage).to_contain_text("<i>rude</i>")
    expect(ada.result).to_contain_text("You won!")
    quips = ada.wait_for_result()["match"]
    evening.until(state="between")

    room, others = begin("spades", hands=1)
    expect(ada.stage.locator(".hand .card")).to_have_count(13)
    mine = ada.stage.locator("[data-action][aria-disabled=false]")
    turn = 0
    for move in range(4 + 52):
        frame = ada.wait_for("frame", lambda f: f["turn"] >= turn and f["waiting_on"])  # noqa: B023
        if move == 22:  # The last move has been shown, so the crash cannot lose it.
            others = crash(room)
        name, turn = room["players"][frame["waiting_on"][0]], frame["turn"] + 1
        if name != ada.name:
            socket = others[names.index(name)]
            legal = socket.until("frame", turn=turn - 1)["legal"]
            socket.send("act", action="bid:3" if move < 4 else legal[0], turn=turn - 1)
            continue
        expect(mine).to_have_count(len(frame["legal"]))
        expect(ada.stage.locator(".trick .card")).to_have_count(len(frame["view"]["trick"]))
        if move < 8:
            for card in ada.stage.get_by_role("button").all():
                expect(card).to_be_in_viewport(ratio=0.99)
            assert_accessible(page)
        (ada.button("3") if move < 4 else mine.first).tap(position={"x": 15, "y": 15})
    expect(ada.result).to_contain_text(re.compile("team|Team|draw"))
    result = ada.wait_for_result()
    assert result["reason"] == "finished"
    assert all(each["points"] for each in evening.until(state="between")["rounds"][1]["rooms"])

    page.goto(f"/matches/{quips}/")
    expect(ada.stage.locator(".best")).to_contain_text("Half an answer")
    assert_accessible(page)
    page.goto(f"/matches/{result['match']}/#frame=8&seat=0")
    expect(ada.stage.locator(".trick .winner")).to_be_visible()
    assert_accessible(page)
    ada.press("Step forwards")
    expect(ada.stage.locator(".trick .card")).to_have_count(0)
    pace = """async (frames) => {
      const { timeShown } = await import("/static/client/replay/playback.js");
      return frames.slice(1).map((next, index) => timeShown(frames[index], next, null));
    }"""
    phases = [([0, 1], 9000), ([1], 7000), ([], 5000), ([], 4000), ([0], None), ([1], None)]
    frames = [
        {"turn": 0, "view": len(seats) > 0, "waiting_on": seats} | ({"deadline": ms} if ms else {})
        for seats, ms in phases
    ]
    assert page.evaluate(pace, frames) == [200, 1200, 1000, 4000, 1200]
