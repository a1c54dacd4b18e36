"""`playhall connect`, as a process against a real server."""

import socket
from contextlib import ExitStack

import pytest

from tests.client import Scripts
from tests.config.tools.bots.files import ANY, EXAMPLE, Command, write_bot
from tests.events import Evening
from tests.examples.test_bot import play
from tests.site import PATIENCE, ROOT, QuickSite

pytestmark = pytest.mark.slow


@pytest.fixture
def connect(tmp_path):
    with ExitStack() as stack:
        yield lambda token, *arguments: stack.enter_context(
            Command(tmp_path, "connect", *arguments, TOKEN=token)
        )


def test_a_queued_bot_outlasts_a_call_off_and_a_crash(own_site, connect):
    with Scripts(own_site) as scripts:
        token, mine = scripts.tokens(2)
        bot = connect(token, own_site.url, EXAMPLE, "--game", "reversi")
        first = scripts.open("/ws/queue/reversi/", mine).until("matched")
        watcher = scripts.open(first["socket"])
        watcher.until("room", lambda room: any(seat["connected"] for seat in room["seats"]))
        room = scripts.open("/ws/queue/reversi/", mine).until("matched")  # calls the first off
        play(scripts.enter(room, mine), until=lambda message: message.get("turn", 0) >= 10)
        own_site.kill()
        own_site.start()
        back = scripts.open(room["socket"], mine)
        result = play(back, until=lambda message: message["type"] == "result")
    assert result["reason"] == "finished"
    [line] = bot.output().splitlines()
    assert line.startswith("Finished: 1. ")
    assert line.endswith(f"{own_site.url}/matches/{result['match']}/")


def test_bots_play_every_round_of_a_party_through_a_pause(tmp_path, connect):
    """The games have offers and phases, moves at the same time, and real time."""
    (folder := tmp_path / "site").mkdir()
    games = f"duel,arena,{ROOT / 'examples/quips'}"
    with QuickSite(folder, PLAYHALL_GAMES=games) as site, Scripts(site) as scripts:
        party = Evening(scripts, format="party", game="duel")
        tokens = scripts.tokens(3)
        url = f"{site.url}/events/{party.code}/"
        # The bots wait for this file, or the duel could be over before it is paused.
        go = tmp_path / "go"
        body = f"while not os.path.exists({str(go)!r}): time.sleep(0.02)\n        {ANY}"
        file = write_bot(tmp_path / "any.py", body)
        bots = [connect(token, url, file, f"--time-limit={PATIENCE}") for token in tokens[:2]]
        party.until(lambda event: len(event["standings"]) == 2)

        [room] = party.start_round(game="duel", options={"rules": "clash"})
        watcher = scripts.open(room["socket"])
        watcher.until("frame")
        party.do("pause")
        watcher.until("room", phase="paused")
        go.touch()
        party.do("resume")
        result = watcher.until("result")
        assert (result["reason"], result["view"]["missed"]) == ("finished", [0, 0])

        party.until(state="between")
        [room] = party.start_round(game="arena")
        watcher = scripts.open(room["socket"])
        watcher.until("frame", lambda frame: [ack[1] > 3 for ack in frame["acks"]] == [True] * 2)
        party.do("pause")
        watcher.until("room", phase="paused")
        party.do("resume")
        seq = max(ack[1] for ack in watcher.until("frame")["acks"])
        watcher.until("frame", lambda frame: all(ack[1] > seq + 3 for ack in frame["acks"]))
        party.do("end", round=2, room=1)

        faulty = connect(tokens[2], url, write_bot(tmp_path / "faulty.py", "return 1 / 0"))
        party.until(lambda event: len(event["standings"]) == 3, state="between")
        [room] = party.start_round(game="quips")
        watcher = scripts.open(room["socket"])
        watcher.until("frame", lambda frame: len(frame["view"]["answers"]) == 2)
        party.do("finish")
        for bot in bots:
            lines = bot.output().splitlines()
            assert [line[:8] for line in lines] == ["Finished", "Stopped:", "Stopped:", "The even"]
        assert "The event has finished" in faulty.output(1)
        assert "faulty failed at faulty.py, line 5: ZeroDivisionError" in faulty.errors


def test_a_bot_sits_down_in_a_room_decides_once_a_turn_and_plays_a_rematch(
    scripts, connect, tmp_path
):
    token, mine = scripts.tokens(2)
    room = scripts.room(mine, "duel", private=True, rules="clash")
    file = write_bot(tmp_path / "bot.py", f"print(len(sight.view['played'][0])); {ANY}")
    bot = connect("", room["url"], file, "--matches=2", f"--token={token}")
    rival = scripts.enter(room, mine)
    rival.send("sit")
    rounds = []
    for _ in range(2):
        rival.send("ready")
        rival.until("room", phase="playing")
        cards = 0
        while (message := rival.next())["type"] != "result":
            # The bot's card makes a frame too, which may cross the rival's own.
            if message.get("legal") and len(message["view"]["played"][0]) == cards:
                rival.send("act", action=message["legal"][0], turn=message["turn"])
                cards += 1
        assert (message["reason"], message["view"]["missed"]) == ("finished", [0, 0])
        rounds += range(len(message["view"]["played"][0]))
    assert len(bot.output().splitlines()) == 2
    assert [int(line[5:]) for line in bot.errors.splitlines() if line[:5] == "bot> "] == rounds


def test_a_faulty_bot_resigns_a_drop_in_round_and_stops(scripts, connect, tmp_path):
    file = write_bot(
        tmp_path / "bot.py",
        "return 'sideways' if next(N) < 5 else sight.legal",
        "N = iter(range(9))",
    )
    bot = connect(scripts.tokens(1)[0], f"{scripts.site.url}/queue/snake/", file)
    bot.output(1)
    assert bot.errors.count("The site says: 'sideways' is not a legal action now.") == 1
    assert "bot returned ['n', " in bot.errors


def test_a_wrong_token_url_or_bot_gets_a_clear_error(site, tokens, connect, tmp_path):
    (tmp_path / "empty.py").touch()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{unused.getsockname()[1]}"
        for token, url, file, said in [
            ("", f"{site.url}/queue/duel/", EXAMPLE, "The bot needs a token"),
            ("wrong", f"{site.url}/queue/duel/", EXAMPLE, "The token is not valid"),
            (tokens[0], site.url, EXAMPLE, "Add --game GAME. Its games are: arena"),
            (tokens[0], f"{site.url}/rooms/222222/", EXAMPLE, "There is no open room"),
            (tokens[0], nowhere, EXAMPLE, "Cannot reach"),
            (tokens[0], site.url, "empty.py", "must define one subclass of games.Bot"),
        ]:
            bot = connect(token, url, file)
            assert (bot.output(1), said in bot.errors) == ("", True), bot.errors
