"""`playhall loadtest` and its engine, against a real server."""

import asyncio
import errno
import json
import socket
import ssl
import subprocess
from contextlib import closing
from time import perf_counter

import pytest
from django.core.management import CommandError, call_command

from config.tools.client import MAX_RESPONSE, Server, ToolError
from config.tools.loadtest.load import Load
from config.tools.loadtest.player import Script, spread_evenly
from config.tools.loadtest.report import Histogram, Spread
from config.tools.loadtest.run import read_tokens
from config.tools.loadtest.site import Playhall
from tests import needs
from tests.client import Scripts
from tests.games.outside import write
from tests.site import PATIENCE, ROOT, QuickSite, Site, eventually

QUICK = Script(inputs_a_second=20, move_seconds=0.02, timeout=PATIENCE)


@pytest.fixture(scope="module")
def strict_site(tmp_path_factory, backing):
    limits = {"PLAYHALL_MAX_ROOMS_PER_ADDRESS": "3", "PLAYHALL_MAX_STRANGERS_PER_ADDRESS": "4"}
    with Site(tmp_path_factory.mktemp("strict"), **backing(), **limits) as site:
        site.tokens = Scripts(site).tokens(4)
        yield site
    assert "Traceback" not in site.log(), site.log()


@pytest.fixture
def site(strict_site):
    """Every test must leave it clean, also one whose load failed."""
    yield strict_site
    rooms = "select code from lobby_room where closed_at is null and not private"
    eventually(lambda: not strict_site.query(rooms), "the rooms to close")


@pytest.fixture
def loadtest(site, tmp_path):
    def run(*arguments, url=site.url, tokens=site.tokens):
        (file := tmp_path / "tokens").write_text("\n".join(tokens))
        command = ["loadtest", url, "--tokens", file, "--public", "--rooms", 1, *arguments]
        return site.run(*map(str, command))

    return run


@pytest.fixture
def refusal(site, tmp_path, capsys):
    def run(*arguments, url=site.url, tokens=site.tokens):
        (file := tmp_path / "tokens").write_text("\n".join(tokens))
        with pytest.raises(CommandError) as error:
            call_command("loadtest", url, "--tokens", file, "--public", "--rooms", 1, *arguments)
        assert not any(token in f"{error.value}{capsys.readouterr()}" for token in tokens)
        return str(error.value)

    return run


async def until(load, condition):
    await load.until(condition, PATIENCE, "the test's condition")


def test_a_ticked_game_is_played_and_reported_with_no_options(loadtest, site):
    done = loadtest("--spectators", 2, "--seconds", 0.5, "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["sockets"], report["errors"], report["closes"]) == (6, {}, {})
    assert report["inputs"] > 0
    assert "Playing" in done.stderr
    assert not any(token in done.stdout + done.stderr for token in site.tokens)


def test_the_table_counts_errors_by_code_and_the_status_says_so(loadtest):
    done = loadtest("--game", " Snake", "--actions", "up", "--seconds", 1)
    assert "Frames delivered" in done.stdout
    assert "illegal_action: " in done.stdout
    assert done.returncode == 1


def test_a_socket_lost_before_the_measuring_begins_is_reported(site, tmp_path, monkeypatch, capsys):
    async def lose_a_spectator(load):
        load.rooms[0].spectators[0].transport.disconnect()
        await until(load, lambda: load.sockets() == 1)

    monkeypatch.setattr(Load, "playing", lose_a_spectator)
    (file := tmp_path / "tokens").write_text(site.tokens[0])
    options = "--game snake --public --rooms 1 --players 1 --spectators 1 --seconds 0.1 --json"
    with pytest.raises(SystemExit, match="1"):
        call_command("loadtest", site.url, "--tokens", file, *options.split())
    assert json.loads(capsys.readouterr().out)["closes"] == {"1006": 1}


@pytest.mark.parametrize("game", ["reversi", "duel"])
async def test_turn_games_are_rematched_and_each_move_is_timed_once(site, game):
    async with Load(Playhall(site.url, site.tokens, game), QUICK) as load:
        [room] = await load.add_rooms(1, players=2, spectators=1)
        await until(load, lambda: room.results and room.players[0].playing)
        report = load.report()
    assert report.errors == report.closes == {}
    assert report.matches >= 1
    assert report.inputs - 1 <= report.echo_ms.count <= report.inputs


KIT_GAMES = {
    "words": """
from tests.games.check.phased import Words
class Quick(Words):
    team_count = 2
    def set_deadline(self, milliseconds):
        super().set_deadline(milliseconds and 100)
    def optional_actions(self, seat):
        return [Offer.numbers("never", range(1))]
    def apply(self, seat, action):
        assert not action.startswith("never")
        super().apply(seat, action)
""",
    "pile": """
from tests.games.check.samples import Pile
class Silent(Pile):
    sends_legal = False
    def legal(self, seat):
        return ["1"] if self.turn % 2 else ["2"][: self.pile - 1] or ["1"]
""",
    "race": """
from tests.games.check.samples import Race
class Aimed(Race):
    sends_legal = False
    tick_rate, predicted = 50, True
    def legal(self, seat):
        return [Offer.numbers("aim", range(360), range(3))]
""",
}


@pytest.mark.slow
def test_games_with_offers_phases_teams_or_no_list_are_played(tmp_path, settings, monkeypatch):
    async def play_a_whole_match(load):
        await until(load, lambda: load.rooms[0].results and load.stats.echoes.spread())
        assert not load.stats.errors

    monkeypatch.setattr(Load, "playing", play_a_whole_match)
    settings.PLAYHALL_GAMES = games = [
        write(tmp_path / f"kit-{slug}", f"from games import Offer{rules}")
        for slug, rules in KIT_GAMES.items()
    ]
    with QuickSite(tmp_path, PYTHONPATH=str(ROOT), PLAYHALL_GAMES=",".join(games)) as site:
        (tmp_path / "tokens").write_text("\n".join(Scripts(site).tokens(4)))
        command = "loadtest", site.url, "--tokens", tmp_path / "tokens", "--rooms=1", "--json"
        for slug in KIT_GAMES:  # It exits if there was an error.
            call_command(*command, f"--game={slug}", "--move-seconds=0.03", "--seconds=0.1")
        monkeypatch.undo()
        settings.PLAYHALL_GAMES = ["reversi"]
        with pytest.raises(CommandError, match="Name some with --actions"):
            call_command(*command, "--game=pile")
    assert "Traceback" not in site.log()


@pytest.mark.slow  # Only the arena has acks, and its countdown takes real seconds.
async def test_acks_are_timed_again_after_a_dropped_player_comes_back(site):
    async with Load(Playhall(site.url, site.tokens, "arena", actions=["n", "s"]), QUICK) as load:
        [room] = await load.add_rooms(1, players=2)
        await until(load, load.stats.echoes.spread)
        for player in room.players:
            player.drop()
        assert load.report().sockets == 0
        for player in room.players:
            await load.enter(player)
        await until(load, load.stats.echoes.spread)
        report = load.report()
    assert (report.sockets, report.errors, report.closes) == (2, {}, {})


async def test_a_silence_that_has_not_ended_is_a_gap_and_a_close_is_counted(site):
    async with Load(Playhall(site.url, site.tokens, "snake"), QUICK) as load:
        [room] = await load.add_rooms(1, players=1)
        await load.playing()
        [player] = room.players
        player.count_stalls(perf_counter() + 1000)
        assert load.report().gap_ms.max > 999_000
        with Scripts(site) as scripts:
            await asyncio.to_thread(scripts.open, room.path, player.token)
            await until(load, lambda: not load.sockets())
        assert load.report().closes == {"4001": 1}


async def test_https_works_with_a_trusted_certificate_and_only_then(site, tmp_path, monkeypatch):
    openssl, pem = needs.program("openssl", advice="install it"), tmp_path / "site.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [openssl, *request.split(), "-keyout", tmp_path / "key", "-out", pem]
    await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(pem, tmp_path / "key")

    async def copy(reader, writer):
        with closing(writer):
            while data := await reader.read(4096):
                writer.write(data)

    async def forward(reader, writer):
        back, onward = await asyncio.open_connection("127.0.0.1", site.port)
        await asyncio.gather(copy(reader, onward), copy(back, writer), return_exceptions=True)

    with closing(await asyncio.start_server(forward, "127.0.0.1", 0, ssl=context)) as proxy:
        url = f"https://127.0.0.1:{proxy.sockets[0].getsockname()[1]}/"
        with pytest.raises(ToolError, match="CERTIFICATE_VERIFY_FAILED"):
            await Playhall(url, site.tokens, "snake").look_up_game()
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        async with Load(Playhall(url, site.tokens, "snake"), QUICK) as load:
            await load.add_rooms(1, players=1)
            await load.playing()
            assert load.report().frames > 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--game chess", "It has arena, snake"),
        ("--game reversi --players 3", "from 2 to 2"),
        ("--players 5", "needs 5 tokens"),
        ("--option seats=2", "fewer --players"),
        ("--option seconds=7", "bad_option"),
        ("--rooms 4", "PLAYHALL_MAX_ROOMS_PER_ADDRESS"),
        ("--spectators 5", "PLAYHALL_MAX_STRANGERS_PER_ADDRESS"),
        ("--seconds nan", "must be from"),
    ],
)
def test_a_load_that_cannot_be_had_is_refused_with_the_way_out(refusal, arguments, words):
    assert words in refusal(*arguments.split())


def test_bad_tokens_are_named_by_their_lines(refusal, site):
    assert "line 3 is unknown" in refusal(tokens=[*site.tokens[:2], "ph_wrong", site.tokens[2]])
    twins = site.command("token", "--create", "twin", "twin").split()
    assert "lines 1 and 2 are of one account" in refusal("--game", "duel", tokens=twins)


def test_a_wrong_url_is_explained_and_a_silent_server_is_given_up_on(refusal, site):
    for url in ("127.0.0.1:8000", f"{site.url}/rooms/ABC/", "http://127.0.0.1:port"):
        assert "such as http://" in refusal(url=url)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert f"Cannot reach {url}: [Errno {errno.ECONNREFUSED}]" in refusal(url=url)
        silent.listen()
        assert "Gave up after 0.1 s" in refusal("--patience", 0.1, url=url)


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (b"HTTP/1.1 301 Moved\r\nLocation: /elsewhere\r\n\r\n", "redirects to /elsewhere"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n<html>", "HTTP 400.*PLAYHALL_URL"),
        (b"HTTP/1.1 200 OK\r\n\r\n" + b" " * (MAX_RESPONSE + 1), "answers at a length"),
        (b"-ERR unknown command\r\n\r\n", "does not answer in HTTP"),
        (b"", "does not answer in HTTP"),
    ],
    ids=["redirect", "wrong host", "endless", "other protocol", "nothing"],
)
async def test_a_server_that_is_not_playhall_is_described(response, words):
    async def answer(reader, writer):
        with closing(writer):
            await reader.readuntil(b"\r\n\r\n")
            writer.write(response)

    with closing(await asyncio.start_server(answer, "127.0.0.1", 0)) as other:
        url = f"http://127.0.0.1:{other.sockets[0].getsockname()[1]}"
        with pytest.raises(ToolError, match=words):
            await Playhall(url, [], "").look_up_game()


async def test_a_proxy_in_the_environment_is_not_used(site, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        status, _ = await Server(site.url).request("/api/games")
        monkeypatch.undo()
    assert status == 200


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_token_files_are_read_as_people_save_them(tmp_path, encoding):
    (file := tmp_path / "tokens").write_bytes("ph_a \r\n\r\n\tph_b-\r\nph_a".encode(encoding))
    assert read_tokens(file) == {"ph_a": 1, "ph_b-": 3}


@pytest.mark.parametrize(("text", "words"), [("\n", "no token"), ("ph_a\nada: ph_b", "Line 2")])
def test_a_file_of_something_else_is_refused(tmp_path, text, words):
    (file := tmp_path / "tokens").write_text(text)
    with pytest.raises(ToolError, match=words):
        read_tokens(file)


def test_percentiles_come_from_a_histogram():
    durations = Histogram()
    for ms in [*range(1, 199), 2345, 7654]:
        durations.add((ms + 0.05) / 1000)
    assert durations.spread() == Spread(count=200, p50=100, p99=198, max=7654)


@pytest.mark.parametrize("rooms", [20, 137, 600])
def test_any_number_of_rooms_is_spread_over_the_period(rooms):
    tenths = [int(spread_evenly(serial) * 10) for serial in range(rooms)]
    assert all(abs(tenths.count(tenth) - rooms / 10) < 3 for tenth in range(10))
