"""Backing up, restoring, pruning, and moving a site to PostgreSQL."""

import pytest

from tests.client import Scripts
from tests.site import Site


class Played:
    """A site with one ended match, and one that is a move old."""

    def __init__(self, scripts):
        self.tokens = scripts.tokens(2)
        _, (ada, bo) = scripts.start_match("reversi", self.tokens)
        ada.until("frame")
        ada.send("resign")
        self.ended = f"/api/matches/{bo.until('result')['match']}"
        self.replay = scripts.get(f"{self.ended}/replay").json()
        self.room, (ada, bo) = scripts.start_match("duel", self.tokens)
        ada.until("frame")
        ada.send("act", action="auto", turn=0)
        self.frame = bo.until("frame", turn=1)

    def assert_goes_on(self, site):
        with Scripts(site) as scripts:
            assert scripts.get(f"{self.ended}/replay").json() == self.replay
            bo = scripts.enter(self.room, self.tokens[1])
            assert {**bo.next(), "clocks": None} == {**self.frame, "clocks": None}
            bo.send("resign")
            bo.until("result")
            scripts.room(scripts.tokens(1)[0], "duel")


def new_site(tmp_path, name, **variables):
    (tmp_path / name).mkdir()
    return Site(tmp_path / name, **variables)


def test_a_backup_of_a_running_site_restores_with_its_live_match(tmp_path):
    backup = tmp_path / "a backup?.sqlite3"
    with Site(tmp_path) as site, Scripts(site) as scripts:
        played = Played(scripts)
        site.command("backup", backup)
        assert "exists" in site.run("backup", backup).stderr
        assert "Another server" in site.run("restore", backup).stderr
        scripts.start_match("snake", played.tokens)
        site.kill()
    assert backup.stat().st_mode & 0o077 == 0

    site.command("restore", backup)
    with site:
        played.assert_goes_on(site)
    assert site.query("select id from lobby_room where game = 'snake'") == []
    assert len(list(site.data.glob("replaced-*.sqlite3"))) == 1


@pytest.mark.parametrize("content", [None, b"not a database"])
def test_what_is_no_backup_is_not_restored(tmp_path, content):
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    assert "not a whole backup" in Site(tmp_path).run("restore", "file").stderr


def test_a_site_moves_to_postgresql_whole_and_pruning_keeps_its_results(tmp_path, postgresql):
    dump = tmp_path / "site.jsonl"
    with new_site(tmp_path, "old") as old, Scripts(old) as scripts:
        played = Played(scripts)
    passing = ["contenttypes", "auth.permission", "lobby.process", "lobby.presence"]
    old.command(
        "dumpdata",
        "--format=jsonl",
        "--natural-foreign",
        *(f"-e{each}" for each in passing),
        "-o",
        dump,
    )
    new = new_site(tmp_path, "new", PLAYHALL_DATABASE_URL=postgresql.new_database())
    new.command("migrate")
    new.command("loaddata", dump)

    with new, Scripts(new) as scripts:
        assert "--days" in new.run("prune").stderr
        assert "Replays deleted: 0" in new.command("prune", "--days", "1")
        played.assert_goes_on(new)
        _, (player,) = scripts.start_match("snake", played.tokens[:1])
        player.until("frame")
        assert "Replays deleted: 2" in new.command("prune", "--days", "0")
        assert scripts.get(f"{played.ended}/replay").status_code == 404
        assert scripts.get(played.ended).json()["standings"] == played.replay["standings"]
        assert scripts.get(played.ended.removeprefix("/api") + "/").status_code == 200
        assert len(new.query("select distinct match_id from lobby_journalpage")) == 1
