"""A match's frames, kept so that it can be watched again without its rules.

Format 1 is gzip, in any number of members, over JSON lines. Each line is a frame:
`[public frame, secrets by seat or null]`.
"""

import zlib
from collections.abc import Iterator, Sequence
from gzip import GzipFile
from io import BytesIO
from typing import NamedTuple

import msgspec
from msgspec import Raw

from games.core.contract import View

FORMAT = 1
MEMBER_BYTES = 8192  # Lines are compressed into a gzip member once they reach this size.
CHUNK_BYTES = 6000  # Members are stored as a chunk once they reach this size.
GZIP = 16 + 13  # This asks zlib for gzip, with a window as large as one member.

_lines = msgspec.json.Decoder(tuple[Raw, Raw])


class Chunk(NamedTuple):
    """Whole lines of a replay, which is its chunks in order, followed by its end."""

    data: bytes
    frames: int


class Recorder:
    """Compresses frames and hands them out in chunks, so that memory does not grow with time."""

    def __init__(self) -> None:
        self.to_skip = 0  # This counts a rebuilt match's frames that are in stored chunks.
        self.chunks_outdated = False  # If true, the stored chunks have to be deleted.
        self._has_chunks = False
        self._lines = bytearray()
        self._members = bytearray()
        self._frames = 0  # This counts from the last chunk.
        self._chunks: list[Chunk] = []  # A rebuilt match may fill many before any is taken.

    def add(self, frame: str, secrets: Sequence[View | None] | None = None) -> None:
        if self.to_skip:
            self.to_skip -= 1
            self._has_chunks = True
            return
        encoded = msgspec.json.encode(secrets) if secrets else b"null"
        self._lines += b"[%b,%b]\n" % (frame.encode(), encoded)
        self._frames += 1
        if len(self._lines) >= MEMBER_BYTES:
            self._pack()

    def start_again(self) -> None:
        """Forget every frame that has been added."""
        self.chunks_outdated |= self._has_chunks
        self._lines.clear()
        self._members.clear()
        self._chunks.clear()
        self._has_chunks, self._frames = False, 0

    def take_chunks(self) -> list[Chunk]:
        chunks, self._chunks = self._chunks, []
        self._has_chunks |= bool(chunks)
        return chunks

    def finish(self) -> bytes:
        """Return the end of the replay, which is all that has not been taken."""
        self._pack()
        end = b"".join([*(chunk.data for chunk in self._chunks), self._members])
        self._chunks, self._members = [], bytearray()
        return end

    def _pack(self) -> None:
        # The compressor is not kept, as it would take more memory than the room's sockets do.
        packer = zlib.compressobj(level=2, wbits=GZIP, memLevel=5)
        self._members += packer.compress(self._lines) + packer.flush()
        self._lines.clear()
        if len(self._members) >= CHUNK_BYTES:
            self._chunks.append(Chunk(bytes(self._members), self._frames))
            self._members.clear()
            self._frames = 0


def read_lines(data: bytes) -> Iterator[tuple[Raw, Raw]]:
    """Yield each frame with its secrets, both still as JSON, without unzipping all at once."""
    return map(_lines.decode, GzipFile(fileobj=BytesIO(data)))


class Recording(NamedTuple):
    """The frames and secrets are still JSON, to be passed on without being parsed."""

    frames: list[Raw]
    secrets: list[Raw] | None  # It has an entry for each frame, or is None if there are no secrets.


def read_recording(data: bytes) -> Recording:
    lines = list(read_lines(data))
    secrets = [secret for _, secret in lines]
    kept_secrets = any(bytes(secret) != b"null" for secret in secrets)
    return Recording([frame for frame, _ in lines], secrets if kept_secrets else None)
