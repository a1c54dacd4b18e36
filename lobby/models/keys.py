"""Finds rows by thousands of keys at once."""

import json
from collections.abc import Collection

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

from lobby.models.prepared import Parameter


def among(keys: Collection[int | str] | Parameter, field: str = "pk", kind: str = "bigint") -> Q:
    """The keys go as one value, as the ORM would spend longer on each than the database does."""
    rows = (
        "json_each(%s)" if connection.vendor == "sqlite" else "json_array_elements_text(%s::json)"
    )
    value = keys if isinstance(keys, Parameter) else json.dumps([*keys])
    query = RawSQL(f"SELECT CAST(value AS {kind}) FROM {rows}", [value])
    return Q((f"{field}__in", query if keys else ()))
