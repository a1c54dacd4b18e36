"""Makes the files in `stored/` by using a real server of release 0.1.0, and then killing it.

    python -m tests.release.make_site PATH_TO_A_CHECKOUT_OF_THE_RELEASE

The checkout needs its own `.venv` with psycopg, and the machine needs PostgreSQL. The code that
this script gives to `playhall shell` runs in the release, so it keeps the release's names.
"""

import getpass
import gzip
import json
import lzma
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.client import Scripts
from tests.release import stored
from tests.release.pages import PASSWORD, Reader
from tests.release.playing import first, open_with_login, play_together, seated, steer_in_the_arena
from tests.release.stored import STORED
from tests.services import PostgreSQL
from tests.site import Site

# The release stores its host's name in the names of its workers.
PLAYHALL = "import socket; socket.gethostname = lambda: 'example'; import config.cli as c; c.main()"
GUEST = "Zoë"
NOTICE = "The final starts at eight."
# These people are in no live match, so their ratings and records stay as they are.
SETTLED = ["ada", "bob", "cyd"]
WITH_PASSWORDS = ["ada", "admin", "moderator"]
PAIRS = ["reversi", "duel", "arena", "snake", "reserved", "private", "ownerless"]
ORDERS = ["close", "abort", "remove", "withdraw", "excuse"]

MAKE_STAFF = """
from django.contrib.auth.models import Group, Permission
User.objects.filter(username="admin").update(is_staff=True, is_superuser=True)
User.objects.filter(username="moderator").update(is_staff=True)
group = Group.objects.create(name="Moderators")
group.permissions.set(Permission.objects.filter(codename__in=["change_switches", "view_worker"]))
User.objects.get(username="moderator").groups.add(group)
"""

AFTER_THE_KILL = """
import datetime, os
from django.contrib.sessions.models import Session
far_off = datetime.datetime(2999, 1, 1, tzinfo=datetime.UTC)
Session.objects.update(expire_date=far_off)
Notice.objects.update(shown_until=far_off)

room = {name: Room.objects.get(code=each["code"]) for name, each in rooms.items()}
user = {each.username: each for each in User.objects.all()}
Order.objects.create(room=room["close"], kind="close")
Order.objects.create(room=room["abort"], kind="abort", match=rooms["abort"]["match"])
Order.objects.create(room=room["remove"], kind="remove", user=user["remove1"].pk)
Order.objects.create(room=room["excuse"], kind="excuse", user=user["excuse1"].pk)
user["withdraw1"].is_active = False
user["withdraw1"].save()

kinds = sorted(Order.objects.values_list("kind", flat=True))
assert kinds == ["abort", "close", "excuse", "remove", "withdraw"], kinds
assert Reel.objects.filter(match=rooms["arena"]["match"]).exists(), "The arena has no reel."
assert Match.objects.get(pk=rooms["snake"]["match"]).ended_at is None, "The round has ended."
assert room["reserved"].reserved and not room["reserved"].closed_at, "It was called off."
os._exit(0)  # A clean exit would fold the write-ahead log into the database.
"""


class Maker(Scripts):
    """Does what the site's people did, and notes in `shown` what they saw."""

    def __init__(self, site):
        super().__init__(site)
        names = [*SETTLED, "bot0", *(f"{room}{seat}" for room in PAIRS + ORDERS for seat in (0, 1))]
        self.readers = {name: self.enter_context(Reader(site)) for name in WITH_PASSWORDS}
        for name, reader in self.readers.items():
            reader.sign_up(name)
        tokens = site.command("token", "--create", *names).split()
        self.token = dict(zip(names, tokens, strict=True))
        self.rooms = {}
        self.ended = {}
        self.shown = {"tokens": self.token, "rooms": self.rooms, "ended": self.ended}

    def shell(self, code, **values):
        lines = [f"{name} = {value!r}" for name, value in values.items()]
        self.site.command("shell", "--command", "\n".join([*lines, code]))

    def note_room(self, name, room, sockets, **more):
        self.rooms[name] = {
            "code": room["code"],
            "socket": room["socket"],
            "players": [socket.name for socket in sockets],
            **more,
        }

    def pair(self, name):
        return [self.token[f"{name}{seat}"] for seat in (0, 1)]

    def queue(self, game, tokens):
        sockets = []
        for token in tokens:
            sockets.append(self.open(f"/ws/queue/{game}/", token))
            if len(sockets) == 1:
                sockets[0].until("waiting")  # The first in the queue gets seat 0.
        return [socket.until("matched") for socket in sockets][-1]

    def queue_match(self, game, tokens):
        room = self.queue(game, tokens)
        return room, [self.enter(room, token) for token in tokens]

    def play_out(self, name, sockets):
        self.ended[name] = play_together(sockets)[0]["match"]
        for socket in sockets:
            socket.send("stand")

    def play_until(self, turn, name, room, sockets):
        frames = play_together(sockets, turn)
        self.note_room(name, room, sockets, match=frames[0]["match"], frames=frames)

    def make_history(self):
        ada, bob, cyd = (self.token[name] for name in SETTLED)
        for number, pair in enumerate([(ada, bob), (cyd, ada), (bob, ada)]):
            self.play_out(f"rated duel {number}", self.queue_match("duel", pair)[1])
        self.play_out("rated reversi", self.queue_match("reversi", self.pair("reversi"))[1])

        _, sockets = self.start_match("arena", [ada, cyd], private=True)
        sockets[0].until("frame")
        steer_in_the_arena(sockets[0], 0, "se", 1)
        sockets[0].until("frame", lambda frame: frame["tick"] >= 60)
        sockets[1].send("resign")
        self.ended["private arena"] = sockets[0].until("result")["match"]

        # A guest who has played is never deleted for their age.
        guest = self.readers[GUEST] = self.enter_context(Reader(self.site))
        guest.press(guest.open("/accounts/guest/"), "Play as a guest", nickname=GUEST)
        room = self.room(bob, "duel")
        sockets = [self.enter(room, bob), open_with_login(self, room, guest.login)]
        for socket in sockets:
            socket.send("sit")
            socket.send("ready")
            socket.until("room", lambda room: room["seats"])
        self.play_out("with a guest", sockets)

    def administer(self):
        self.shell(MAKE_STAFF)
        admin = self.readers["admin"]
        _, sockets = self.start_match("reversi", [self.token["ada"], self.token["bob"]])
        match = self.ended["aborted"] = play_together(sockets, 4)[0]["match"]
        admin.press(admin.open(f"/admin/lobby/match/{match}/change/"), "Abort")
        self.shown["why_aborted"] = sockets[0].until("result")["detail"]
        admin.press(admin.open("/admin/"), "Turn chat off")
        form = admin.follow(admin.open("/admin/"), "Post a notice")
        admin.press(form, "Save", text=NOTICE, minutes=60)
        log = admin.follow(admin.open("/admin/"), "Log entries").text
        entries = [match, "Aborted", "Turned chat off.", NOTICE]
        assert all(each in log for each in entries), log
        self.shown |= {"notice": NOTICE, "log": entries}
        self.shown["recent_actions"] = len(admin.recent_actions())

    def open_waiting_rooms(self):
        owner, barred = self.pair("private")
        room = self.room(owner, "reversi", private=True, clock="3+2")
        sockets = [self.enter(room, owner), self.enter(room, barred)]
        sockets[0].send("sit")
        sockets[0].send("remove", name="private1")
        sockets[1].until("error", code="removed")
        message = first(sockets[0], "room", lambda room: room["seats"])
        self.note_room("private", room, sockets[:1], room_message=message)

        # The owner has the highest ID of all accounts, and has played.
        [owner] = self.site.command("token", "--create", "leaver").split()
        _, sockets = self.start_match("duel", [owner, self.token["cyd"]])
        self.play_out("with a deleted account", sockets)
        room = self.room(owner, "reversi")
        socket = self.enter(room, self.token["ownerless0"])
        socket.send("sit")
        socket.until("room", lambda room: room["seats"])
        self.shell("User.objects.get(username='leaver').delete()")
        self.note_room("ownerless", room, [socket])

    def start_slow_matches(self):
        self.play_until(20, "reversi", *self.queue_match("reversi", self.pair("reversi")))
        for name in ("close", "abort", "remove", "withdraw"):
            self.play_until(2, name, *self.start_match("reversi", self.pair(name)))
        room, sockets = self.queue_match("reversi", self.pair("excuse"))
        sockets[0].until("frame")
        sockets[0].send("resign")
        sockets[0].until("result")
        self.note_room("excuse", room, sockets[1:])

    def note_answers(self):
        names = [*SETTLED, GUEST]
        paths = [f"/api/players/{name}" for name in names]
        for match in self.ended.values():
            paths += [f"/api/matches/{match}", f"/api/matches/{match}/replay"]
        with Reader(self.site) as reader:
            self.shown["api"] = {path: reader.get(path).raise_for_status().json() for path in paths}
            self.shown["records"] = {name: reader.records(name) for name in names}
            self.shown["leaderboard"] = reader.leaderboard("duel", SETTLED)
        assert all(self.shown["records"].values())
        assert len(self.shown["leaderboard"]) == len(SETTLED)
        self.shown["logins"] = {name: reader.login for name, reader in self.readers.items()}
        self.shown["password"] = PASSWORD

    def start_hurried_matches(self):
        """Starts what a clock would soon end: the duels, and the wait in a reserved room."""
        room, sockets = self.start_match("duel", self.pair("duel"), rules="clash")
        self.play_until(3, "duel", room, sockets)  # One card then lies face down.

        room = self.room(self.token["bot0"], "duel")
        socket = self.enter(room, self.token["bot0"])
        for request in ("sit", "add_bot", "ready"):
            socket.send(request)
        self.play_until(2, "bot", room, [socket])

        room = self.queue("reversi", self.pair("reserved"))
        self.note_room("reserved", room, [], players=["reserved0", "reserved1"])

    def play_until_killed(self):
        """Kills the server when the round of snake has a second left."""
        arena, runners = self.start_match("arena", self.pair("arena"), seconds=120)
        runners[0].until("frame")
        snake = self.room(self.token["snake0"], "snake", seconds=30, food="on")
        snakes = [self.enter(snake, token) for token in self.pair("snake")]
        for socket in snakes:
            socket.send("sit")
            socket.until("room", lambda room, name=socket.name: name in seated(room))
        snakes[0].send("add_bot")
        for left in range(29, 0, -1):
            snakes[0].until("frame", lambda frame, left=left: frame["view"]["t"] <= left)
            if left == 1:
                break
            if left == 12:
                self.start_hurried_matches()
            for seat in (0, 1):
                heading = ["ne", "se", "sw", "nw"][(left + seat) % 4]
                steer_in_the_arena(runners[seat], seat, heading, 30 - left)
                snakes[seat].send("act", action="nesw"[(left + seat) % 4], seq=30 - left)
        self.site.kill()
        for name, room, sockets, rate in [
            ("arena", arena, runners, 60),
            ("snake", snake, snakes, 10),
        ]:
            frames = [each for each in sockets[0].received if each["type"] == "frame"]
            # A crash may cost a ticked match its last second or so.
            safe = [each for each in frames if each["tick"] <= frames[-1]["tick"] - 2 * rate]
            views = [[each["tick"], each["view"]] for each in safe]
            match = first(sockets[0], "room", lambda room: room["phase"] == "playing")["match"]
            self.note_room(name, room, sockets, match=match, views=views)
        rooms = {
            name: {"code": room["code"], "match": room.get("match")}
            for name, room in self.rooms.items()
        }
        self.shell(AFTER_THE_KILL, rooms=rooms)


def note_endings(site, shown):
    """Notes how the release itself ends the stored matches whose play is left to no chance."""
    stored.copy_data_folder(site)
    with site, Scripts(site) as scripts:
        for name in ("duel", "reversi"):
            room = shown["rooms"][name]
            sockets = [scripts.enter(room, shown["tokens"][each]) for each in room["players"]]
            play_together(sockets)
            room["result"] = scripts.get(f"/api/matches/{room['match']}").json()
            room["replay"] = scripts.get(f"/api/matches/{room['match']}/replay").json()


def dump(site):
    """Returns the site as plain SQL, without what only some versions of psql or PostgreSQL know."""
    with PostgreSQL() as server:
        url = server.new_database()
        stored.migrate_and_move(site, url)
        command = [server.programs / "pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
        sql = subprocess.run(command, check=True, capture_output=True).stdout
    unwanted = rb"(?m)^(--|\\|SET (?!client_encoding|standard_conforming_strings)).*\n"
    return re.sub(unwanted, b"", sql)


def main(checkout):
    scratch = Path(tempfile.mkdtemp())
    private = [str(checkout), str(scratch), f"/home/{getpass.getuser()}"]

    def new_site(name):
        (scratch / name).mkdir()
        program = [checkout / ".venv/bin/python", "-c", PLAYHALL]
        return Site(scratch / name, program, PYTHONPATH=str(checkout))

    def store(name, data):
        assert not any(each.encode() in data for each in private), f"{name} names this machine"
        (STORED / f"{name}.xz").write_bytes(lzma.compress(data))

    with new_site("original") as site, Maker(site) as maker:
        maker.make_history()
        maker.administer()
        maker.open_waiting_rooms()
        maker.start_slow_matches()
        maker.note_answers()
        maker.play_until_killed()
    assert "Traceback" not in site.log(), site.log()

    shutil.rmtree(STORED, ignore_errors=True)
    (STORED / "data-folder").mkdir(parents=True)
    shutil.copyfile(site.data / "secret-key", STORED / "secret-key")
    for file in site.data.iterdir():
        if file.name != "secret-key":
            store(f"data-folder/{file.name}", file.read_bytes())
    site.command("backup", scratch / "backup.sqlite3")
    store("backup.sqlite3", (scratch / "backup.sqlite3").read_bytes())
    store("postgresql.sql", dump(new_site("moved")))
    note_endings(new_site("resumed"), maker.shown)
    (STORED / "shown.json.gz").write_bytes(gzip.compress(json.dumps(maker.shown).encode(), mtime=0))
    shutil.rmtree(scratch)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
