"""The base of the models that only Playhall's own code reads and writes."""

from django.db import models


class InternalModel(models.Model):
    """A model that has no page in the admin site, and so no permissions to grant."""

    class Meta:
        abstract = True
        default_permissions = ()
