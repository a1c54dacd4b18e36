"""Follows an event's rooms: who did not come, and how each match ended.

All of it runs in the worker's transaction, so a crash cannot lose a result or count it twice.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from django.db.models import QuerySet
from django.dispatch import receiver

from games.core.messages import Message
from lobby.events.scoring import Teams, is_cooperative, tied_rank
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
            pairing.stage, tie = "ended", tied_rank(pairing.teams)
            pairing.ranks = [None if each in pairing.no_shows else tie for each in pairing.members]
    no_shows = {member for pairing in pairings for member in pairing.no_shows}
    Member.objects.filter(pk__in=no_shows - withdrew, status="active").update(status="absent")
    _save(pairings)


def score_matches(match_ids: Sequence[str]) -> None:
    ended = Match.objects.filter(pk__in=match_ids, room__pairing__isnull=False)
    matches = {match.room_id: match for match in ended.only("room", "reason", "detail_key")}
    if not matches:
        return
    results: defaultdict[str, dict[int | None, Result]] = defaultdict(dict)
    stored = Result.objects.filter(match__in=match_ids).exclude(user=None)
    for result in stored.only("match", "user", "seat", "rank", "left"):
        results[result.match_id][result.user_id] = result
    pairings = _locked(Pairing.objects.filter(room__in=matches))
    users = _users_of(pairings)
    for pairing in pairings:
        match = pairing.match = matches[pairing.room_id]
        if not pairing.corrected:
            played = [results[match.id].get(users[member]) for member in pairing.members]
            # A no-show moves others up a seat. Where all are in team 0, they must not be a rival.
            if pairing.teams and not is_cooperative(pairing.teams):
                count = 1 + max(team or 0 for team in pairing.teams)
                pairing.teams = [each.seat % count if each else None for each in played]
            pairing.ranks, pairing.stage = _ranks(match, played, pairing.teams), "ended"
    _save(pairings)


def _ranks(match: Match, played: Sequence[Result | None], teams: Teams) -> list[int | None]:
    """An aborted match is a tie between the players, or the teams, that had not forfeited."""
    if match.detail_key in ALL_FORFEITED:
        return [None] * len(played)
    if match.reason != "aborted":
        return [each.rank if each else None for each in played]
    seats = list(zip(played, teams or range(len(played)), strict=True))
    out = {side for each, side in seats if each and each.left}
    return [(2 if side in out else tied_rank(teams)) if each else None for each, side in seats]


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
