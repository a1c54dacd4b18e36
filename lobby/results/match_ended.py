"""The one place where the rest of the site learns that a match has ended.

Each listener hears of each match exactly once, because it runs in the transaction that stores the
result. If it raises, only its own changes are undone: the result is stored with a `MissedEnding`,
and housekeeping calls the listener again until it succeeds.
"""

import logging
from collections.abc import Callable, Sequence

from django.db import transaction

from lobby.models import MissedEnding
from lobby.results import ratings

logger = logging.getLogger(__name__)

RETRIES_AT_A_TIME = 200

# A listener gets the IDs of stored matches, aborted ones too. `MissedEnding` stores its name.
LISTENERS: dict[str, Callable[[Sequence[str]], None]] = {"ratings": ratings.update_ratings}


def announce(matches: Sequence[str]) -> None:
    """Call it in the transaction that stores the matches' results, after storing them."""
    for listener in LISTENERS:
        _tell(listener, matches)


def retry_missed() -> None:
    oldest = MissedEnding.objects.filter(listener__in=LISTENERS).order_by("pk")
    for missed in oldest[:RETRIES_AT_A_TIME]:
        with transaction.atomic():
            deleted, _ = missed.delete()
            if deleted:  # Otherwise another process has just dealt with it.
                _tell(missed.listener, [missed.match_id])


def _tell(listener: str, matches: Sequence[str]) -> None:
    try:
        with transaction.atomic():
            LISTENERS[listener](matches)
    except Exception:
        for match in matches:
            if len(matches) > 1:  # One match that it cannot take must not keep the others from it.
                _tell(listener, [match])
            else:
                logger.exception("The %s listener failed, and will be called again", listener)
                MissedEnding.objects.create(match_id=match, listener=listener)
