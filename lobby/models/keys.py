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
    sql = f"SELECT CAST(value AS {kind}) FROM {rows}"
    if isinstance(keys, Parameter):
        return Q((f"{field}__in", RawSQL(sql, [Parameter(keys.position, _as_json)])))
    return Q((f"{field}__in", RawSQL(sql, [_as_json(keys)]) if keys else ()))


def _as_json(keys: Collection[int | str]) -> str:
    return json.dumps([*keys])
