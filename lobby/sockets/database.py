"""How sockets reach the database: on the one thread that they share."""

from collections.abc import Awaitable, Callable
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from channels.db import database_sync_to_async
from django.conf import settings

P = ParamSpec("P")
T = TypeVar("T")


def in_database(query: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    # Channels returns PostgreSQL's connection to its pool after each call. The thread keeps
    # SQLite's, so there Channels would only look at the database's files twice for each call.
    return sync_to_async(query) if settings.PLAYHALL_ON_SQLITE else database_sync_to_async(query)
