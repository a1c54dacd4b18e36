"""Accounts, their forms and their stored matches, for tests that need no server."""

from itertools import count

from django.utils import timezone

from lobby.models import Match, Result, User
from lobby.results import ratings

PASSWORD = "seven green herons"

_serials = count()


def sign_up(client, name, password=PASSWORD, **more):
    fields = {"username": name, "password1": password, "password2": password}
    return client.post("/accounts/signup/", fields | more)


def log_in(client, name, password=PASSWORD, **more):
    return client.post("/accounts/login/", {"username": name, "password": password} | more)


def be_guest(client, name, **more):
    return client.post("/accounts/guest/", {"nickname": name} | more)


def users(*names):
    return [User.objects.create_user(name, PASSWORD) for name in names]


def play(*players, ranks=None, game="reversi", **fields):
    """Stores and counts an ended match, in which the players rank in order unless told how."""
    match = Match.objects.create(
        id=f"match{next(_serials)}",
        game=game,
        version=1,
        seed=b"",
        ended_at=timezone.now(),
        **{"reason": "finished", **fields},
    )
    ranks = ranks or range(1, len(players) + 1)
    results = [
        Result(match=match, seat=seat, user=player, name=player.username, rank=rank, score=0)
        for seat, (player, rank) in enumerate(zip(players, ranks, strict=True))
    ]
    Result.objects.bulk_create(results)
    if match.reason != "aborted":
        ratings.update_ratings([match.id])
    return match
