"""Reads the replay of an ended match a part at a time, so that memory does not grow with it.

A replay is stored as its chunks, followed by the data of its `Replay` row.
"""

import logging
import struct
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from django.db.models.functions import Length

from games.core.match.replay import read_lines
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.models import Match, Replay, ReplayChunk

logger = logging.getLogger(__name__)

PART_BYTES = 128 * 1024  # Chunks are read in runs of about this size.
CACHED_LISTS = 64  # Each takes about as much memory as its part does in the database.
GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
LAST_DEFLATE_BLOCK = b"\x03\0"
FRAMES, SECRETS = 0, 1  # These are the places in a stored line.


class Part(NamedTuple):
    """A run of a replay's frames. Equal parts have equal frames, so a part is a key for caches."""

    match: str
    ended_at: datetime | None  # `serve --dev` may reopen a match, and end it in another way.
    chunks: tuple[int, ...]
    is_last: bool
    frames: int


def parts_of(match: Match) -> Sequence[Part] | None:
    """Return None if the replay has been deleted, and no parts if nothing was recorded.

    Raise RefusedError if its end is damaged.
    """
    if not Replay.objects.filter(match=match).exists():
        return None
    return _find_parts(match.id, match.ended_at)


def last_frame(match: Match) -> dict[str, Any] | None:
    """Return None if nothing was recorded, or if the replay is deleted or damaged."""
    return last_frames([match]).get(match.id)


def last_frames(matches: Iterable[Match]) -> dict[str, dict[str, Any]]:
    """Return the last frame of each match that has one, by the match's ID."""
    frames = {}
    for match, end in Replay.objects.filter(match__in=matches).values_list("match", "data"):
        with suppress(RefusedError):
            # The end is empty if the last frame filled a chunk.
            last = deque(_lines(match, bytes(end)), maxlen=1)
            if not last:
                chunk = ReplayChunk.objects.filter(match=match).order_by("pk").last()
                last.extend(_lines(match, bytes(chunk.data)) if chunk else ())
            if last:
                frames[match] = msgspec.json.decode(last[0][FRAMES], type=dict[str, Any])
    return frames


def gzipped_json(parts: Sequence[Part], more: Mapping[str, object]) -> Iterator[bytes]:
    """Yield an object with the parts' `frames` and `secrets`, and then the fields of `more`.

    Those come last because they may change, and gzip's checksum runs from the start. All that
    comes before them can therefore be cached, with its checksums.
    """
    yield GZIP_HEADER
    gzip = _GzipBody()
    yield gzip.add(b'{"frames":')
    yield from gzip.add_list(parts, FRAMES)
    yield gzip.add(b',"secrets":')
    yield from gzip.add_list(parts, SECRETS) if gzip.saw_secrets else [gzip.add(b"null")]
    yield gzip.add(b"," + msgspec.json.encode(more)[1:] if more else b"}")
    yield LAST_DEFLATE_BLOCK + struct.pack("<II", gzip.checksum, gzip.size % 2**32)


class _Deflated(NamedTuple):
    """It refers to nothing before it and ends on a whole byte, so that several can be joined."""

    data: bytes
    size: int  # of the text
    checksum: int  # of the text and all that came before it


class _GzipBody:
    """Keeps the checksum and the size with which a gzip file ends."""

    def __init__(self) -> None:
        self.checksum = self.size = 0
        self.saw_secrets = False

    def add(self, text: bytes) -> bytes:
        return self._count(_deflate([text], self.checksum))

    def add_list(self, parts: Sequence[Part], place: int) -> Iterator[bytes]:
        yield self.add(b"[")
        for number, part in enumerate(parts):
            items, has_secrets = _deflated_items(part, place, number > 0, self.checksum)
            self.saw_secrets |= has_secrets
            yield self._count(items)
        yield self.add(b"]")

    def _count(self, deflated: _Deflated) -> bytes:
        self.checksum, self.size = deflated.checksum, self.size + deflated.size
        return deflated.data


@lru_cache(maxsize=CACHED_LISTS)
def _deflated_items(part: Part, place: int, follows: bool, checksum: int) -> tuple[_Deflated, bool]:
    """Return the part's frames or secrets with commas between, and whether it has any secret."""
    has_secrets = False

    def items() -> Iterator[bytes]:
        nonlocal has_secrets
        for number, line in enumerate(_lines(part.match, _read(part))):
            has_secrets |= bytes(line[SECRETS]) != b"null"
            yield (b"," if number or follows else b"") + bytes(line[place])

    return _deflate(items(), checksum), has_secrets


def _deflate(texts: Iterable[bytes], checksum: int) -> _Deflated:
    packer, data, size = zlib.compressobj(wbits=-zlib.MAX_WBITS), bytearray(), 0
    for text in texts:
        data += packer.compress(text)
        checksum, size = zlib.crc32(text, checksum), size + len(text)
    return _Deflated(bytes(data + packer.flush(zlib.Z_SYNC_FLUSH)), size, checksum)


@lru_cache(maxsize=CACHED_LISTS)
def _find_parts(match: str, ended_at: datetime | None) -> list[Part]:
    runs: list[list[tuple[int, int]]] = [[]]
    run_bytes = 0
    chunks = ReplayChunk.objects.filter(match=match).order_by("pk")
    for pk, frames, size in chunks.values_list("pk", "frames", Length("data")):
        if run_bytes >= PART_BYTES:
            runs.append([])
            run_bytes = 0
        runs[-1].append((pk, frames))
        run_bytes += size
    # `prune` deletes the end first, so if that is still there, no chunk was missing above.
    end_frames = sum(1 for _ in _lines(match, _read_end(match)))
    parts = []
    for run in runs:
        is_last = run is runs[-1]
        frames = sum(count for _, count in run) + (end_frames if is_last else 0)
        parts.append(Part(match, ended_at, tuple(pk for pk, _ in run), is_last, frames))
    return [part for part in parts if part.frames]


def _lines(match: str, data: bytes) -> Iterator[tuple[msgspec.Raw, msgspec.Raw]]:
    try:
        yield from read_lines(data)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError) as error:
        logger.warning("The replay of match %s is damaged: %s", match, error)
        raise RefusedError(Message.REPLAY_DAMAGED) from None


def _read(part: Part) -> bytes:
    chunks = ReplayChunk.objects.filter(pk__in=part.chunks).order_by("pk")
    stored = list(chunks.values_list("data", flat=True))
    if len(stored) < len(part.chunks):
        raise RefusedError(Message.REPLAY_DELETED)
    return b"".join([*stored, _read_end(part.match) if part.is_last else b""])


def _read_end(match: str) -> bytes:
    data = Replay.objects.filter(match=match).values_list("data", flat=True).first()
    if data is None:
        raise RefusedError(Message.REPLAY_DELETED)
    return bytes(data)
