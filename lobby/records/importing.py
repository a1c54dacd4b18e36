"""Stores the matches of a record for the person who imports it.

Their results have no user, and the site's listeners are not told of them, so they count for nobody.
"""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games import TurnGame, registry
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.models import Import, JournalPage, Match, Replay, Result, User
from lobby.rate_limits import ADDRESS_IMPORTS, USER_IMPORTS
from lobby.records import reading
from lobby.records.pacing import paced
from lobby.records.reading import Rows, WrongGame
from lobby.rooms.creating import rules_named

MAX_KEPT = 20_000
AT_A_TIME = 50  # Small transactions let live matches commit meanwhile.
# A request counts once towards the rate limits, and once more for each of these.
CHARACTERS_A_HIT, GAMES_A_HIT = 10_000, 10


class Imported(NamedTuple):
    matches: list[Match]  # There is one for each right game, in the record's order.
    skipped: list[WrongGame]


def games_with_records() -> dict[str, registry.Installed]:
    return {slug: game for slug, game in registry.installed().items() if game.notation}


def import_record(
    owner: User, game: str, text: str, *, address: str, skip_wrong: bool = False
) -> Imported:
    """Unless wrong games are skipped, one of them means that nothing is stored."""
    rules = rules_named(game)
    notation = registry.installed()[rules.slug].notation
    if notation is None or not issubclass(rules, TurnGame):
        raise RefusedError(Message.NO_NOTATION, game=rules.slug)
    limits = [(USER_IMPORTS, str(owner.pk)), (ADDRESS_IMPORTS, address)]
    with transaction.atomic():
        for limit, sender in limits:
            limit.check(sender)
            limit.spend(sender, 1 + len(text) // CHARACTERS_A_HIT)
    _release_connection()
    count = reading.count_games(rules.slug, notation, text)
    for limit, sender in limits:
        limit.spend(sender, count // GAMES_A_HIT)
    _release_connection()
    right, wrong = [], []
    for each in reading.play(rules, notation, text):
        if isinstance(each, Rows):
            right.append(each)
        elif skip_wrong:
            wrong.append(each)
        else:
            why = Message.BAD_GAME_AMONG_MANY if count > 1 else Message.BAD_RECORD
            raise RefusedError(why, mistake=each.message)
    if not right:
        raise RefusedError(Message.BAD_RECORD, mistake=wrong[0].message)
    return Imported(_store(owner, right), wrong)


def delete_imports(imports: QuerySet[Import]) -> int:
    matches = list(imports.values_list("match", flat=True))
    for start in range(0, len(matches), AT_A_TIME):
        Match.objects.filter(pk__in=matches[start : start + AT_A_TIME]).delete()
    return len(matches)


def _release_connection() -> None:
    """Otherwise a few long imports could hold all of the database's pool."""
    if not connection.in_atomic_block:
        connection.close()


def _store(owner: User, games: Sequence[Rows]) -> list[Match]:
    """A game that its owner has already is not stored again, so a request can be repeated."""
    unique = {rows.origin.digest: rows for rows in games}
    if len(unique.keys() | set(owner.imports.values_list("digest", flat=True))) > MAX_KEPT:
        raise RefusedError(Message.KEPT_IMPORT_LIMIT, limit=MAX_KEPT)
    last_first = list(reversed(unique.values()))  # Lists show the newest first.
    batches = (last_first[start : start + AT_A_TIME] for start in range(0, len(unique), AT_A_TIME))
    stored: dict[str, Match] = {}
    for some in paced(_store_some(owner, batch) for batch in batches):
        stored |= some
    return [stored[rows.origin.digest] for rows in games]


@transaction.atomic
def _store_some(owner: User, games: Sequence[Rows]) -> dict[str, Match]:
    """The account's lock keeps out a repeat of this request, and the account's deletion."""
    if not User.objects.select_for_update(no_key=True).filter(pk=owner.pk):
        raise RefusedError(Message.LOG_IN_OR_TOKEN)
    known = owner.imports.filter(digest__in=[rows.origin.digest for rows in games])
    stored = {each.digest: each.match for each in known.select_related("match")}
    new = [rows for rows in games if rows.origin.digest not in stored]
    for rows in new:
        rows.origin.owner, rows.match.ended_at = owner, timezone.now()
    Match.objects.bulk_create(rows.match for rows in new)
    Import.objects.bulk_create(rows.origin for rows in new)
    JournalPage.objects.bulk_create(rows.journal for rows in new)
    Replay.objects.bulk_create(rows.replay for rows in new)
    Result.objects.bulk_create(result for rows in new for result in rows.results)
    return stored | {rows.origin.digest: rows.match for rows in new}
