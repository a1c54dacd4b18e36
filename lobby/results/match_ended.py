"""The one place where the rest of the site learns that a match has ended.

Each listener hears of each match exactly once, because it runs in the transaction that stores the
result. If one fails, the result is stored again with a `MissedEnding` for each listener in place of
the call. `retry_missed` then calls each alone, and housekeeping repeats that until it succeeds.
"""

import logging
from collections.abc import Callable, Sequence

from django.db import transaction

from lobby.events import outcomes
from lobby.models import MissedEnding
from lobby.results import ratings

logger = logging.getLogger(__name__)

# A listener gets the IDs of stored matches, aborted ones too. `MissedEnding` stores its name.
LISTENERS: dict[str, Callable[[Sequence[str]], None]] = {
    "ratings": ratings.update_ratings,
    "events": outcomes.score_matches,
}


class ListenerError(Exception):
    pass


def announce(matches: Sequence[str]) -> None:
    try:
        for listener in LISTENERS.values():
            listener(matches)
    except Exception as error:
        raise ListenerError from error


def postpone(matches: Sequence[str]) -> None:
    missed = [MissedEnding(match_id=pk, listener=name) for pk in matches for name in LISTENERS]
    MissedEnding.objects.bulk_create(missed)
    transaction.on_commit(lambda: retry_missed(match__in=matches), robust=True)


def retry_missed(**filters: object) -> None:
    for missed in MissedEnding.objects.filter(listener__in=LISTENERS, **filters).order_by("pk"):
        try:
            with transaction.atomic():
                if missed.delete()[0]:  # Otherwise another process has just dealt with it.
                    LISTENERS[missed.listener]([missed.match_id])
        except Exception:
            logger.exception("The %s listener failed, and will be called again", missed.listener)
