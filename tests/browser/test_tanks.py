"""The real-time kit and the example game Tanks, in Chromium."""

import pytest
from playwright.sync_api import expect

from examples.tanks.maze import FLOOR
from examples.tanks.rules import Tank
from games.net.consumer import Throttle
from tests.client import Scripts
from tests.conftest import quiet_site
from tests.events import Evening
from tests.examples.test_tanks import staged
from tests.games.bots import seeded
from tests.site import ROOT

PICTURE_MS = 16  # Playwright's clock paints this often.
MOUNT = """async () => {
  const element = document.body.appendChild(document.createElement("div"));
  const { mount } = await import("/static/installed/tanks/renderer.js");
  const sent = [];
  const { draw } = mount({
    element, seat: 0, options: { seconds: 120 }, active: true, play() {}, tell() {},
    act: (action) => sent.push(action),
    player: (seat) => ({ seat, name: "", colour: seat ? "#00ff00" : "#ff00ff" }),
  });
  const canvas = element.querySelector("canvas");
  canvas.style.cssText = "position: fixed; top: 0; left: 0; width: 960px; height: 720px";
  await new Promise((measured) => new ResizeObserver(measured).observe(canvas));
  document.activeElement.blur();
  return { draw, sent, canvas };
}"""
# The middle of what is painted in the tank's colour, in the maze's top corridor.
MIDDLE = """({ canvas }) => {
  const { data } = canvas.getContext("2d").getImageData(0, 40, 400, 80);
  let [x, y, sum] = [0, 0, 0];
  for (let pixel = 0; pixel < 400 * 80; pixel++) {
    const weight = Math.max(0, data[4 * pixel] - data[4 * pixel + 1] - 20);
    [x, y, sum] = [x + weight * (pixel % 400), y + weight * Math.floor(pixel / 400), sum + weight];
  }
  return [x / sum, y / sum + 40];
}"""
# Changes each input every millisecond for 20 s of a made-up clock, and then only gives frames.
# Frames stop from 5 s to 12 s, and the stage is not active from 20.4 s to 20.6 s.
FLOOD = """async (names) => {
  const { Inputs } = await import("/static/client/realtime.js");
  let now = 0;
  performance.now = () => now;
  const sent = [];
  const stage = { active: true, act: (action) => sent.push([now, action]) };
  const inputs = new Inputs(stage);
  for (; now <= 22_000; now++) {
    stage.active = now < 20_400 || now >= 20_600;
    if (now % 50 === 0 && (now < 5000 || now >= 12_000)) inputs.receive();
    if (now <= 20_001) inputs.set(Object.fromEntries(names.map((name) => [name, now])));
  }
  delete performance.now;
  return sent;
}"""


@pytest.fixture(scope="module")
def own_site(tmp_path_factory, backing):
    folder = tmp_path_factory.mktemp("tanks")
    yield from quiet_site(folder, PLAYHALL_GAMES=str(ROOT / "examples/tanks"), **backing())


@pytest.fixture
def page(own_site, visitors):
    page = visitors.stranger(reduced_motion="reduce").page
    page.goto("/accounts/login/")
    return page


@pytest.mark.parametrize("names", ["ab", "abcdefgh"])
def test_inputs_that_change_every_millisecond_are_never_throttled_and_the_last_is_sent(page, names):
    sent = page.evaluate(FLOOD, list(names))
    throttle = Throttle(0)
    # What is sent while no frames come reaches the server all at once.
    assert all(throttle.admits(12_000 if 5000 <= at < 12_000 else at) for at, _ in sent)
    last = [f"{name}:20001" for name in names]
    assert {action[0]: action for at, action in sent if at < 20_400} == dict(
        zip(names, last, strict=True)
    )
    # The values go again as soon as the stage is active, and then once a second.
    assert [each for each in sent if each[0] >= 20_400] == [
        [at, action] for at in (20_600, 21_600) for action in last
    ]


def test_the_browser_moves_a_tank_exactly_as_the_rules_do(page):
    chance, trips, expected = seeded("trips"), [], []
    for x, y in FLOOR:
        game, drive, fire = staged((x, y), (x, y)), chance.below(9), chance.below(2)
        game.tanks[1] = Tank(x, y, health=0, exposed=99)
        game.inputs[0].update(drive=drive, fire=fire)
        for _ in range(40):
            game.tick()
        trips.append({"x": x, "y": y, "drive": drive, "fire": fire, "health": 3, "reload": 0})
        expected.append({**trips[-1], **vars(game.tanks[0])})
        del expected[-1]["exposed"]
    moved = page.evaluate(
        """async (trips) => {
          const { step } = await import("/static/installed/tanks/maze.js");
          return trips.map((tank) => Array(40).fill(1).reduce(step, tank));
        }""",
        trips,
    )
    assert moved == expected


def test_the_own_tank_answers_in_the_next_picture_at_150_ms_of_round_trip(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    board, game = page.evaluate_handle(MOUNT), staged((200, 80), (900, 660))
    now, sent_at, frames, acks = 0, [], [], []

    def pictures(number):
        """Plays the server and a link of 75 ms each way, and returns where the tank is painted."""
        nonlocal now
        for _ in range(number):
            due = [frames.pop(0)[1] for _ in range(sum(at <= now for at, _ in frames))]
            sent = board.evaluate("(board, due) => (due.forEach(board.draw), board.sent)", due)
            sent_at.extend([now] * (len(sent) - len(sent_at)))
            for ms in range(now + 1, now + PICTURE_MS + 1):
                for seq in (seq for seq, at in enumerate(sent_at, 1) if at + 75 == ms):
                    game.apply(0, sent[seq - 1])
                    acks[:] = [[0, seq, game.ticks + 1]]
                if ms * 30 // 1000 > (ms - 1) * 30 // 1000:
                    game.tick()
                    if game.ticks % 2 == 0:
                        frame = {"tick": game.ticks, "view": game.view(), "acks": list(acks)}
                        frames.append((ms + 75, {**frame, "secret": game.secret(0)}))
            now += PICTURE_MS
            page.clock.run_for(PICTURE_MS)
        return board.evaluate(MIDDLE)

    page.mouse.move(900, 80)
    x, y = pictures(26)
    assert pictures(1) == [x, y] == pytest.approx([200, 80], abs=5)

    page.keyboard.down("KeyD")
    assert pictures(1)[0] > x + 1
    assert game.inputs[0]["drive"] == 0
    page.mouse.move(200, 700)
    assert pictures(1)[1] > y + 1.5  # The barrel now points down.
    assert game.inputs[0]["aim"] == 90

    page.keyboard.up("KeyD")
    page.mouse.move(900, 80)
    # A step is 4 px, and turning the hull moves the middle of its colour by less than 1.
    assert pictures(40) == pytest.approx([x + game.tanks[0].x - 200, y], abs=1)
    assert game.tanks[0].x > 200


def test_a_phone_plays_a_round_of_a_party_to_the_end_through_a_kill(own_site, visitors):
    phone = visitors.player(phone=True, reduced_motion="reduce")
    page = phone.page
    # The page stays in the room after the match, so that its socket's messages can be read.
    page.route("/events/*/", lambda route: route.fulfill(status=204))
    token = own_site.command("token", phone.name).strip()

    def wait_for_inputs(*wanted):
        def held(frame):
            rows = frame["view"]["tanks"] + frame["secret"]["tanks"]
            own = next(row for row in rows if row[0] == phone.seat)
            return (*own[3:5], frame["secret"]["gun"][0])

        phone.until(lambda: (frame := phone.last("frame")) and held(frame) == wanted, wanted)

    with Scripts(own_site) as scripts:
        party = Evening(scripts, members=1, format="party", game="tanks")
        party.do("join", token)
        [room], [rival] = party.start_round(options={"seconds": 30}), party.tokens.values()
        socket = scripts.enter(room, rival)
        page.wait_for_url(f"**/rooms/{room['socket'].split('/')[-2]}/")  # The page goes by itself.
        expect(phone.stage.get_by_text("Left thumb drives")).to_be_visible()

        box, session = phone.stage.bounding_box(), page.context.new_cdp_session(page)

        def touch(kind, *thumbs):
            points = [{"x": x, "y": box["y"] + box["height"] - 60 + y} for x, y in thumbs]
            points = [{**point, "id": index} for index, point in enumerate(points)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        touch("touchStart", (80, 0), (260, 0))
        touch("touchMove", (110, 0), (260, -20))
        wait_for_inputs(3, 0, 0)
        touch("touchMove", (80, 30), (230, 30))
        wait_for_inputs(5, 225, 1)
        expect(phone.stage.locator(".stick")).to_have_count(2)
        socket.until("frame", lambda frame: frame["view"]["shells"] and frame["tick"] > 90)

        # The thumbs stay still. Each time the server lets go of their inputs, they are sent again.
        phone.expect_error("WebSocket")
        sockets = phone.sockets
        own_site.kill()
        own_site.start()
        socket = scripts.enter(room, rival)
        phone.until(lambda: phone.sockets > sockets and phone.sent, "a new socket")
        phone.wait_for("room", phase="playing")
        wait_for_inputs(5, 225, 1)
        party.do("pause")
        phone.wait_for("room", phase="paused")
        tick = phone.last("frame")["tick"]
        party.do("resume")
        phone.wait_for("frame", lambda frame: frame["tick"] > tick + 2)
        wait_for_inputs(5, 225, 1)
        touch("touchEnd")
        wait_for_inputs(0, 225, 0)

        # A mouse of 1,000 Hz, which ends below the tank.
        page.evaluate(
            """async () => {
              const surface = document.querySelector(".realtime");
              for (let move = 0; move <= 1000; move++) {
                const [clientX, clientY] = [1e6 * Math.sin(move), 1e6 * Math.cos(move)];
                const at = move < 1000 ? { clientX, clientY } : { clientX: 0, clientY: 1e6 };
                const event = { pointerType: "mouse", bubbles: true, ...at };
                surface.dispatchEvent(new PointerEvent("pointermove", event));
                if (move % 10 === 0) await new Promise((resolve) => setTimeout(resolve, 10));
              }
            }"""
        )
        wait_for_inputs(0, 180, 0)
        assert [each for each in phone.messages("error") if each["key"] != "paused"] == []

        result = phone.wait_for_result(seconds=30)
        assert (result["reason"], result["left"]) == ("finished", [])
        assert result == socket.until("result")
        event = party.until(state="between")
        assert sum(event["rounds"][0]["rooms"][0]["points"]) == 100
