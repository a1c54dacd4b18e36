"""Times pages on a site with a long history, and on a new one: `python -m tests.bench.pages`.

Each site is a real server with a scratch database. A time is the median of a page's requests over
loopback, one at a time. The exit status is 1 if a page of the full site misses the target.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx

from tests.site import PATIENCE, Site

TARGET_MS = 100
FEW_MATCHES = 10
MATCHES_A_USER = 20
OPEN_ROOMS = 200
REGULAR = "regular"  # plays in one match of five
PASSWORD = "seven green herons"
SEATS = {"reversi": 2, "duel": 2, "arena": 4, "snake": 3}
REASONS = {"finished": 850, "resigned": 120, "timeout": 29, "aborted": 1}
ALL_TIME = "started_at__gte=2000-01-01+00:00Z&{0}started_at__lt=2999-01-01+00:00Z"

PAGES = [
    "/",
    "/api/rooms",
    f"/players/{REGULAR}/",
    f"/api/players/{REGULAR}",
    "/leaderboard/reversi/",
    "/admin/",
]
SEARCHES = [f"q={REGULAR}", "q=player+00003", "q=e", "q=nobody", "q=R000005"]
ADMIN_LISTS = {
    "lobby/user": ["", "is_guest__exact=1", "is_muted__exact=1", "o=-3", "q=e", f"q={REGULAR}"],
    "lobby/room": [
        "",
        "state=live",
        "game=duel&private__exact=1",
        "phase__exact=paused",
        *SEARCHES,
    ],
    "lobby/match": [
        "",
        "state=live",
        "state=over",
        "game=duel&rated__exact=1",
        "reason__exact=aborted",
        "reason__exact=abandoned",
        ALL_TIME.format(""),
        *SEARCHES,
        f"q={REGULAR}&game=duel",
    ],
    "lobby/result": [
        "",
        "match__game=duel&match__rated__exact=1",
        "match__reason__exact=aborted",
        "match__reason__exact=abandoned",
        "match__" + ALL_TIME.format("match__"),
        *SEARCHES,
        f"q={REGULAR}&match__game=duel",
    ],
    "lobby/notice": [""],
    "admin/logentry": [""],
}
PAGES += [f"/admin/{name}/?{query}".rstrip("?") for name, qs in ADMIN_LISTS.items() for query in qs]


def fill(matches):
    """Runs in the site's own process: each match has a room of its own, as the queue's have."""
    from django.db import transaction

    from lobby.models import Match, PlayerStats, Result, Room, User

    dice, now = random.Random(1), datetime.now(UTC)
    for model, field in [(Room, "created_at"), (Match, "started_at")]:
        model._meta.get_field(field).auto_now_add = False

    def history(number):
        game, started = dice.choice(list(SEATS)), now - timedelta(minutes=5 * (matches - number))
        ended, (reason,) = (
            started + timedelta(minutes=3),
            dice.choices(*zip(*REASONS.items(), strict=True)),
        )
        players = dice.sample(others, SEATS[game])
        if number % 5 == 0:
            players[dice.randrange(len(players))] = regular
        facts = {"game": game, "private": dice.random() < 0.2}
        room = Room(code=f"R{number:06}", owner=players[0], phase="finished", **facts)
        room.created_at, room.closed_at = started, ended
        match = Match(id=f"{dice.getrandbits(48):012x}", room=room, version=1, **facts)
        match.seed, match.started_at, match.ended_at = dice.randbytes(32), started, ended
        match.reason, match.rated = reason, game != "snake" and reason != "aborted"
        results = [
            Result(match=match, seat=seat, user=user, name=user.username, score=dice.randrange(64))
            for seat, user in enumerate(players)
        ]
        for result in results:
            result.rank = None if reason == "aborted" else result.seat + 1
            if match.rated:
                result.rating_before, result.rating_after = dice.sample(range(1450, 1550), 2)
        return room, match, results

    with transaction.atomic():
        User.objects.create_superuser("root", PASSWORD)
        names = [f"player {number:05}" for number in range(max(5, matches // MATCHES_A_USER))]
        regular, *others = users = User.objects.bulk_create(
            User(username=name, key=name, is_guest=number % 10 == 9)
            for number, name in enumerate([REGULAR, *names])
        )
        PlayerStats.objects.bulk_create(
            PlayerStats(
                user=user, game=game, wins=5, rated_matches=9, rating=dice.randrange(900, 2100)
            )
            for user in users
            for game in SEATS
            if game != "snake" and not user.is_guest
        )
        for start in range(0, matches, 1000):
            batch = [history(number) for number in range(start, min(start + 1000, matches))]
            Room.objects.bulk_create(room for room, _, _ in batch)
            Match.objects.bulk_create(match for _, match, _ in batch)
            Result.objects.bulk_create(result for _, _, results in batch for result in results)


@contextmanager
def visit(matches):
    """An administrator's client, on a site that holds so many matches."""
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), PLAYHALL_MAX_ROOMS_PER_USER=str(OPEN_ROOMS))
        site.command("migrate")
        script = f"from tests.bench.pages import fill; fill({matches})"
        shell = [*site.program, "shell", "--no-imports", "-c", script]
        subprocess.run(shell, env=site.variables, check=True)
        with site, httpx.Client(base_url=site.url, timeout=PATIENCE) as client:
            client.get("/admin/login/")
            login = {"username": "root", "password": PASSWORD, "next": "/admin/"}
            client.post("/admin/login/", data=login, headers=csrf(client))
            for _ in range(min(OPEN_ROOMS, matches // 5)):
                made = client.post("/api/rooms", json={"game": "duel"}, headers=csrf(client))
                made.raise_for_status()
            yield client


def csrf(client):
    return {"X-CSRFToken": client.cookies["csrftoken"]}


def median_ms(client, page, repeats):
    times = []
    for _ in range(1 + repeats):
        began = time.perf_counter()
        client.get(page).raise_for_status()
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times[1:])  # the first fills caches


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    slow = []
    with visit(FEW_MATCHES) as new, visit(options.matches) as full:
        print(f"Milliseconds with so many matches:\n{FEW_MATCHES:>7} {options.matches:>8,}  ratio")
        for page in PAGES:
            few, many = (median_ms(client, page, options.repeats) for client in (new, full))
            print(f"{few:7.1f} {many:8.1f} {many / few:6.1f}  {page}", flush=True)
            if many >= TARGET_MS:
                slow.append(page)
    print(f"{len(slow)} of {len(PAGES)} pages took {TARGET_MS} ms or more.", *slow, sep="\n")
    return bool(slow)


if __name__ == "__main__":
    sys.exit(main())
