"""`playhall prune`: deletes the bulk of old matches, and keeps their results."""

from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db.models import QuerySet
from django.utils import timezone

from lobby.models import JournalPage, Match, Replay, ReplayChunk, Review, Room

AT_A_TIME = 500  # Small deletions let the site run meanwhile.
MOST_DAYS = 36_500


class Command(BaseCommand):
    help = (
        "Deletes old journals, replays, reviews, imports and closed rooms. "
        "Results and ratings stay."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--days", type=int, help="delete what ended more than so long ago")
        parser.add_argument("--dry-run", action="store_true", help="only count")

    def handle(self, *args: str, days: int | None, dry_run: bool, **options: Any) -> None:
        if days is None or not 0 <= days <= MOST_DAYS:
            raise CommandError(f"Say what is old with --days, from 0 to {MOST_DAYS}.")
        before = timezone.now() - timedelta(days=days)
        old: dict[str, QuerySet[Any]] = {
            # Without its moves, nothing of use would be left of an imported match.
            "Imported matches": Match.objects.filter(origin__isnull=False, ended_at__lt=before),
            "Journal pages": JournalPage.objects.filter(match__ended_at__lt=before),
            "Replays": Replay.objects.filter(match__ended_at__lt=before),
            # A replay without its end counts as deleted, so nobody is shown one with gaps.
            "Replay chunks": ReplayChunk.objects.filter(match__ended_at__lt=before),
            "Reviews": Review.objects.filter(match__ended_at__lt=before),
            "Closed rooms": Room.objects.filter(closed_at__lt=before),
        }
        for name, rows in old.items():
            self.stdout.write(f"{name} {'to delete' if dry_run else 'deleted'}: {rows.count()}")
            while not dry_run and (some := list(rows.values_list("pk", flat=True)[:AT_A_TIME])):
                rows.model.objects.filter(pk__in=some).delete()
