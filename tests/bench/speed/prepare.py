"""Writes data straight into a site's database, where waiting for it would take minutes.

`PlayhallServer.prepare` runs these functions in the site's own program, which may be the release.
They therefore import nothing from the tests, and use only what both versions have.
"""

import gzip
import json
import random
from datetime import UTC, datetime, timedelta
from importlib import import_module

from django.apps import apps
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.hashers import PBKDF2PasswordHasher, identify_hasher, make_password
from django.core.management.color import no_style
from django.db import connection
from django.db.models import NOT_PROVIDED, F, Max

from lobby.models import JournalPage, Match, Replay, Result, Room, Token, User

SEATS = {"reversi": 2, "duel": 2, "arena": 4, "snake": 3}
REASONS = {"finished": 850, "resigned": 120, "timeout": 29, "aborted": 1}
MATCHES_A_USER = 20
RELEASE_ITERATIONS = 1_000_000  # Release 0.1.0 stored PBKDF2 hashes with so many.


def accounts(names):
    """Makes them, and returns their tokens. `playhall token` would check each name for longer."""
    users = [User(username=name, key=name, password=make_password(None)) for name in names]
    return [Token.objects.issue(user) for user in User.objects.bulk_create(users)]


def sessions(names):
    """Logs these users in, and returns their session keys."""
    store, keys = import_module(settings.SESSION_ENGINE).SessionStore, {}
    for user in User.objects.filter(username__in=names):
        session = store()
        session[auth.SESSION_KEY] = str(user.pk)
        session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
        session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
        session.create()
        keys[user.username] = session.session_key
    return [keys[name] for name in names]


def passwords(password, as_in_release=()):
    """Gives everybody the password, and returns the name of the site's own hash."""
    stored = make_password(password)
    User.objects.update(password=stored)
    if as_in_release:
        hasher = PBKDF2PasswordHasher()
        old = hasher.encode(password, hasher.salt(), RELEASE_ITERATIONS)
        User.objects.filter(username__in=as_in_release).update(password=old)
    return identify_hasher(stored).algorithm


def administrator():
    """Makes one, and returns their session key."""
    return sessions([User.objects.create_superuser("root").username])[0]


def arena_inputs(seconds, headings):
    """Ages each live arena match to so many seconds, with 10 inputs a second from each player."""
    dice = random.Random(1)
    for match in Match.objects.filter(game="arena", ended_at=None):
        pages = []
        for second in range(_last_moment(match) // 60 + 1, seconds):
            ticks = range(60 * second, 60 * second + 60, 6)
            inputs = [
                ["act", tick + seat, seat, dice.choice(headings), tick]
                for tick in ticks
                for seat in range(4)
            ]
            pages.append([*inputs, ["at", 60 * second + 60]])
        _extend_journal(match, pages)


def trail_moves(moves_by_room):
    """Adds so many moves to the live match in each of these rooms of the game `trail`.

    Returns the matches' IDs.
    """
    matches = []
    for code, moves in moves_by_room.items():
        match = Match.objects.get(room__code=code)
        matches.append(match.pk)
        at = _last_moment(match)
        _extend_journal(match, [[["act", at + n, n % 2, "step", 0]] for n in range(moves)])
    return matches


def _last_moment(match):
    return json.loads(bytes(match.journal.latest("pk").entries))[-1][1]


def _extend_journal(match, pages):
    encoded = (json.dumps(page, separators=(",", ":")).encode() for page in pages)
    _insert(JournalPage, [{"match_id": match.pk, "entries": page} for page in encoded])
    if hasattr(match, "pages_written"):
        Match.objects.filter(pk=match.pk).update(pages_written=F("pages_written") + len(pages))


def history(matches, regular):
    """Stores ended matches, each with a room of its own. `regular` plays in one of five."""
    dice, now = random.Random(1), datetime.now(UTC)
    names = [f"player {number:05}" for number in range(max(5, matches // MATCHES_A_USER))]
    regular, *others = users = User.objects.bulk_create(
        User(username=name, key=name, is_guest=number % 10 == 9)
        for number, name in enumerate([regular, *names])
    )
    models = apps.all_models["lobby"]
    stats = models.get("playerstats") or models["career"]
    stats.objects.bulk_create(
        stats(user=user, game=game, wins=5, rated_matches=9, rating=dice.randrange(900, 2100))
        for user in users
        for game in SEATS
        if game != "snake" and not user.is_guest
    )
    rooms, played, results, stamp = [], [], [], connection.ops.adapt_datetimefield_value
    first_room = Room.objects.aggregate(last=Max("pk", default=0))["last"] + 1
    for number in range(matches):
        game, began = dice.choice(list(SEATS)), now - timedelta(minutes=5 * (matches - number))
        started, ended = stamp(began), stamp(began + timedelta(minutes=3))
        (reason,) = dice.choices(list(REASONS), REASONS.values())
        players = dice.sample(others, SEATS[game])
        if number % 5 == 0:
            players[dice.randrange(len(players))] = regular
        facts = {"game": game, "private": dice.random() < 0.2}
        rated = game != "snake" and reason != "aborted"
        room = {"id": first_room + number, "code": f"R{number:06}", "owner_id": players[0].pk}
        rooms.append(
            room | facts | {"phase": "finished", "created_at": started, "closed_at": ended}
        )
        match = {"id": f"{dice.getrandbits(48):012x}", "room_id": room["id"], "version": 1}
        match |= {"seed": dice.randbytes(32), "started_at": started, "ended_at": ended}
        played.append(match | facts | {"reason": reason, "rated": rated})
        results += [
            {
                "match_id": match["id"],
                "seat": seat,
                "user_id": user.pk,
                "name": user.username,
                "score": dice.randrange(64),
                "rank": None if reason == "aborted" else seat + 1,
                "rating_before": dice.randrange(1450, 1550) if rated else None,
                "rating_after": dice.randrange(1450, 1550) if rated else None,
            }
            for seat, user in enumerate(players)
        ]
    _insert(Room, rooms)
    _insert(Match, played)
    _insert(Result, results)
    # Nobody opens these. They give a backup something to copy, and `prune` something to delete.
    replay = {
        "format": 1,
        "data": gzip.compress(b'[{"view":"%x"},null]\n' % dice.getrandbits(8000)),
    }
    _insert(Replay, [replay | {"match_id": match["id"]} for match in played])
    _insert(JournalPage, [{"match_id": match["id"], "entries": b"[]"} for match in played])
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Room]):
            cursor.execute(statement)


def _insert(model, rows):
    """Other columns get their defaults. `bulk_create` would take ten times as long."""
    if not rows:
        return
    defaults = {
        field.column: field.get_db_prep_save(field.get_default(), connection)
        for field in model._meta.concrete_fields
        if field.column not in rows[0]
        and not field.primary_key
        and field.db_default is NOT_PROVIDED
    }
    columns = list(map(connection.ops.quote_name, [*rows[0], *defaults]))
    places = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({places})",
            [(*row.values(), *defaults.values()) for row in rows],
        )
