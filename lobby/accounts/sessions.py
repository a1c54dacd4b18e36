"""Django's database sessions, read with a prepared query. Django finds the class by its name.

That name is also part of each stored session's signature, so changing it would log everybody out.
"""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from lobby.models.prepared import Parameter, PreparedQuery


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        if session := _unexpired.first(self.session_key, timezone.now()):
            return self.decode(session.session_data)
        return super().load()  # It finds nothing either, and forgets the key.


@PreparedQuery
def _unexpired(key: Parameter, now: Parameter) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)
