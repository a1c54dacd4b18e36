"""Writes CSV files that a spreadsheet opens as they were meant."""

import codecs
import csv
import io
import unicodedata
from collections.abc import Iterable
from datetime import datetime

from django.utils.http import content_disposition_header

FORMULA_SIGNS = ("=", "+", "-", "@")


def http_headers(file_name: str) -> dict[str, str]:
    return {
        "Content-Type": "text/csv; charset=utf-8",
        "Content-Disposition": str(content_disposition_header(True, file_name)),
    }


def first_line(columns: Iterable[str]) -> bytes:
    return codecs.BOM_UTF8 + lines([columns])  # Without the mark, Excel assumes a local encoding.


def lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"  # A spreadsheet would take a time with a zone for text.
    if isinstance(value, str):
        # A full-width sign may start a formula too.
        start = unicodedata.normalize("NFKC", value[:1])
        if start in FORMULA_SIGNS or start.isspace():
            return f"'{value}"
    return value
