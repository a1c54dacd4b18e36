"""Keeps the log readable through an outage, and free of rooms' codes."""

import logging
import time

import redis.exceptions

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


class OutageFilter(logging.Filter):
    """In an outage every job and request fails for one cause, which needs only one line."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        for service, errors in OUTAGES.items():
            if isinstance(error, errors):
                if time.monotonic() < self._quiet_until.get(service, 0):
                    return False
                self._quiet_until[service] = time.monotonic() + REPEAT_AFTER_SECONDS
                cause = " ".join(str(error).split())
                record.msg, record.args = "%s is not answering: %s", (service, cause)
                record.exc_info = record.exc_text = None
        return True


class RequestFilter(logging.Filter):
    """Django logs a failed request by its path, which may hold a private room's code."""

    def filter(self, record: logging.LogRecord) -> bool:
        route = getattr(getattr(record, "request", None), "resolver_match", None)
        if record.exc_info:
            record.msg, record.args = "A request for /%s failed", (route.route if route else "…",)
        return bool(record.exc_info)  # Other errors, such as /healthz's 503, are meant.
