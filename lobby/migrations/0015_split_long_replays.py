"""Replays used to be joined into one row when their match ended. This splits the long ones."""

import gzip
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from django.db import migrations
from django.db.models.functions import Length

LONG_BYTES = 256 * 1024
CHUNK_TEXT_BYTES = 128 * 1024


def split_long_replays(apps: Any, schema_editor: Any) -> None:
    replays, chunks = (apps.get_model("lobby", name).objects for name in ("Replay", "ReplayChunk"))
    long = replays.alias(size=Length("data")).filter(size__gt=LONG_BYTES)
    for match in list(long.values_list("match", flat=True)):
        try:
            pieces = list(_split(bytes(replays.get(match=match).data)))
        except (OSError, EOFError, zlib.error):
            continue  # A damaged replay must not keep the site from starting.
        chunks.bulk_create(
            (chunks.model(match_id=match, data=data, frames=frames) for data, frames in pieces),
            batch_size=20,
        )
        replays.filter(match=match).update(data=b"")


def _split(data: bytes) -> Iterator[tuple[bytes, int]]:
    file = gzip.GzipFile(fileobj=BytesIO(data))
    while lines := file.readlines(CHUNK_TEXT_BYTES):
        yield gzip.compress(b"".join(lines), compresslevel=2, mtime=0), len(lines)


class Migration(migrations.Migration):
    dependencies = [("lobby", "0014_reviews")]

    operations = [migrations.RunPython(split_long_replays)]
