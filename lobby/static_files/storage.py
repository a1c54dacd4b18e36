"""The two sources of static files: a snapshot for a site, and the disk itself for development."""

import gzip
from hashlib import sha256
from mimetypes import MimeTypes
from pathlib import Path, PurePosixPath
from typing import NamedTuple, cast
from urllib.parse import quote

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.storage import Storage, storages

from lobby.languages.scripts import catalogue_names, catalogue_script
from lobby.static_files.modules import join_modules
from lobby.static_files.references import imported_scripts, join_sheets, with_versioned_imports

OWN_SCRIPTS = "client/"
LARGEST_COMPRESSED = 1024 * 1024  # A larger file would hold up the event loop.

# A `MimeTypes` of our own ignores the system's table, in which Windows may call a script text.
TYPES = MimeTypes().types_map[True] | {
    **dict.fromkeys([".js", ".mjs"], "text/javascript"),
    ".ts": "text/plain",
    ".map": "application/json",
    ".webp": "image/webp",
    ".ogg": "audio/ogg",
    ".m4a": "audio/mp4",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


class File(NamedTuple):
    content_type: str
    body: bytes
    gzipped: bytes | None = None


class SiteStorage(Storage):
    version = ""
    """The folder in the addresses that browsers may keep for good, if there are such addresses."""

    def url(self, name: str | None) -> str:
        return f"{settings.STATIC_URL}{self.version}{quote(name or '')}"

    def get(self, name: str) -> File | None:
        raise NotImplementedError

    def has(self, name: str, source: Path) -> bool:
        """Whether a page may refer to `name`, whose place on the disk is `source`."""
        raise NotImplementedError

    def scripts_needed_by(self, url: str) -> list[str]:
        """Return the addresses of a script and of what it is known to import."""
        return [url]


class LiveStorage(SiteStorage):
    """Gives each file as it is on the disk now, so that edits and stack traces are exact."""

    def get(self, name: str) -> File | None:
        if language := catalogue_names().get(name):
            return File(_content_type(name), catalogue_script(language))
        try:
            found = finders.find(name)
        except (SuspiciousFileOperation, ValueError):
            return None
        if not found or not Path(found).is_file():
            return None
        return File(_content_type(name), Path(found).read_bytes())

    def has(self, name: str, source: Path) -> bool:
        return source.is_file()


class SnapshotStorage(SiteStorage):
    """Reads every file once, so that an upgrade on the disk changes nothing until a restart.

    The version is one hash of all the files. As it is a folder in their addresses, relative imports
    and `url()` stay within the version without being rewritten.
    """

    def __init__(self) -> None:
        self._sources = {name: catalogue_script(code) for name, code in catalogue_names().items()}
        for finder in finders.get_finders():
            for path, folder in finder.list([".*"]):
                name = Path(getattr(folder, "prefix", None) or "", path).as_posix()
                self._sources.setdefault(name, Path(folder.path(path)).read_bytes())
        # What is served also depends on the code that joins the files.
        code = {file.name: file.read_bytes() for file in Path(__file__).parent.glob("*.py")}
        digest = sha256()
        for name, content in sorted((self._sources | code).items()):
            digest.update(f"{name!a} {len(content)} ".encode() + content)
        self.version = f"v-{digest.hexdigest()[:16]}/"
        self._files: dict[str, File] = {}
        self._needed: dict[str, list[str]] = {}

    def get(self, name: str) -> File | None:
        if name in self._sources and name not in self._files:
            self._files[name] = _compressed(File(_content_type(name), self._prepare(name)))
        return self._files.get(name)

    def has(self, name: str, source: Path) -> bool:
        return name in self._sources

    def scripts_needed_by(self, url: str) -> list[str]:
        if url not in self._needed:
            names = [url.removeprefix(self.url(""))]
            for name in names:  # The list grows as it is read.
                if not name.startswith(OWN_SCRIPTS):  # These bring their imports with them.
                    imported = dict.fromkeys(imported_scripts(name, self._sources))
                    names += [each for each in imported if each not in names]
            self._needed[url] = [self.url(name) for name in names]
        return self._needed[url]

    def _prepare(self, name: str) -> bytes:
        if name.startswith(OWN_SCRIPTS) and name.endswith(".js"):
            return join_modules(name, lambda n: self._sources[n].decode(), self.version).encode()
        if name.endswith((".js", ".mjs")):
            return with_versioned_imports(self._sources[name], self.url(""))
        if name.endswith(".css"):
            return with_versioned_imports(join_sheets(name, self._sources), self.url(""))
        return self._sources[name]


def site_storage() -> SiteStorage:
    return cast(SiteStorage, storages["staticfiles"])


def _content_type(name: str) -> str:
    kind = TYPES.get(PurePosixPath(name).suffix.lower(), "application/octet-stream")
    return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind


def _compressed(file: File) -> File:
    if len(file.body) > LARGEST_COMPRESSED:
        return file
    gzipped = gzip.compress(file.body, mtime=0)
    return file._replace(gzipped=gzipped) if len(gzipped) < 0.9 * len(file.body) else file
