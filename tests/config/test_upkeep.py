"""Backing up, restoring, pruning, and moving a site to PostgreSQL, by the manual's commands."""

import os
import shlex
import shutil
from contextlib import contextmanager

import httpx
import pytest
from django.core.management import CommandError, call_command

from tests.client import Scripts
from tests.deploy.manual import documented, shell
from tests.events import Evening
from tests.site import PATIENCE, QuickSite, eventually

PEOPLE = """
from django.contrib.admin.models import CHANGE
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.contrib.auth.models import Permission
from django.test import Client
from lobby.models import User
from tests.lobby.branding.pictures import upload

admin = User.objects.create_superuser("Émile")
moderators = Group.objects.create(name="moderators")
moderators.permissions.set(Permission.objects.filter(codename="view_logentry"))
moderator = User.objects.create_user("mo", is_staff=True)
moderator.groups.add(moderators)
moderator.user_permissions.set(Permission.objects.filter(codename="view_room"))
guest = User.objects.create_user("ゲスト", is_guest=True)
LogEntry.objects.log_actions(admin.pk, [guest], CHANGE, "Tab\\t, \\\\N and a new line\\n")
browser = Client(HTTP_HOST="localhost")
browser.post("/accounts/login/", {"username": "mo", "password": "wrong"})
browser.force_login(admin)
browser.post("/admin/lobby/branding/", {"name": "棋社", "accent": "teal", "logo": upload()})
browser = Client(HTTP_HOST="localhost")
browser.force_login(moderator)
print(browser.session.session_key)
"""
# PostgreSQL reorders the keys of JSON objects, so `pformat` sorts them at every depth.
EVERY_ROW = """
from pprint import pformat
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    if model.__name__ != "Process":
        for row in model._base_manager.order_by("pk").values():
            for name, value in row.items():
                print(model._meta.db_table, name, pformat(value))
"""


def python(site, code):
    return site.command("shell", "--no-imports", "--command", code)


def as_documented(site, start):
    script = f'playhall() {{ {shlex.join(site.program)} "$@"; }}\n{documented("upkeep.md", start)}'
    return shell(script, site.folder, site.variables)


class KilledSite:
    """A killed site, with staff, a guest, a rated match, an event, and a match a move old."""

    def __init__(self, folder):
        site = QuickSite(folder)
        with site, Scripts(site) as scripts:
            self.login = python(site, PEOPLE).strip()
            self.tokens = scripts.tokens(3)
            queued = [scripts.open("/ws/queue/reversi/", token) for token in self.tokens[:2]]
            rooms = [socket.until("matched") for socket in queued]
            ada, bo = map(scripts.enter, rooms, self.tokens)
            for turn, (player, square) in enumerate([(ada, "d3"), (bo, "c3")]):
                player.until("frame", turn=turn)
                player.send("act", action=square, turn=turn)
            ada.until("frame", turn=2)
            ada.send("resign")
            self.ended = f"/api/matches/{bo.until('result')['match']}"
            evening = Evening(scripts, members=3, title="金曜日")
            evening.play_round()
            evening.do("cohost", name="mo")
            evening.do("result", round=1, room=1, ranks=[None, 1])
            evening.do("draft")
            evening.do("pause", message="Pizza")
            self.event = evening.code
            self.results = self._results(scripts)
            eventually(lambda: "棋社" in scripts.get("/").text)
            self.branding = self._branding(scripts)
            self.replay = scripts.get(f"{self.ended}/replay").json()
            self.profile = scripts.get(f"/api/players/{bo.name}").json()
            assert self.profile["ratings"]["reversi"]["rating"] > 1500
            self.room, (ada, bo) = scripts.start_match("duel", self.tokens[:2])
            ada.until("frame")
            ada.send("act", action="auto", turn=0)
            self.frame = bo.until("frame", turn=1)
            site.kill()
        self._data = site.data

    def _results(self, scripts):
        event = scripts.get(f"/api/events/{self.event}").json() | {"url": None}
        assert (event["state"], event["cohosts"]) == ("paused", ["mo"])
        return event, scripts.get(f"/events/{self.event}/results.csv").content

    def _branding(self, scripts):
        manifest = scripts.get("/manifest.webmanifest").json()
        assert (manifest["name"], manifest["theme_color"]) == ("棋社", "#008080")
        assert manifest["icons"][0]["src"].startswith("/logo/")
        return manifest, [scripts.get(icon["src"]).content for icon in manifest["icons"]]

    def copy(self, folder):
        shutil.copytree(self._data, folder / "data")
        return QuickSite(folder)

    @contextmanager
    def resumed(self, site):
        """Starts a copy of the site, checks that nothing is missing, and ends its live match."""
        with site, Scripts(site) as scripts:
            assert scripts.get(f"{self.ended}/replay").json() == self.replay
            assert scripts.get(f"/api/players/{self.profile['name']}").json() == self.profile
            assert self._results(scripts) == self.results
            assert self._branding(scripts) == self.branding
            for path, status in {
                "admin/logentry": 200,
                "lobby/room": 200,
                "lobby/user": 403,
            }.items():
                url, cookies = f"{site.url}/admin/{path}/", {"sessionid": self.login}
                assert httpx.get(url, cookies=cookies, timeout=PATIENCE).status_code == status
            bo = scripts.enter(self.room, self.tokens[1])
            assert {**bo.next(), "clocks": None} == {**self.frame, "clocks": None}
            yield scripts
            bo.send("resign")
            bo.until("result")
            site.kill()  # This leaves SQLite's side files behind.
        assert "Traceback" not in site.log()


@pytest.fixture(scope="module")
def killed_site(tmp_path_factory):
    return KilledSite(tmp_path_factory.mktemp("killed"))


@pytest.mark.slow
def test_a_backup_of_a_running_site_restores_with_its_live_match(tmp_path, killed_site):
    (folder := tmp_path / "an odd? name").mkdir()
    site = killed_site.copy(folder)
    with killed_site.resumed(site) as scripts:
        assert as_documented(site, "playhall backup").returncode == 0
        assert "exists" in as_documented(site, "playhall backup").stderr
        assert "Another server" in as_documented(site, "playhall restore").stderr
        scripts.room(killed_site.tokens[2], "snake")
    assert (folder / "site.sqlite3").stat().st_mode & 0o077 == 0

    assert as_documented(site, "playhall restore").returncode == 0
    with killed_site.resumed(site):
        assert site.query("select id from lobby_room where game = 'snake'") == []
    assert len(list(site.data.glob("replaced-*.sqlite3"))) == 1


@pytest.mark.slow
def test_one_file_restores_the_logins_into_a_new_folder(tmp_path, killed_site):
    killed_site.copy(tmp_path).command("backup", backup := tmp_path / "site.sqlite3")
    (tmp_path / "new").mkdir()
    site = QuickSite(tmp_path / "new")
    assert "Unset it" in site.command("restore", backup, PLAYHALL_SECRET_KEY="another " * 5)
    assert site.query("select name from sqlite_master where name = 'secret_key'") == []
    assert (site.data / "secret-key").stat().st_mode & 0o077 == 0
    with killed_site.resumed(site):
        pass

    (replaced,) = site.data.glob("replaced-*.sqlite3")
    site.command("restore", replaced)
    assert (site.data / "secret-key").read_text() == ("another " * 5).strip()


@pytest.mark.slow
def test_a_backup_leaves_out_a_key_that_is_not_the_sites(tmp_path, killed_site):
    """The site's key may be in a variable that its service has, and a cron job lacks."""
    site = killed_site.copy(tmp_path)
    key = (site.data / "secret-key").read_text()
    (site.data / "secret-key").unlink()
    assert "PLAYHALL_SECRET_KEY" in site.run("backup", "copy").stderr
    said = site.command("restore", "copy", PLAYHALL_SECRET_KEY=key)
    assert "holds no secret key" in said
    assert "Unset it" not in said


@pytest.mark.slow
def test_a_backup_that_was_copied_into_place_can_be_backed_up(tmp_path):
    site = QuickSite(tmp_path)
    site.command("backup", "first")
    shutil.copy(tmp_path / "first", site.data / "playhall.sqlite3")
    site.command("backup", "second")
    assert "no secret key" not in site.command("restore", "second")


@pytest.mark.parametrize("content", [None, b"not a database"])
def test_what_is_no_backup_is_not_restored(tmp_path, settings, content):
    settings.PLAYHALL_ON_SQLITE, settings.PLAYHALL_DATA_DIR = True, tmp_path
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(CommandError, match="not a whole backup"):
        call_command("restore", tmp_path / "file")


@pytest.mark.slow
def test_a_site_moves_to_postgresql_whole_and_is_dumped_and_restored_there(
    tmp_path, killed_site, postgresql
):
    site = killed_site.copy(tmp_path)
    # Deleted accounts leave the sequence ahead of the highest id, as here.
    site.query("update sqlite_sequence set seq = 99 where name = 'lobby_user'")
    before = python(site, EVERY_ROW)
    assert "axes_accessattempt" in before

    site.variables["PLAYHALL_DATABASE_URL"] = postgresql.new_database()
    site.variables["PATH"] = f"{postgresql.programs}{os.pathsep}{site.variables['PATH']}"
    moved = as_documented(site, "playhall move")
    assert moved.returncode == 0, moved.stderr
    assert python(site, EVERY_ROW) == before
    assert [file.name[:6] for file in site.data.glob("*.sqlite3")] == ["moved-"]
    with killed_site.resumed(site) as scripts:
        assert as_documented(site, "(umask 077; pg_dump").returncode == 0
        scripts.room(scripts.tokens(1)[0], "snake")
    assert site.query("select owner_id from lobby_room where game = 'snake'") == [(100,)]
    assert (tmp_path / "site.dump").stat().st_mode & 0o077 == 0

    assert "already exists" in as_documented(site, "pg_restore").stderr
    assert len(site.query("select id from lobby_room where game = 'snake'")) == 1
    site.variables["PLAYHALL_DATABASE_URL"] = postgresql.new_database()
    assert as_documented(site, "pg_restore").returncode == 0
    with killed_site.resumed(site):
        assert site.query("select id from lobby_room where game = 'snake'") == []


@pytest.mark.slow
def test_a_move_that_would_lose_or_mix_data_changes_nothing(tmp_path, killed_site, postgresql):
    old = killed_site.copy(tmp_path)
    (tmp_path / "new").mkdir()
    url = postgresql.new_database()
    new = QuickSite(tmp_path / "new", PLAYHALL_DATABASE_URL=url)

    def refusal():
        done = old.run("move", PLAYHALL_DATABASE_URL=url)
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        assert new.query("select id from lobby_user") == []
        assert old.query("select id from lobby_user")
        return done.stderr

    with new:
        assert "A server is using the PostgreSQL database" in refusal()
    with old:
        assert "Another server is using" in refusal()

    old.query("update lobby_result set colour = ?", "too long for its column" * 2)
    assert "Nothing was moved" in refusal()
    assert new.query("select id from auth_permission")

    new.query("insert into auth_group (name) values ('theirs')")
    assert "not empty: auth_group" in refusal()
    assert new.query("select name from auth_group") == [("theirs",)]

    old.query("delete from django_migrations where app = 'sessions'")
    assert "another version" in refusal()


@pytest.mark.parametrize("arguments", [[], ["--days=-1"], ["--days=999999999"]])
def test_pruning_has_to_be_told_what_is_old(arguments):
    with pytest.raises(CommandError, match="--days"):
        call_command("prune", *arguments)


@pytest.mark.slow
def test_pruning_keeps_results_ratings_and_live_matches(tmp_path, killed_site, backing):
    site = killed_site.copy(tmp_path)
    if variables := backing():
        site.variables.update(variables)
        site.command("move")
    assert "Replays deleted: 0" in as_documented(site, "playhall prune").stdout
    assert "Replays to delete: 2" in site.command("prune", "--days", "0", "--dry-run")
    with killed_site.resumed(site) as scripts:
        assert "Replays deleted: 2" in site.command("prune", "--days", "0")
        assert scripts.get(f"{killed_site.ended}/replay").status_code == 404
        assert scripts.get(killed_site.ended).json()["standings"] == killed_site.replay["standings"]
        assert scripts.get(killed_site.ended.removeprefix("/api") + "/").status_code == 200
        assert (
            scripts.get(f"/api/players/{killed_site.profile['name']}").json() == killed_site.profile
        )
        journals = site.query("select distinct match_id from lobby_journalpage")
        assert journals == [(killed_site.frame["match"],)]
