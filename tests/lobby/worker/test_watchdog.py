"""Games whose code does not return."""

import asyncio
import io
import signal
import threading
import time

import pytest
from asgiref.sync import sync_to_async

from games import Sight, registry
from games.core.room import state
from games.core.room.effects import BotRequest
from lobby.models import Match, Room, User
from lobby.rooms.creating import create_room
from lobby.worker import leases, watchdog
from lobby.worker.bots import BotPool
from tests.client import Scripts
from tests.games.outside import GUESS, TUG, write
from tests.site import PATIENCE, QuickSite, eventually

# The first action of these rules runs whatever a test puts in place of STUCK.
HANGS = f"""{GUESS}
import pdb, re, sys, time

def spin():
    while True:
        try:
            while True:
                pass
        except Exception:
            pass

def swallow():
    while True:
        try:
            spin()
        except BaseException:
            pass

class Hangs(Guess):
    def apply(self, seat, action):
        if action == "go_high":
            STUCK
        super().apply(seat, action)
"""
SPINNING_BOT = """
from games import Bot
from .rules import spin

class Spinner(Bot):
    def choose(self, sight):
        spin()
"""


@pytest.fixture
def install(settings, tmp_path, monkeypatch):
    """Installs a game beside Reversi and returns its rules, under a watchdog that is quick."""
    monkeypatch.setattr(watchdog, "LOOK_EVERY_SECONDS", 0.02)
    monkeypatch.setattr(watchdog, "DEADLINE_SECONDS", 0.2)
    monkeypatch.setattr(state, "COUNTDOWN_MS", 1)
    watches = []

    def install(rules, **files):
        settings.PLAYHALL_GAMES = [write(tmp_path / "my game", rules, **files), "reversi"]
        watches.append(watch := watchdog.Watchdog().watching())
        watch.__enter__()
        return next(iter(registry.installed().values())).rules

    yield install
    for watch in watches:
        watch.__exit__(None, None, None)


@pytest.mark.parametrize(
    ("stuck", "key"),
    [
        ("spin()", "rules_too_slow"),
        ("time.sleep(3600)", "rules_too_slow"),
        ("re.match('(a+)+b', 'a' * 32)", "rules_too_slow"),  # It keeps the interpreter's lock.
        ("sys.exit()", "rules_failed"),
    ],
)
async def test_stuck_rules_cost_only_their_own_match(install, rig, caplog, stuck, key):
    install(HANGS.replace("STUCK", stuck))
    _, (black, white) = await rig.start_match("reversi")
    _, (ada, bo) = await rig.start_match("guess")
    ada.send("act", action="go_high", turn=0)
    assert (await bo.until("result"))["detail_key"] == key
    assert "A fault aborted a match of guess" in caplog.text
    black.send("act", action="d3", turn=0)
    await white.until("frame", lambda frame: frame["turn"] == 1)


async def test_an_abort_is_stored_even_if_the_stuck_call_outlasted_the_leases(
    install, rig, monkeypatch, caplog
):
    rules = install(HANGS.replace("STUCK", "self.first(); spin()"))
    movers = [(await rig.start_match("guess"))[1][0] for _ in range(2)]

    def lose_the_leases(game):
        read = time.monotonic_ns
        monkeypatch.setattr(time, "monotonic_ns", lambda: read() + 2 * leases.LEASE_MS * 10**6)

    rules.first = lose_the_leases
    for mover in movers:  # The second room is run before the first can commit.
        mover.send("act", action="go_high", turn=0)
    for mover in movers:
        assert (await mover.until("result"))["detail_key"] == "rules_too_slow"
    assert caplog.text.count("A fault aborted") == len(movers)


async def test_ticks_that_each_return_but_can_never_catch_up_are_stopped(install, rig):
    install("import time\n" + TUG.replace("        pass", "        time.sleep(0.15)"))
    _, (ada, _) = await rig.start_match("tug")
    assert (await ada.until("result"))["detail_key"] == "rules_too_slow"


@pytest.mark.parametrize(("seconds_a_tick", "aborted"), [(0.03, False), (None, True)])
async def test_a_rebuild_is_stopped_only_if_one_call_is_stuck(
    install, rig, seconds_a_tick, aborted
):
    rules = install(
        TUG.replace("        pass", "        self.work()")
        + """
    seconds = 0

    def work(self):
        import threading, time
        if threading.current_thread() is not threading.main_thread():
            while self.seconds is None:
                pass
            time.sleep(self.seconds)
"""
    )
    _, (ada, _) = await rig.start_match("tug")
    await ada.until("frame", lambda frame: frame["tick"] >= 20)
    await rig.stop_worker(rig.workers[0])
    rules.seconds = seconds_a_tick
    ada.received.clear()
    await rig.add_worker()
    await ada.until("room")
    assert (await Match.objects.aget()).detail_key == ("rules_too_slow" if aborted else "")


async def test_a_stuck_capacity_closes_its_room_and_pages_still_list_it(install, rig, caplog):
    rules = install(
        HANGS.replace("STUCK", "pass") + "    capacity = classmethod(lambda *_: spin())"
    )
    owner = await sync_to_async(User.objects.create_user)("ada")
    room = await sync_to_async(create_room)(owner, rules.slug, {}, private=False)
    assert await sync_to_async(lambda: room.capacity)() == 2
    async with asyncio.timeout(PATIENCE):
        while await Room.objects.open().aexists():
            await rig.relay.hear_a_worker()
    assert "The game guess is stuck" in caplog.text


async def test_a_stuck_bot_moves_at_random_and_leaves_the_event_loop(install, caplog, monkeypatch):
    monkeypatch.setattr("lobby.worker.bots.DEADLINE_SECONDS", 0.2)
    install(HANGS.replace("STUCK", "pass"), bot=SPINNING_BOT)
    pool, request = BotPool(), BotRequest("match", "hard", Sight(0, {}, 0, {}, None, ["only"]))
    assert pool.answer_here("guess", request) == "only"
    assert pool.thinks("guess")
    assert await pool.answer("guess", request) == "only"
    pool.stop()
    assert caplog.text.count("in spin") == 1
    assert "had not answered" in caplog.text


def test_rules_that_wait_in_a_debugger_are_left_alone(install, monkeypatch):
    looks = []

    class Keyboard(io.StringIO):
        def readline(self):
            eventually(lambda: sum(looks) > 3 * watchdog.DEADLINE_SECONDS)
            return "continue\n"

    monkeypatch.setattr(watchdog, "chargeable", lambda *_: looks.append(0.1) or 0.1)
    stuck = "pdb.Pdb(stdin=self.keyboard, stdout=self.keyboard, nosigint=True).set_trace()"
    rules = install(HANGS.replace("STUCK", stuck))
    game = rules.__new__(rules)
    game.keyboard, game.said = Keyboard(), []
    game.apply(0, "go_high")
    assert game.said == ["go_high"]


def test_a_thread_that_a_game_starts_for_itself_may_wait_for_ever(install, monkeypatch, caplog):
    looks, done = [], threading.Event()
    monkeypatch.setattr(watchdog, "chargeable", lambda *_: looks.append(0.1) or 0.1)
    rules = install(HANGS.replace("STUCK", "pass") + "    def listen(done): done.wait()")
    (thread := threading.Thread(target=rules.listen, args=[done])).start()
    eventually(lambda: sum(looks) > 5 * watchdog.DEADLINE_SECONDS)
    done.set()
    thread.join()
    assert "stuck" not in caplog.text


@pytest.mark.parametrize(
    ("elapsed", "cpu", "charged"),
    [
        pytest.param(0.25, 0.25, 0.25, id="busy"),
        pytest.param(0.25, 0, 0.25, id="asleep"),
        pytest.param(0.26, 0.03, 0.03, id="overloaded"),
        pytest.param(0.4, 0, 0, id="starved"),
        pytest.param(3600, 0.1, 0.1, id="suspended"),
        pytest.param(0.25, 1.5, 0.25, id="other cores hash passwords"),
    ],
)
def test_a_call_is_not_charged_for_time_in_which_it_could_not_run(elapsed, cpu, charged):
    assert watchdog.chargeable(elapsed, cpu) == charged


@pytest.mark.slow
def test_a_real_server_names_the_stuck_game_and_still_stops_on_ctrl_c(tmp_path):
    game = write(tmp_path / "game", HANGS.replace("STUCK", "print('in', flush=True); spin()"))
    with QuickSite(tmp_path, PLAYHALL_GAMES=game) as site, Scripts(site) as scripts:
        _, (ada, _) = scripts.start_match("guess", scripts.tokens(2))
        ada.until("frame")
        ada.send("act", action="go_high", turn=0)
        eventually(lambda: "\nin\n" in site.log())
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(PATIENCE) == 0
    assert "The game guess is stuck in Hangs.apply" in site.log()
    assert site.query("select detail_key from lobby_match") == [("rules_too_slow",)]


@pytest.mark.slow
def test_rules_that_swallow_the_interrupt_end_the_process_once(tmp_path):
    game = write(tmp_path / "game", HANGS.replace("STUCK", "swallow()"))
    site = QuickSite(tmp_path, PLAYHALL_GAMES=game, TESTS_SHORT_STOP="1")
    with site, Scripts(site) as scripts:
        room, (ada, _) = scripts.start_match("guess", scripts.tokens(2))
        ada.until("frame")
        ada.send("act", action="go_high", turn=0)
        assert site.process.wait(PATIENCE) == 1
        assert "The game guess cannot be interrupted" in site.log()
        site.start()
        assert scripts.enter(room).until("result")["reason"] == "aborted"
