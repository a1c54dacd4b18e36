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
HEADER = zlib.compress(b"")[:2]
RUN_BYTES = 8192

_lines = msgspec.json.Decoder(tuple[Raw, Raw])


class Recorder:
    """Compresses as the match goes, so that its end costs no more than any other moment.

    Frames are packed in runs, each by a compressor of its own: one that a room kept would take
    more memory than the room's sockets.
    """

    def __init__(self) -> None:
        self._data = bytearray(HEADER)
        self._checksum = zlib.adler32(b"")
        self._run = bytearray()

    def add(self, frame: str, secrets: Sequence[View | None] | None = None) -> None:
        told = msgspec.json.encode(secrets) if secrets else b"null"
        self._run += b"[%b,%b]\n" % (frame.encode(), told)
        if len(self._run) >= RUN_BYTES:
            self._pack(zlib.Z_SYNC_FLUSH)

    def finish(self) -> bytes:
        self._pack(zlib.Z_FINISH)
        return bytes(self._data + self._checksum.to_bytes(4))

    def _pack(self, ending: int) -> None:
        packer = zlib.compressobj(level=2, wbits=-13, memLevel=5)
        self._data += packer.compress(self._run) + packer.flush(ending)
        self._checksum = zlib.adler32(self._run, self._checksum)
        self._run.clear()


class Recording(NamedTuple):
    """Still as JSON, to be passed on without being parsed."""

    frames: list[Raw]
    secrets: list[Raw] | None  # one entry a frame; None if the game has none


def read_recording(data: bytes) -> Recording:
    lines = _lines.decode_lines(zlib.decompress(data))
    secrets = [secret for _, secret in lines]
    kept_secrets = any(bytes(secret) != b"null" for secret in secrets)
    return Recording([frame for frame, _ in lines], secrets if kept_secrets else None)
