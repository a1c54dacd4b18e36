"""Compares a .po file with the text that is marked in the source, and brings it up to date."""

from collections.abc import Iterator
from copy import copy
from pathlib import Path

import django
import polib

from games import catalogues

KEPT_HEADERS = {"Language", "Language-Team", "Last-Translator", "Content-Type", "Plural-Forms"}


def faults(po: Path, marked: polib.POFile) -> Iterator[str]:
    catalogue = _read_or_begin(po)
    forms, entries = catalogues.plural_forms(catalogue), _by_key(catalogue)
    for key, wanted in _by_key(marked).items():
        entry = entries.pop(key, None)
        if entry is None or entry.msgid_plural != wanted.msgid_plural:
            yield f"{wanted.msgid!r} is missing"
        elif fault := catalogues.fault_in(entry, forms):
            yield f"{entry.msgid!r} {fault}"
    for entry in [*entries.values(), *catalogue.obsolete_entries()]:
        yield f"{entry.msgid!r} is not used"


def update(po: Path, marked: polib.POFile) -> None:
    """The file holds no date, line number or guess, so it changes only when the text does."""
    old, new = _read_or_begin(po), polib.POFile(wrapwidth=0)
    new.header = old.header
    new.metadata = {name: value for name, value in old.metadata.items() if name in KEPT_HEADERS}
    forms, entries = range(len(catalogues.plural_forms(old))), _by_key(old)
    for key, wanted in _by_key(marked).items():
        entry, known = copy(wanted), entries.get(key, polib.POEntry())
        entry.tcomment = known.tcomment
        entry.flags = ["fuzzy"] * known.fuzzy + wanted.flags
        if entry.msgid_plural:
            entry.msgstr_plural = {form: known.msgstr_plural.get(form, "") for form in forms}
        else:
            entry.msgstr = known.msgstr
        new.append(entry)
    if new or po.exists():
        po.parent.mkdir(parents=True, exist_ok=True)
        catalogues.write_in_one_step(po, str(new).encode())


def _by_key(catalogue: polib.POFile) -> dict[tuple[str | None, str], polib.POEntry]:
    return {(entry.msgctxt, entry.msgid): entry for entry in catalogue if not entry.obsolete}


def _read_or_begin(po: Path) -> polib.POFile:
    """A new file takes its rule for plurals from Django's own catalogue of that language."""
    if po.exists():
        return catalogues.read(po)
    locale, catalogue = catalogues.locale_of(po), polib.POFile()
    folder = Path(django.__file__).with_name("conf") / "locale"
    names = (locale, locale.partition("_")[0], "en")
    files = (catalogues.file_for(folder, name, catalogues.SERVER) for name in names)
    djangos = polib.pofile(str(next(filter(Path.exists, files))))
    catalogue.metadata = {
        "Language": locale,
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": djangos.metadata.get("Plural-Forms", catalogues.ENGLISH_PLURALS),
    }
    return catalogue
