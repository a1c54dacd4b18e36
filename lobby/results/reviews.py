"""The queue of reviews. Requests add jobs to it, and workers lease them and store their results."""

import secrets
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from games import registry
from games.core.match.journal import Entry, Setup
from games.core.match.line import final_line
from games.core.messages import Message
from games.core.protocol import RefusedError
from games.review import ReviewedMove, can_review
from lobby.models import Match, Review, ReviewJob

MAX_JOBS_AN_ASKER = 20
CROWDED_JOBS = 100  # With so many waiting, each asker may have only one.
MAX_JOBS = 1000
# A job is due this much later for each one that its asker already has. A newcomer therefore goes
# ahead of somebody's long list, and yet no job is overtaken for ever.
SPACING = timedelta(minutes=1)
LEASE = timedelta(seconds=6)
MAX_TRIES = 3
FORGET_AFTER = timedelta(minutes=15)


class Claim(NamedTuple):
    lease: str
    game: str
    setup: Setup
    journal: Sequence[Entry]


def obstacle(match: Match) -> Message | None:
    """Say why an ended match's review cannot be worked out, if it cannot."""
    game = registry.installed().get(match.game)
    if not (game and can_review(game.rules, game.bot)):
        return Message.GAME_HAS_NO_REVIEW
    if not match.setup_under(game.rules):
        return Message.REVIEW_OF_OTHER_RULES
    if not match.has_whole_journal():
        return Message.REVIEW_WITHOUT_JOURNAL
    return None


def is_available(match: Match) -> bool:
    return Review.objects.filter(match=match).exists() or not obstacle(match)


def ask(match: Match, asker: str) -> Review | ReviewJob:
    """Return an ended match's review or else its job, which the first request makes."""
    job = ReviewJob.objects.filter(match=match).first()  # It goes first, as it may end meanwhile.
    if review := Review.objects.filter(match=match).first():
        return review
    if why := obstacle(match):
        raise RefusedError(why)
    if job and job.failure_key:
        raise RefusedError(Message[job.failure_key.upper()])
    return job or _add_job(match, asker)


def jobs_ahead_of(job: ReviewJob) -> int:
    return 0 if job.lease else _unfinished().filter(due_at__lt=job.due_at).count()


def claim() -> Claim | None:
    """Lease the next job that no worker holds. Leases go by the database's clock."""
    free = _unfinished().filter(_not_leased(), match__game__in=list(registry.installed()))
    while job := free.order_by("due_at").first():
        lease = secrets.token_hex(16)
        # Another worker may have chosen the same job, and only one of the updates finds it free.
        if (
            _unfinished()
            .filter(_not_leased(), pk=job.pk)
            .update(lease=lease, leased_until=Now() + LEASE, tries=F("tries") + 1, done=0)
        ):
            match = job.match
            journal = match.entries()  # It is read before the check, as `prune` may be running.
            if why := Message.REVIEW_FAILED if job.tries >= MAX_TRIES else obstacle(match):
                fail(lease, why)
            else:
                setup = match.setup_under(registry.installed()[match.game].rules)
                assert setup
                return Claim(lease, match.game, setup, final_line(journal))
    return None


def renew(lease: str, done: int, total: int | None) -> bool:
    """Store the progress. False if the job has been deleted, or another worker has taken it."""
    job = ReviewJob.objects.filter(lease=lease)
    return bool(job.update(leased_until=Now() + LEASE, done=done, total=total))


@transaction.atomic
def finish(lease: str, moves: Sequence[ReviewedMove]) -> None:
    if job := ReviewJob.objects.filter(lease=lease).select_for_update().first():
        Review.objects.get_or_create(pk=job.pk, defaults={"moves": msgspec.to_builtins(moves)})
        job.delete()


def fail(lease: str, why: Message) -> None:
    job = ReviewJob.objects.filter(lease=lease)
    job.update(failure_key=why.key, due_at=timezone.now(), lease="", leased_until=None)


def release(leases: Collection[str], *, count_try: bool) -> None:
    tries = F("tries") - (0 if count_try else 1)
    ReviewJob.objects.filter(lease__in=leases).update(lease="", leased_until=None, tries=tries)


def expire() -> None:
    """Forget old failures, as the game may have been mended, and jobs that no worker has taken."""
    ReviewJob.objects.filter(_not_leased(), due_at__lt=timezone.now() - FORGET_AFTER).delete()


@transaction.atomic
def _add_job(match: Match, asker: str) -> ReviewJob:
    waiting, own = _unfinished().count(), _unfinished().filter(asker=asker).count()
    if waiting >= MAX_JOBS or own >= (1 if waiting >= CROWDED_JOBS else MAX_JOBS_AN_ASKER):
        raise RefusedError(Message.TOO_MANY_REVIEWS)
    new = {"asker": asker, "due_at": timezone.now() + own * SPACING}
    return ReviewJob.objects.get_or_create(match=match, defaults=new)[0]


def _unfinished() -> QuerySet[ReviewJob]:
    return ReviewJob.objects.filter(failure_key="")


def _not_leased() -> Q:
    return Q(leased_until=None) | Q(leased_until__lt=Now())
