"""The `playhall` command with cheap password hashes and short waits, which `QuickSite` runs.

`CHANGES` is the only way in which the tests change a constant of a real server.
"""

import os
from pathlib import Path
from pkgutil import resolve_name

CHANGES = {
    "games.core.room.state.COUNTDOWN_MS": 100,
    "games.core.room.bot_driver.PAUSE_MS": 50,
    "games.core.room.publisher.LATE_FRAMES": 12,  # Catching up after a stall then skips no frame.
    "lobby.accounts.passwords.Argon2idHasher.memory_cost": 8,
    # No test may point a socket at another machine, even one that sends nothing.
    "lobby.rooms.links.default_route_address": lambda: "192.0.2.7",
    "lobby.sockets.hall.REFRESH_EVERY_MS": 250,
    "lobby.sockets.inbox.REFRESH_EVERY_MS": 250,
    "lobby.sockets.socket_registry.CHECK_EVERY_SECONDS": 0.2,
    "lobby.worker.reviewer.NICENESS": 0,  # Other tests keep every core busy.
}
# These apply only with TESTS_SHORT_STOP=1, as a busy machine may need longer for a normal stop.
SHORT_STOP = {
    "config.process.STOP_TIMEOUT_SECONDS": 0.5,
    "lobby.worker.watchdog.GIVE_UP_AFTER_SECONDS": 3,
}
# This applies only with TESTS_SHORT_STALL=1, as a test on a busy machine may be slow to read.
SHORT_STALL = {"config.server.back_pressure.STALL_SECONDS": 2}


def main():
    # The processes in which bots think import this module too, and they have no use for Django.
    import django

    from config import cli

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    changes = CHANGES | (SHORT_STOP if os.environ.get("TESTS_SHORT_STOP") else {})
    changes |= SHORT_STALL if os.environ.get("TESTS_SHORT_STALL") else {}
    if path := os.environ.get("TESTS_FIRST_SCRIPT"):  # Every page runs this before its own.
        first = "lobby.static_files.inline_scripts.OLD_BROWSER"
        changes |= {first: Path(path).read_text() + resolve_name(first)}
    for path, value in changes.items():
        owner_name, _, name = path.rpartition(".")
        owner = resolve_name(owner_name)
        assert hasattr(owner, name), f"{path} no longer exists"
        setattr(owner, name, value)
    cli.main()


if __name__ == "__main__":
    main()
