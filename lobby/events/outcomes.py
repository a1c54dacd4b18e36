"""Follows an event's rooms: who did not come, and how each match ended.

All of it runs in the worker's transaction, so a crash cannot lose a result or count it twice.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from django.db.models import QuerySet
from django.dispatch import receiver

from games.core.messages import Message
from lobby.models import Match, Member, Pairing, Result
from lobby.rooms.signals import rooms_changed

ALL_FORFEITED = (Message.EVERYBODY_LEFT.key, Message.EVERYBODY_TIMED_OUT.key)


@receiver(rooms_changed)
def follow_rooms(
    playing: Mapping[int, Collection[int]],
    closed: Mapping[int, Collection[int] | None],
    **rest: object,
) -> None:
    came = {**closed, **playing}
    pairings = _locked(Pairing.objects.filter(room__in=came, stage="waiting"))
    users = _users_of(pairings)
    withdrew = {member for pairing in pairings for member in pairing.no_shows}
    for pairing in pairings:
        assert pairing.room_id
        if (present := came[pairing.room_id]) is not None:
            pairing.no_shows = [each for each in pairing.members if users[each] not in present]
        if pairing.room_id in playing:
            pairing.stage = "playing"
        else:  # There was no match. Those who came tie with each other.
            pairing.stage = "ended"
            pairing.ranks = [None if each in pairing.no_shows else 1 for each in pairing.members]
    no_shows = {member for pairing in pairings for member in pairing.no_shows}
    Member.objects.filter(pk__in=no_shows - withdrew, status="active").update(status="absent")
    _save(pairings)


def score_matches(match_ids: Sequence[str]) -> None:
    ended = Match.objects.filter(pk__in=match_ids, room__pairing__isnull=False)
    matches = {match.room_id: match for match in ended.only("room", "reason", "detail_key")}
    if not matches:
        return
    ranks: defaultdict[str, dict[int, int | None]] = defaultdict(dict)
    teams: defaultdict[str, dict[int, int | None]] = defaultdict(dict)
    results = Result.objects.filter(match__in=match_ids).exclude(user=None)
    for match_id, user, rank, team in results.values_list("match", "user", "rank", "team"):
        ranks[match_id][user], teams[match_id][user] = rank, team
    pairings = _locked(Pairing.objects.filter(room__in=matches))
    users = _users_of(pairings)
    for pairing in pairings:
        match = pairing.match = matches[pairing.room_id]
        if not pairing.corrected:
            # A match that was aborted through no fault of its players is a tie.
            played = {} if match.detail_key in ALL_FORFEITED else ranks[match.id]
            in_seats = [users[member] for member in pairing.members]
            pairing.ranks = [(played[user] or 1) if user in played else None for user in in_seats]
            pairing.stage = "ended"
            # A no-show moves others up a seat. Where all are in team 0, they must not be a rival.
            if any(pairing.teams or ()) and match.reason != "aborted":
                pairing.teams = [teams[match.id].get(user) for user in in_seats]
    _save(pairings)


def _locked(pairings: QuerySet[Pairing]) -> list[Pairing]:
    return list(pairings.order_by("pk").select_for_update())


def _users_of(pairings: Sequence[Pairing]) -> defaultdict[int, int]:
    """Map members to their users. A deleted account gets 0, which no user has."""
    members = Member.objects.filter(pk__in=[each for p in pairings for each in p.members])
    return defaultdict(int, members.exclude(user=None).values_list("pk", "user"))


def _save(pairings: Sequence[Pairing]) -> None:
    fields = ["stage", "no_shows", "ranks", "teams", "match"]
    Pairing.objects.bulk_create(
        pairings, update_conflicts=True, update_fields=fields, unique_fields=["pk"]
    )
