"""`playhall roster FILE`: accounts and login cards from a class list."""

import os
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import IntegrityError
from django.urls import reverse

from lobby.rooms.codes import spaced_code
from lobby.roster import cards, files
from lobby.roster.columns import read_names
from lobby.roster.plan import Entry, find_group, make_plan
from lobby.roster.sheet import render_sheet


def _columns(typed: str) -> list[int]:
    numbers = typed.replace(",", " ").split()
    if not numbers or not all(number.isdecimal() and int(number) for number in numbers):
        raise ArgumentTypeError("give column numbers, counted from 1, such as 2,1")
    return [int(number) - 1 for number in numbers]


class Command(BaseCommand):
    help = "Makes accounts from a class list, and prints each new pupil's name and login code."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE", help="CSV or text in UTF-8, or an .xlsx workbook.")
        add(
            "--group",
            metavar="NAME",
            help="Put the pupils in this group, which is made if need be.",
        )
        add("--dry-run", action="store_true", help="Only print the names that were read.")
        add("--columns", type=_columns, default=[], metavar="N,N", help="The given name's first.")
        add("--sheet", default="", metavar="NAME", help="The sheet of a workbook to read.")
        add("--mend", action="store_true", help="Use the suggestion where a name cannot be had.")
        add("--join", action="store_true", help="Add pupils with cards from other groups' lists.")
        add("--renew", action="store_true", help="Also replace the cards that listed pupils have.")
        add(
            "--cards", type=Path, metavar="FILE", help="Write cards to print to this new HTML file."
        )
        add("--url", default=settings.PLAYHALL_URL, help="The site's address, for the cards.")

    def handle(self, **options: Any) -> None:
        try:
            group = None if options["group"] is None else find_group(options["group"])
            names = self._read(options["file"], options["sheet"], options["columns"])
            entries = make_plan(names, group, join=options["join"])
            left_out = self._report(entries, mend=options["mend"])
            if options["dry_run"]:
                self.stdout.write("\n".join(names))
                return
            self._carry_out(
                entries, group, options["cards"], options["url"], renew=options["renew"]
            )
        except ValidationError as error:
            advice = " Use --sheet." if error.code == "sheets" else ""
            raise CommandError(f"{error.messages[0]}{advice}") from None
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}.") from None
        except IntegrityError:
            raise CommandError(
                "A name was taken meanwhile, so nothing was made. Try again."
            ) from None
        if left_out:
            raise CommandError(
                f"Left out: {left_out}. Change those names in the file, or use --mend to take the "
                "suggestions. Running the command again makes only the missing accounts."
            )

    def _note(self, words: str) -> None:
        self.stderr.write(words, style_func=str)  # It is no error, so it is not red.

    def _read(self, file: Path, sheet: str, columns: list[int]) -> list[str]:
        with file.open("rb") as opened:
            found = read_names(files.read_file(opened.read(files.MAX_BYTES + 1), sheet), columns)

        def described(chosen: Any) -> str:
            return ", ".join(f"{column + 1} ({found.labels[column]})" for column in chosen)

        if found.doubt:
            example = ",".join(str(column + 1) for column in found.columns)
            raise CommandError(
                f"{found.doubt} The columns with text are {described(found.labels)}. Add a header "
                "such as “First name” and “Last name”, or name the columns with the given name's "
                f"first, as in --columns {example}."
            )
        self._note(f"Names read: {len(found.names)}. Columns used: {described(found.columns)}.")
        for row in found.skipped:
            self._note(f"Line {row.line} was not read as a name: {', '.join(row.filled)}")
        return found.names

    def _report(self, entries: list[Entry], *, mend: bool) -> int:
        """Say which names cannot be had, and return how many pupils get no account."""
        for entry in (entry for entry in entries if entry.reason):
            words = [f"{entry.listed}: {entry.reason}"]
            if entry.name:
                words.append(f"{'Using' if mend else 'Suggestion:'} “{entry.name}”.")
            if entry.could_join:
                words.append("If this is the pupil from another group, use --join.")
            self._note(" ".join(words))
            entry.name = entry.name if mend else ""
        return sum(not entry.name and not entry.account for entry in entries)

    def _carry_out(
        self, entries: list[Entry], group: Group | None, file: Path | None, url: str, *, renew: bool
    ) -> None:
        if file:
            _prepare(file, url)
        issued: list[cards.Card] = []
        try:
            users, batch = cards.enrol(entries, group)
            issued += batch.cards()
            known = [entry.account for entry in entries if entry.account]
            if renew:
                issued += cards.renew(list(cards.usable().filter(user__in=known))).cards()
        finally:  # The codes cannot be shown again, so those that were issued must come out.
            for card in issued:
                self.stdout.write(f"{card.name}\t{spaced_code(card.code)}")
            if file and issued:
                sheet = render_sheet(issued, url.rstrip("/") + reverse("card"), as_file=True)
                file.write_text(sheet, "utf-8")
            elif file:
                file.unlink()
        self._note(f"Accounts made: {len(users)}. Pupils who already had one: {len(known)}.")


def _prepare(file: Path, url: str) -> None:
    """Refuse before any account is made. An older file stays, as it has the only copy of codes."""
    site = urlsplit(url)
    if site.scheme not in ("http", "https") or not site.netloc or site.path.strip("/"):
        raise CommandError(
            "The cards need the address at which pupils reach the site. Set PLAYHALL_URL, or use "
            "--url, as in --url http://192.168.1.20:8000."
        )
    os.close(os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
