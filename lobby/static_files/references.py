"""Follows the references from one script or style sheet to another, in games' files too."""

import posixpath
import re
from collections.abc import Mapping

from django.conf import settings

_STATIC = re.escape(settings.STATIC_URL.encode())
_ABSOLUTE = re.compile(rb"""(\b(?:from|import|url)\s*\(?\s*["'`]?)""" + _STATIC)
_SCRIPT_IMPORT = re.compile(rb"""\b(?:from|(?<!@)import)\s*["'](\.\.?/|%b)([^"']+)""" % _STATIC)
_COMMENT = rb"/\*(?s:.*?)\*/"
_SHEET_IMPORT = re.compile(rb"""(?>\s+|%b)*+@import ["']([\w.-]+)["'];""" % _COMMENT)
_MUST_COME_FIRST = re.compile(rb"@(?:import|charset|namespace)\b", re.IGNORECASE)


def with_versioned_imports(source: bytes, base_url: str) -> bytes:
    """Point what a file imports from /static/ at the addresses that browsers keep."""
    return _ABSOLUTE.sub(rb"\1" + base_url.encode(), source)


def imported_scripts(entry: str, files: Mapping[str, bytes]) -> list[str]:
    """Return the scripts that a script names. It is a guess, good only for fetching them early."""
    names = []
    for start, rest in _SCRIPT_IMPORT.findall(re.sub(_COMMENT, b"", files[entry])):
        folder = posixpath.join(posixpath.dirname(entry), start.decode())
        path = rest.decode(errors="replace")
        names.append(posixpath.normpath(folder + path if start.startswith(b".") else path))
    return [name for name in names if name in files and name.endswith((".js", ".mjs"))]


def join_sheets(name: str, files: Mapping[str, bytes], importers: tuple[str, ...] = ()) -> bytes:
    """Replace a sheet's imports with their rules, if they are all plain and in its own folder.

    In any other case a relative `url()` or the order of the rules could change, so it stays as is.
    """
    source, parts, end = files[name], [], 0
    while found := _SHEET_IMPORT.match(source, end):
        other, end = posixpath.join(posixpath.dirname(name), found[1].decode()), found.end()
        if other not in files or other in (*importers, name):
            return source
        parts.append(join_sheets(other, files, (*importers, name)).removeprefix(b"\xef\xbb\xbf"))
    joined = b"\n".join([*parts, source[end:]])
    return source if _MUST_COME_FIRST.search(joined) else joined
