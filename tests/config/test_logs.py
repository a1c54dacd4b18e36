"""Which errors the log shortens to one line."""

import logging

import pytest
from django.db import DatabaseError, OperationalError, connection

from config.logs import OutageFilter


def record_of(error):
    return logging.makeLogRecord({"msg": "A job failed", "exc_info": (type(error), error, None)})


def test_a_wrong_query_keeps_its_traceback_and_does_not_silence_an_outage(db):
    with pytest.raises(DatabaseError) as wrong, connection.cursor() as cursor:
        cursor.execute("select no_such_function()")
    errors = wrong.value, OperationalError("gone"), OperationalError("still gone")
    shown = list(filter(OutageFilter().filter, map(record_of, errors)))
    assert [(each.msg, bool(each.exc_info)) for each in shown] == [
        ("A job failed", True),
        ("The database is not answering: gone", False),
    ]
