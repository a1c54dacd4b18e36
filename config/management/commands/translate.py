"""`playhall translate [GAME]`: brings the .po files up to date with the source, or checks them."""

import re
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf.locale import LANG_INFO
from django.core.management import BaseCommand, CommandError
from django.utils.translation import to_language, to_locale

from config.tools.translating import extraction, merging
from games import catalogues, registry
from lobby.languages.compiling import site_folder

MOST_SHOWN = 20  # A new language lacks every entry.


class Command(BaseCommand):
    help = "Adds new text to the .po files of the site or a game, and removes what is not used."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", nargs="?", help="a package or a folder (default: the site)")
        parser.add_argument(
            "--language",
            action="append",
            default=[],
            metavar="CODE",
            help="only this language, such as fr or pt-BR, which is added if it is new",
        )
        parser.add_argument(
            "--check", action="store_true", help="change nothing, and fail unless all is translated"
        )

    def handle(
        self, *args: str, game: str | None, language: list[str], check: bool, **options: Any
    ) -> None:
        folder, sources = _place(game)
        locales = [*map(_locale, language)] or _locales_in(folder) or _locales_in(site_folder())
        marked, count = extraction.extract(sources), 0
        try:
            for locale in locales:
                for domain, entries in marked.items():
                    po = catalogues.file_for(folder, locale, domain)
                    if not check:
                        merging.update(po, entries)
                    count += self._report(po, list(merging.faults(po, entries)))
        except (catalogues.CatalogueError, OSError) as error:
            raise CommandError(error) from None
        if check and count:
            raise CommandError("Run this without --check, and then translate or mend the entries.")

    def _report(self, po: Path, faults: list[str]) -> int:
        if faults or po.exists():
            self.stdout.write(f"{po}: {f'{len(faults)} to do' if faults else 'complete'}")
        for fault in faults[:MOST_SHOWN]:
            self.stdout.write(f"  {fault}")
        return len(faults)


def _place(game: str | None) -> tuple[Path, extraction.Sources]:
    folder = registry.locate(game.strip())[1] if game else None
    if folder is None or folder.parent == registry.BUILT_IN:  # The site's files hold their text.
        return site_folder(), extraction.site_sources()
    return folder / "locale", extraction.game_sources(folder)


def _locales_in(folder: Path) -> list[str]:
    return sorted({catalogues.locale_of(po) for po in catalogues.files_in(folder)})


def _locale(typed: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", code := to_language(typed.strip())):
        raise CommandError(f"{typed!r} is not a language's code, such as fr, pt-BR or zh-Hans.")
    # Django serves zh-CN as zh-Hans. Files under the first name would hide those, or go unread.
    return to_locale(LANG_INFO.get(code, {}).get("fallback", [code])[0])
