"""What differs on Windows and macOS, on stand-ins for their limits and paths."""

import selectors
import socket
import sqlite3
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from io import StringIO
from pathlib import PureWindowsPath

import pytest
from django.core.management import call_command

from config.open_files import allow_many_open_files
from config.server.batched_select import BatchedSelector
from config.sqlite_files import is_intact
from tests.client import Scripts
from tests.config.as_on_a_laptop import select_as_on_windows
from tests.site import PATIENCE, QuickSite

CROWD = 600  # It is over Windows's limit, and under the 1,024 that `select()` has elsewhere.


@pytest.fixture(autouse=True)
def room_for_a_crowd():
    allow_many_open_files()


@pytest.mark.parametrize("system", ["Windows", "macOS"])
def test_a_match_goes_on_while_a_crowd_connects_and_all_are_served(tmp_path, system):
    site = QuickSite(tmp_path, TESTS_SYSTEM=system)
    site.program = [sys.executable, "-m", "tests.config.as_on_a_laptop"]
    with site, Scripts(site) as scripts:
        room, (black, white) = scripts.start_match("reversi", scripts.tokens(2))
        white.until("frame")
        crowd = [HTTPConnection("127.0.0.1", site.port, PATIENCE) for _ in range(CROWD)]
        for browser in crowd:
            scripts.callback(browser.close)
            browser.request("GET", "/static/images/game.svg")
        assert [browser.getresponse().status for browser in crowd] == [200] * CROWD

        latecomer = scripts.enter(room)
        black.send("act", action="d3", turn=0)
        white.until("frame", turn=1)
        latecomer.until("frame", turn=1)
    assert site.process.returncode == 0
    assert "Traceback" not in site.log()


@pytest.mark.parametrize("count", [1, 512, 513, CROWD])
def test_the_batched_selector_reports_exactly_the_sockets_that_are_ready(monkeypatch, count):
    monkeypatch.setattr(selectors.SelectSelector, "_select", staticmethod(select_as_on_windows))
    with ExitStack() as stack, BatchedSelector() as selector:
        peers = {}
        while len(peers) < count:
            one, other = map(stack.enter_context, socket.socketpair())
            peers |= {one: other, other: one}
        sockets = list(peers)[:count]

        def ready(timeout):
            return {key.fileobj: events for key, events in selector.select(timeout)}

        for each in sockets:
            selector.register(each, selectors.EVENT_READ)
        assert ready(0) == {}
        for each in sockets:
            peers[each].send(b".")
            assert ready(None) == {each: selectors.EVENT_READ}
            each.recv(1)
        for each in sockets:
            selector.modify(each, selectors.EVENT_WRITE)
        assert ready(None) == dict.fromkeys(sockets, selectors.EVENT_WRITE)


@pytest.mark.parametrize("name", [str(PureWindowsPath("//school/staff/a.db")), "50% #1? 备份.db"])
def test_a_backup_opens_whatever_its_path_holds(tmp_path, name):
    with closing(sqlite3.connect(tmp_path / name)) as database:
        database.execute("CREATE TABLE anything (at_all)")
    assert is_intact(tmp_path / name)


def test_newgame_prints_powershell_commands_on_windows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call_command("newgame", "first", stdout=StringIO())  # Its imports need the true platform.
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        call_command("newgame", "Ada's game", stdout=(printed := StringIO()))
    assert "$env:PLAYHALL_GAMES='./Ada''s game'; playhall serve --dev" in printed.getvalue()
