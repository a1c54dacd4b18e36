"""A match's frames, kept so that it can be watched again without its rules.

Format 1 is a zlib stream of JSON lines, one a frame: `[public frame, secrets by seat or null]`.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import Raw

from games.core.contract import View

FORMAT = 1

_lines = msgspec.json.Decoder(tuple[Raw, Raw])


class Recorder:
    """Compresses as the match goes, so that its end costs no more than any other moment."""

    def __init__(self) -> None:
        # A small window: frames resemble only their neighbours, and every room has one of these.
        self._stream = zlib.compressobj(wbits=13, memLevel=5)
        self._data = bytearray()

    def add(self, frame: str, secrets: Sequence[View | None] | None = None) -> None:
        line = b"[%b,%b]\n" % (frame.encode(), msgspec.json.encode(secrets))
        self._data += self._stream.compress(line)

    def finish(self) -> bytes:
        return bytes(self._data + self._stream.flush())


class Recording(NamedTuple):
    """Still as JSON, to be passed on without being parsed."""

    frames: list[Raw]
    secrets: list[Raw] | None  # one entry a frame; None if the game has none


def read_recording(data: bytes) -> Recording:
    lines = _lines.decode_lines(zlib.decompress(data))
    secrets = [secret for _, secret in lines]
    kept_secrets = any(bytes(secret) != b"null" for secret in secrets)
    return Recording([frame for frame, _ in lines], secrets if kept_secrets else None)
