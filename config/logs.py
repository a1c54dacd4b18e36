"""Keeps the log readable through an outage, and free of rooms' codes."""

import logging
import time

import redis.exceptions

from lobby.sqlite.database_file import DatabaseFileError
from lobby.worker import database

OUTAGES = {
    "The database": database.OUTAGES,
    "Redis": (
        redis.exceptions.ConnectionError,
        redis.exceptions.TimeoutError,
        redis.exceptions.NoPermissionError,
    ),
}
REPEAT_AFTER_SECONDS = 30
REPEAT_CURE_AFTER_SECONDS = 600


class OutageFilter(logging.Filter):
    """In an outage every job and request fails for one cause, which needs only one line."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, DatabaseFileError):
            return self._shorten(record, str(error), str(error), REPEAT_CURE_AFTER_SECONDS)
        if error and getattr(error.__cause__, "sqlite_errorname", "") == "SQLITE_ERROR":
            return True  # SQLite raises the same class for a wrong query as for an outage.
        for service, errors in OUTAGES.items():
            if isinstance(error, errors):
                line = f"{service} is not answering: {' '.join(str(error).split())}"
                return self._shorten(record, service, line, REPEAT_AFTER_SECONDS)
        return True

    def _shorten(self, record: logging.LogRecord, cause: str, line: str, seconds: int) -> bool:
        """Make the record one line, and return False if its cause was logged within `seconds`."""
        if time.monotonic() < self._quiet_until.get(cause, 0):
            return False
        self._quiet_until[cause] = time.monotonic() + seconds
        record.msg, record.args, record.exc_info, record.exc_text = line, (), None, None
        return True


class RequestFilter(logging.Filter):
    """Django logs a failed request by its path, which may hold a private room's code."""

    def filter(self, record: logging.LogRecord) -> bool:
        route = getattr(getattr(record, "request", None), "resolver_match", None)
        if record.exc_info:
            record.msg, record.args = "A request for /%s failed", (route.route if route else "…",)
        return bool(record.exc_info)  # Other errors, such as /healthz's 503, are meant.
