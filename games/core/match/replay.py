"""A match's frames, kept so that it can be watched again without its rules.

Format 1 is gzip, in any number of members, over JSON lines. Each line is a frame:
`[public frame, secrets by seat or null]`.
"""

import zlib
from collections.abc import Sequence
from gzip import GzipFile
from io import BytesIO
from typing import NamedTuple

import msgspec
from msgspec import Raw

from games.core.contract import View

FORMAT = 1
MEMBER_BYTES = 8192  # of lines
REEL_BYTES = 6000  # of members
GZIP = 16 + 13  # zlib's way to ask for gzip, with a window of one member

_lines = msgspec.json.Decoder(tuple[Raw, Raw])


class Reel(NamedTuple):
    """A stretch of a live match's replay. The replay is its reels, joined."""

    data: bytes
    frames: int


class Recorder:
    """Packs frames as the match goes and hands them out, so that memory does not grow with it."""

    def __init__(self) -> None:
        self.to_skip = 0  # frames that a rebuilt match has in its stored reels
        self._lines = bytearray()
        self._members = bytearray()
        self._frames = self._packed_frames = 0  # since the last reel

    def add(self, frame: str, secrets: Sequence[View | None] | None = None) -> None:
        if self.to_skip:
            self.to_skip -= 1
            return
        told = msgspec.json.encode(secrets) if secrets else b"null"
        self._lines += b"[%b,%b]\n" % (frame.encode(), told)
        self._frames += 1
        if len(self._lines) >= MEMBER_BYTES:
            self._pack()

    def take_reel(self) -> Reel | None:
        if len(self._members) < REEL_BYTES:
            return None
        reel = Reel(bytes(self._members), self._packed_frames)
        self._members.clear()
        self._frames, self._packed_frames = self._frames - reel.frames, 0
        return reel

    def finish(self) -> bytes:
        """All that no reel has taken."""
        self._pack()
        return bytes(self._members)

    def _pack(self) -> None:
        # A compressor of its own: one that a room kept would take more memory than its sockets.
        packer = zlib.compressobj(level=2, wbits=GZIP, memLevel=5)
        self._members += packer.compress(self._lines) + packer.flush()
        self._lines.clear()
        self._packed_frames = self._frames


class Recording(NamedTuple):
    """Still as JSON, to be passed on without being parsed."""

    frames: list[Raw]
    secrets: list[Raw] | None  # one entry a frame; None if the game has none


def read_recording(data: bytes) -> Recording:
    lines = _lines.decode_lines(GzipFile(fileobj=BytesIO(data)).read())
    secrets = [secret for _, secret in lines]
    kept_secrets = any(bytes(secret) != b"null" for secret in secrets)
    return Recording([frame for frame, _ in lines], secrets if kept_secrets else None)
