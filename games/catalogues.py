"""Compiles and loads the .po files of the site and of games, without gettext's programs.

The wheel's build runs this file by itself, so it imports nothing from Playhall or Django.
"""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from gettext import GNUTranslations, c2py
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import polib

logger = logging.getLogger(__name__)

SERVER, BROWSER = "django", "djangojs"  # A language has one file for each of these domains.
ENGLISH_PLURALS = "nplurals=2; plural=(n != 1);"

_PLURALS = re.compile(r"\s*nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+);?\s*")
_WHOLE_LINE = re.compile(r'#.*|(?:msg\w+(?:\[\d\])?\s+)?"(?:[^"\\]|\\.)*"|')
_PLACEHOLDER = re.compile(r"%%|%(?:\(\w+\))?[\d.]*[sdfr]|\{\w*\}")
_UNNAMED = re.compile(r"%[^(]+|\{\}")
_UNREAD_FOLDER = re.compile(r"zh(?!_Han[st]$).*|.*-.*")  # Django never looks under such a name.
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


class CatalogueError(Exception):
    """A .po file cannot be read. The message names the file and the cause."""


class Catalogues:
    """A game's `locale` folder, which is read whole at once so that a fault shows at the start."""

    def __init__(self, folder: Path) -> None:
        self._compiled = {(locale_of(po), po.stem): compiled(po) for po in files_in(folder)}

    def get(self, locale: str, domain: str) -> GNUTranslations | None:
        data = self._compiled.get((locale, domain))
        return opened(data) if data else None


def file_for(folder: Path, locale: str, domain: str) -> Path:
    return folder / locale / "LC_MESSAGES" / f"{domain}.po"


def files_in(folder: Path) -> list[Path]:
    return sorted(po for po in folder.glob("*/LC_MESSAGES/*.po") if po.stem in (SERVER, BROWSER))


def locale_of(po: Path) -> str:
    return po.parent.parent.name


def read(po: Path) -> polib.POFile:
    if _UNREAD_FOLDER.fullmatch(locale_of(po)):
        raise CatalogueError(f"Cannot use {po}: Name its folder like pt_BR, zh_Hans or zh_Hant.")
    try:
        text = po.read_text("utf-8-sig")
        # polib would take a line that lacks its closing quotation mark, and drop its last letter.
        for number, line in enumerate(text.split("\n"), 1):
            if not _WHOLE_LINE.fullmatch(line.strip()):
                raise ValueError(f'Line {number} is not a comment or a text in "straight quotes"')
        catalogue = polib.pofile(text, wrapwidth=0)
        plural_forms(catalogue)
    except UnicodeDecodeError:
        raise CatalogueError(f"Cannot read {po}: Save it as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise CatalogueError(f"Cannot read {po}: {error}.") from None
    catalogue.metadata["Content-Type"] = "text/plain; charset=UTF-8"
    return catalogue


def plural_forms(catalogue: polib.POFile) -> list[int]:
    """Return, for each plural form, how many of the numbers below 200 take it."""
    found = _PLURALS.fullmatch(catalogue.metadata.get("Plural-Forms", ENGLISH_PLURALS))
    with suppress(ValueError, ArithmeticError):
        if found:
            taken, forms = Counter(map(c2py(found[2]), range(200))), range(int(found[1]))
            if taken.keys() <= set(forms):
                return [taken[form] for form in forms]
    raise ValueError(f"Its Plural-Forms must be a rule such as {ENGLISH_PLURALS!r}")


def fault_in(entry: polib.POEntry, forms: list[int]) -> str | None:
    """Say why an entry cannot be shown. `forms` is what `plural_forms` returns for its file."""
    if entry.fuzzy:
        return "is marked fuzzy"
    if not (entry.msgstr + "".join(entry.msgstr_plural.values())).strip():
        return "is not translated"
    if not entry.msgid_plural:
        return next(_differences(entry.msgstr, entry.msgid, entry.msgid, False), None)
    for form, numbers in enumerate(forms):
        if not (text := entry.msgstr_plural.get(form, "")).strip():
            return f"lacks the plural form {form}"
        for difference in _differences(text, entry.msgid, entry.msgid_plural, numbers == 1):
            return f"{difference} in the plural form {form}"
    return None


def _differences(text: str, one: str, many: str, is_one_number: bool) -> Iterator[str]:
    """A plural form that stands for a single number may say that number in a word."""
    found, needed = _placeholders(text), _placeholders(many)
    for extra in sorted({*found} - {*needed, *_placeholders(one)}):
        yield f"has {extra}, which the English lacks"
    missing = {*needed} - {*found}
    counts = {each for each in needed if each.startswith("%(count)")} or {*needed}
    if not (is_one_number and len(missing) == 1 and missing <= counts):
        yield from (f"lacks {each}" for each in sorted(missing))
    unnamed = list(filter(_UNNAMED.fullmatch, needed))
    if list(filter(_UNNAMED.fullmatch, found)) != unnamed:
        yield f"must have {' and '.join(unnamed)} as often as the English, and in its order"
    rest, english_rest = (_PLACEHOLDER.sub("", each) for each in (text, many))
    for sign in "%{}" if any(each[0] == "{" for each in needed) else "%":
        if sign in rest and sign not in english_rest:
            yield f"has a {sign} that is no placeholder (write {sign * 2} for the sign)"
    if sorted(_TAG.findall(text)) not in (sorted(_TAG.findall(each)) for each in (one, many)):
        yield "has other HTML tags than the English"


def _placeholders(text: str) -> list[str]:
    return [each for each in _PLACEHOLDER.findall(text) if each != "%%"]


def compiled(po: Path) -> bytes:
    """Return the content of a .mo file. The one beside `po` is used if it was made from it.

    A faulty entry is left out, so that it shows in English and cannot make a page fail.
    """
    with suppress(OSError):
        if _digest(po).encode() in (saved := po.with_suffix(".mo").read_bytes()):
            return saved
    source, usable = read(po), polib.POFile()
    usable.metadata = source.metadata | {"X-Source-Digest": _digest(po)}
    forms = plural_forms(source)
    for entry in source.translated_entries():
        if fault := fault_in(entry, forms):
            logger.warning("%s: %r %s, so it is shown in English.", po, entry.msgid, fault)
        else:
            usable.append(entry)
    return usable.to_binary()


def save(po: Path, data: bytes) -> None:
    """Bring the .mo file up to date."""
    mo = po.with_suffix(".mo")
    if not mo.is_file() or mo.read_bytes() != data:
        write_in_one_step(mo, data)


def write_in_one_step(file: Path, data: bytes) -> None:
    """Another process never reads half of the file, and an interruption loses no translation."""
    draft = file.with_suffix(f".{os.getpid()}.mo")
    try:
        draft.write_bytes(data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


@cache
def opened(data: bytes) -> GNUTranslations:
    return GNUTranslations(BytesIO(data))


def load(po: Path) -> GNUTranslations:
    """A file that does not exist gives a catalogue without entries."""
    return opened(compiled(po) if po.is_file() else polib.POFile().to_binary())


def _digest(po: Path) -> str:
    return sha256(po.read_bytes()).hexdigest()
