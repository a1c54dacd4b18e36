"""Finds the text that is marked for translation, with Django's makemessages."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import polib
from django.core.management import call_command
from django.core.management.commands import makemessages

from config.tools.dev.watch import NOT_SOURCE
from games import registry
from games.catalogues import BROWSER, SERVER
from lobby.languages.compiling import site_folder

SUFFIXES = {SERVER: ["py", "html"], BROWSER: ["js", "mjs"]}
# The tools for developers stay English, and a new game brings its own catalogues.
ENGLISH_ONLY = ("config/tools/", "games/starters/", "templates/contest/")

Sources = Mapping[str, Path]  # The keys are the names by which a .po file refers to the files.


class _MakeMessages(makemessages.Command):
    settings_available = False  # With settings, it would also write into the site's own folder.


def site_sources() -> Sources:
    packages, assets = registry.HOME.parent, site_folder().parent
    homes = dict.fromkeys(["config", "games", "lobby"], packages)
    homes |= dict.fromkeys(["static", "templates"], assets)
    # In a wheel, the last two are inside `config`, and their later names replace the earlier.
    names = {
        file: file.relative_to(home).as_posix()
        for folder, home in homes.items()
        for file in _source_files(home / folder)
    }
    return {name: file for file, name in names.items() if not name.startswith(ENGLISH_ONLY)}


def game_sources(folder: Path) -> Sources:
    return {file.relative_to(folder).as_posix(): file for file in _source_files(folder)}


def _source_files(folder: Path) -> Iterator[Path]:
    for entry in folder.glob("[!.]*"):
        if not entry.is_dir():
            if any(entry.suffix[1:] in suffixes for suffixes in SUFFIXES.values()):
                yield entry
        elif entry.name not in {*NOT_SOURCE, "tests", "locale"}:
            yield from _source_files(entry)


def extract(sources: Sources) -> dict[str, polib.POFile]:
    """Return each domain's entries. The work is done on a copy, as makemessages writes files."""
    with TemporaryDirectory() as copy, chdir(copy):
        Path("locale").mkdir()
        for name, file in sources.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, name)
        return {domain: _extract(domain) for domain in SUFFIXES}


def _extract(domain: str) -> polib.POFile:
    options = {"all": True, "keep_pot": True, "add_location": "file", "verbosity": 0}
    call_command(_MakeMessages(), domain=domain, extensions=SUFFIXES[domain], **options)
    template = Path(f"locale/{domain}.pot")
    return polib.pofile(template.read_text("utf-8")) if template.is_file() else polib.POFile()
