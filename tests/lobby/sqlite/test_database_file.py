"""SQLite files that are empty, cut short, damaged or gone, and the checkpoints of healthy ones."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from django.db.utils import ConnectionHandler

from config import environment
from lobby.sqlite import database_file
from lobby.sqlite.database_file import WAL_LIMIT, DatabaseFile, DatabaseFileError
from tests.client import Scripts
from tests.site import QuickSite, eventually

NAME = "playhall.sqlite3"
# Root may write to anything, so it must give up that right to meet a read-only folder.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDER", str(tmp_path))
    return tmp_path


def start(folder):
    """Does what a new process does before its first query."""
    DatabaseFile(environment.data_folder("FOLDER") / NAME).prepare()


@pytest.fixture
def database(folder, django_db_blocker):
    """A connection with the site's settings, to a database that has a few pages."""
    settings = environment.database("UNSET", environment.data_folder("FOLDER") / NAME)
    connection = ConnectionHandler({"default": settings})["default"]
    with django_db_blocker.unblock(), closing(connection):
        connection.cursor().execute("create table t as select zeroblob(50000) as data")
        yield connection


def write(database, size):
    database.cursor().execute("begin immediate")
    database.cursor().execute("insert into t values (zeroblob(%s))", [size])
    database.commit()


@pytest.mark.parametrize("size", [0, 1, 99, 4096, 20_000, -1])
def test_an_empty_or_truncated_database_is_refused_and_left_as_it_is(folder, database, size):
    database.close()
    (file := folder / NAME).write_bytes(cut := file.read_bytes()[:size])
    with pytest.raises(DatabaseFileError, match="playhall restore"):
        start(folder)
    assert file.read_bytes() == cut


@pytest.mark.parametrize("size", [None, 0, 8192])
def test_a_killed_sites_wal_does_not_hide_a_loss(folder, database, tmp_path_factory, size):
    database.close()
    database.cursor().execute("create table more (a)")
    copy = shutil.copytree(folder, tmp_path_factory.mktemp("killed") / "data")
    DatabaseFile(copy / NAME).prepare()
    (copy / NAME).unlink() if size is None else os.truncate(copy / NAME, size)
    with pytest.raises(DatabaseFileError, match="playhall restore"):
        DatabaseFile(copy / NAME).prepare()
    assert (copy / f"{NAME}-wal").stat().st_size


def test_an_empty_file_that_was_put_into_a_new_folder_is_refused_every_time(folder):
    (folder / NAME).touch()
    for _ in range(2):
        with pytest.raises(DatabaseFileError, match="is empty"):
            start(folder)


@pytest.mark.parametrize(
    "left_behind",
    [[], ["key.lock", NAME], ["key.lock", "server.lock", "playhall.new"]],
    ids=["nothing", "help in 0.1.0", "a crash"],
)
def test_a_folder_that_never_held_a_site_starts_one(folder, left_behind):
    for name in left_behind:
        (folder / name).touch()
    start(folder)
    start(folder)  # The first start may have crashed before it migrated anything.
    assert (folder / NAME).stat().st_mode & 0o077 == 0


def test_a_deleted_database_is_neither_written_to_nor_made_anew(folder, database):
    (folder / NAME).unlink()
    assert "was deleted" in database.file.problem()
    for _ in range(2):
        with pytest.raises(DatabaseFileError, match="playhall restore"):
            write(database, 1)
        database.close()
    assert not (folder / NAME).exists()


def test_no_checkpoint_runs_while_another_connection_could_commit(folder, database, monkeypatch):
    """That is the condition for SQLite's WAL-reset bug."""
    connect, could_write = sqlite3.connect, []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(folder / NAME, timeout=0)) as rival:
                try:
                    could_write.append(bool(rival.execute("begin immediate")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    def traced(*arguments, **options):
        (connection := connect(*arguments, **options)).set_trace_callback(try_to_write)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    monkeypatch.setattr(database_file, "WAL_CHECK_EVERY_SECONDS", 0)
    assert database.cursor().execute("pragma wal_autocheckpoint").fetchone() == (0,)
    for _ in range(15):
        write(database, WAL_LIMIT // 4)
        assert (folder / f"{NAME}-wal").stat().st_size < 1.5 * WAL_LIMIT
    assert set(could_write) == {False}


def zero_an_unused_page(site):
    ((page,),) = site.query("select rootpage from sqlite_master where name = 'django_admin_log'")
    with (site.data / NAME).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


def delete_the_data_folder(site):
    """Renaming it first makes all its files go at once, so that they are one fault."""
    shutil.rmtree(site.data.rename(site.folder / "deleted"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("harm", "cause", "cure"),
    [
        (zero_an_unused_page, "is damaged", "playhall restore"),
        (lambda site: site.data.chmod(0o500), "is read-only", "Let the site's user write"),
        (delete_the_data_folder, "was deleted", "playhall restore"),
    ],
)
def test_a_sick_database_fails_the_health_check_and_logs_one_line(tmp_path, harm, cause, cure):
    site = QuickSite(tmp_path)
    site.program[:0] = AS_A_USER
    with site, Scripts(site) as scripts:
        _, (ada, _) = scripts.start_match("reversi", scripts.tokens(2))
        ada.until("frame")
        assert scripts.get("/healthz").status_code == 200
        harm(site)
        eventually(lambda: cause in site.log(), "the log to say so unasked")
        health = scripts.get("/healthz")
        assert (health.status_code, health.json()["database"]) == (503, False)
        if cause == "was deleted":
            ada.send("act", action="d3", turn=0)
            assert "safe" not in ada.until("outage")["message"]
    (line,) = [line for line in site.log().splitlines() if " ERROR " in line]
    assert cause in line
    assert cure in line
    assert "Traceback" not in site.log()


@pytest.mark.slow
def test_the_refusal_of_an_empty_database_leads_to_a_restored_site(tmp_path):
    site = QuickSite(tmp_path)
    site.command("token", "--create", "ada")
    site.command("backup", "copy")
    os.truncate(site.data / NAME, 0)
    refused = site.run("serve", "--port", "0")
    assert refused.returncode == 1
    (line,) = refused.stderr.splitlines()
    assert "playhall restore" in line
    site.command("newgame", "stones")
    for folder in site.data, tmp_path / "new":
        site.command("restore", "copy", PLAYHALL_DATA_DIR=str(folder))
        site.command("token", "ada", PLAYHALL_DATA_DIR=str(folder))
