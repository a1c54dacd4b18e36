"""Where an imported match came from."""

from django.conf import settings
from django.db import models

from lobby.models.base import InternalModel
from lobby.models.matches import Match


class Import(InternalModel):
    """It is deleted by deleting its match."""

    match = models.OneToOneField(Match, models.CASCADE, related_name="origin")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="imports")
    digest = models.CharField(max_length=64)  # Equal records have equal digests.
    tags = models.JSONField(default=list)  # They are pairs, as PostgreSQL would reorder an object.
    notes = models.JSONField(default=list)
    keywords = models.TextField()  # Its owner's search looks here.

    class Meta(InternalModel.Meta):
        constraints = [models.UniqueConstraint(fields=["owner", "digest"], name="imported_once")]

    @property
    def occasion(self) -> list[str]:
        """The event and the date, as far as the record gives them."""
        return [value for name, value in self.tags if name in ("Event", "Date")]
