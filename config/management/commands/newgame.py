"""`playhall newgame PATH`: a small working game, to turn into one's own."""

import json
import os
import shlex
import sys
from argparse import ArgumentParser
from keyword import iskeyword
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.text import capfirst, slugify

import games
from games import registry
from games.declarations import RESERVED_SLUGS

STARTERS = registry.HOME / "starters"
MESSAGE = """\
Wrote {title} in {entry}. Its rules are in rules.py.

Check it:         playhall checkgame {entry}
Play every seat:  {with_it_alone} playhall serve --dev
Put it online:    {with_all_games} playhall serve"""


class Command(BaseCommand):
    help = "Writes a small working game, with a renderer and a test, in a new folder."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", help="the folder to make; its name becomes the game's")
        parser.add_argument("--ticked", action="store_true", help="real time instead of turns")

    def handle(self, *args: str, path: str, ticked: bool, **options: Any) -> None:
        folder = registry.folder_named(path)
        title = capfirst(" ".join(folder.name.replace("_", " ").replace("-", " ").split()))
        slug = slugify(title)[:50] or "new-game"  # The name may have no Latin letter.
        entry = _entry(folder)
        if slug in (*RESERVED_SLUGS, *registry.built_in_names()):
            raise CommandError(f"Playhall uses the name {slug!r} itself. Choose another.")
        if "," in entry:
            raise CommandError("Choose a path without a comma, which PLAYHALL_GAMES splits at.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(not each.name.startswith(".") for each in folder.iterdir()):  # .git is allowed.
                raise CommandError(f"{folder} is not empty, so nothing was written.")
            for name, text in _files(ticked, slug, title or "New game").items():
                (folder / name).parent.mkdir(exist_ok=True)
                with (folder / name).open("x", encoding="utf-8") as file:
                    file.write(text)
        except OSError as error:
            raise CommandError(f"Cannot make {error.filename}: {error.strerror}.") from None
        message = MESSAGE.format(
            title=title,
            entry=_quoted(entry),
            with_it_alone=_with_games(entry),
            with_all_games=_with_games(*settings.PLAYHALL_GAMES, entry),
        )
        self.stdout.write(message)


def _with_games(*entries: str) -> str:
    """What sets PLAYHALL_GAMES for the command after it: in PowerShell on Windows, or in sh."""
    assignment = f"PLAYHALL_GAMES={_quoted(','.join(dict.fromkeys(entries)))}"
    return f"$env:{assignment};" if sys.platform == "win32" else assignment


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'" if sys.platform == "win32" else shlex.quote(text)


def _files(ticked: bool, slug: str, title: str) -> dict[Path, str]:
    files = {
        file.relative_to(starter): file.read_text("utf-8")
        for starter in (STARTERS / ("ticked" if ticked else "turn"), STARTERS / "shared")
        for file in starter.rglob("*")
        if file.suffix in (".py", ".js", ".css")
    }
    # With this file, pytest would import the folder in place of a library of the same name.
    del files[Path("__init__.py")]
    rules, name = files[Path("rules.py")], slug.title().replace("-", "")
    if name.isidentifier() and not iskeyword(name) and name not in [*games.__all__, "Sequence"]:
        rules = rules.replace("class Rules(", f"class {name}(")
    rules = rules.replace('"new-game"', json.dumps(slug))
    files[Path("rules.py")] = rules.replace('"New game"', json.dumps(title, ensure_ascii=False))
    # pytest refuses two test files of one name, as a folder of several games would have.
    files[Path(f"tests/test_{slug.replace('-', '_')}.py")] = files.pop(Path("tests/test_rules.py"))
    files[Path("jsconfig.json")] = json.dumps(_editor_settings(), indent=2) + "\n"
    return files


def _editor_settings() -> dict[str, object]:
    """Settings that show an editor, or `tsc -p`, the types of what a renderer imports."""
    site = Path(str(settings.STATICFILES_DIRS[0])).as_posix()
    return {
        "compilerOptions": {
            "checkJs": True,
            "target": "es2023",
            "module": "es2022",
            "moduleResolution": "bundler",
            "strict": True,
            "noImplicitAny": False,
            "paths": {f"{settings.STATIC_URL}*": [f"{site}/*"]},
        },
        "include": ["static"],
    }


def _entry(folder: Path) -> str:
    """The folder as PLAYHALL_GAMES takes it. "./" marks it as a path, not a name or option."""
    here = Path.cwd()
    return f".{os.sep}{folder.relative_to(here)}" if here in folder.parents else str(folder)
