"""Turns a class list, which is text or an Excel workbook, into rows of tidy cells."""

import csv
import io
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import regex
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from lobby.accounts.names import name_key, tidy_name
from lobby.roster import words
from lobby.text import fill, joined
from lobby.text_files import UNICODE, read_text_file

MAX_NAMES = 500
MAX_BYTES = 2_000_000
MAX_UNPACKED_BYTES = 5_000_000
MAX_ROWS = 2 * MAX_NAMES  # Rows that are not empty. This leaves room for titles and totals.
MAX_LINES = 10_000
MAX_COLUMNS = 100
MAX_CELL = 200
EXCEL_ROWS = 1_048_576
HEADER_WITHIN = 30

SEPARATORS = "\t;|,\uff0c\u060c\u3001"  # The last three are Chinese and Arabic commas.
HOW_TO_SAVE = gettext_lazy("Save it as “Excel Workbook (.xlsx)” or as “CSV UTF-8”.")

# Spreadsheets and web pages leave these in a copied name. They are no part of its spelling.
_STRAY = regex.compile(r"[\p{Bidi_Control}\u00ad\u200b\u2060\ufeff]")
# These become spaces: control characters, a workbook's spelling of them, and <ada@example.org>.
_BLANK = regex.compile(r"\p{Cc}|_x000[9AD]_|<[^<>@]+@[^<>]+>")
# Programs write ="text" or 'text to stop a spreadsheet from changing it.
_GUARDED = regex.compile(r"""^="(.*)"$|^'(?=[=+@-])""")
_FAMILY_COMMA_GIVEN = regex.compile(r'[^,"]*\p{L}[^,"]*,[^,"\d@]+(, [JS]r\.?)?')


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def headings(self) -> dict[int, words.Heading]:
        found = {column: words.heading(cell) for column, cell in enumerate(self.cells) if cell}
        return {column: heading for column, heading in found.items() if heading}


def too_many() -> ValidationError:
    message = ngettext(
        "A list can have at most %(limit)d name. Split it, or delete its empty rows.",
        "A list can have at most %(limit)d names. Split it, or delete its empty rows.",
        MAX_NAMES,
    )
    return ValidationError(message % {"limit": MAX_NAMES})


def read_file(content: bytes, sheet: str = "") -> list[Row]:
    if len(content) > MAX_BYTES:
        message = _("The file is larger than %(limit)d MB. Save only the names, in a new file.")
        raise ValidationError(message % {"limit": MAX_BYTES // 1_000_000})
    if content.startswith(b"PK\x03\x04"):
        return _read_workbook(content, sheet)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise _resave(_("This is an old Excel file (.xls), or a file with a password."))
    if content.startswith((b"%PDF", b"{\\rtf")):
        raise _resave(_("This is a document, and not a spreadsheet or plain text."))
    # Each country has its own older encoding, and a wrong guess would misspell pupils' names.
    if (text := read_text_file(content, UNICODE)) is None:
        raise _resave(_("This file is not text in UTF-8."))
    return read_text(text)


def _resave(cause: str) -> ValidationError:
    return ValidationError(f"{cause} {HOW_TO_SAVE}")


def read_text(text: str) -> list[Row]:
    if "\0" in text:
        raise _resave(_("This file is not text in UTF-8."))
    if regex.match(r"\s*<[!?a-zA-Z]", text):
        raise _resave(_("This file is a web page or XML."))
    # A spreadsheet may end its file with a million empty rows.
    text = text.rstrip(f"{SEPARATORS} \r\n")
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None).readlines()
    if len(lines) > MAX_LINES:
        raise too_many()
    if lines and (stated := regex.match(r'"?sep=(.)"?\1*\s*$', lines[0], regex.IGNORECASE)):
        lines[0], separator = "\n", stated[1]
    else:
        separator = _separator(lines)
    return _rows(_split(lines, separator))


def _separator(lines: list[str]) -> str:
    """Return the character between the columns, or NUL if each line is one cell."""
    sample = list(islice((line for line in lines if regex.search(r"\w", line)), 2 * HEADER_WITHIN))
    sample = [line[: 10 * MAX_CELL] for line in sample]
    tables = {
        each: _rows(enumerate(csv.reader(sample, delimiter=each, skipinitialspace=True)))
        for each in SEPARATORS
    }
    split = {each: [row for row in rows if len(row.cells) > 1] for each, rows in tables.items()}
    # A header settles it. The commas come last, as they also stand inside names.
    for each, rows in split.items():
        if any(len(row.headings) > 1 for row in rows[:HEADER_WITHIN]):
            return each
    most = max(map(len, split.values()))
    best = next(each for each, rows in split.items() if len(rows) > most / 2 or not most)
    return "\0" if best == "," and _commas_are_in_names(sample) else best


def _commas_are_in_names(lines: list[str]) -> bool:
    """People write "Lovelace, Ada". A program puts a comma on every line, and no space after it."""
    with_comma = [line.strip() for line in lines if "," in line]
    pairs = [line for line in with_comma if _FAMILY_COMMA_GIVEN.fullmatch(line)]
    if len(with_comma) > len(lines) / 2:
        pairs = [line for line in pairs if ", " in line]
    return len(pairs) > len(with_comma) / 2


def _split(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    # The reader reaches the line that is added here unless a quotation mark is left open.
    reader, start = csv.reader([*lines, ""], delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > len(lines) and start <= len(lines):
                break
            yield start, cells
            start = reader.line_num + 1
        else:
            return
    except csv.Error:  # A cell is longer than the module allows.
        pass
    message = _("Line %(line)d has a quotation mark that is never closed, or is far too long.")
    raise ValidationError(message % {"line": start})


def _rows(numbered: Iterable[tuple[int, Iterable[object]]]) -> list[Row]:
    rows = []
    for line, values in numbered:
        if any(values) and any(cells := [_tidy(each) for each in islice(values, MAX_COLUMNS)]):
            rows.append(Row(line, cells))
            if len(rows) > MAX_ROWS:
                raise too_many()
    return rows


def _tidy(value: object) -> str:
    if not value:
        return ""
    text = _BLANK.sub(" ", _STRAY.sub("", str(value)[:MAX_CELL]))
    return tidy_name(_GUARDED.sub(r"\1", text))


def _read_workbook(content: bytes, wanted: str) -> list[Row]:
    try:
        sheets = _sheets(content, wanted)
    except ValidationError:
        raise
    except Exception:  # For a damaged file, openpyxl raises whatever its parsers do.
        raise _resave(_("This file is damaged, or is not an Excel workbook.")) from None
    headed = {
        title: rows
        for title, rows in sheets.items()
        if any({*row.headings.values()} - {words.Heading.OTHER} for row in rows[:HEADER_WITHIN])
    }
    # A sheet of notes may stand beside the list, but a longer one could be a list with no header.
    for title, rows in headed.items():
        if len(headed) == 1 and len(rows) == max(map(len, sheets.values())):
            return sheets[title]
    if len(sheets) > 1:
        message = _("The workbook has several sheets: %(titles)s. Name the one to read.")
        raise ValidationError(fill(message, titles=joined(sheets)), "sheets")
    return next(iter(sheets.values()), [])


def _sheets(content: bytes, wanted: str) -> dict[str, list[Row]]:
    """Return the wanted sheet, or else all that are visible and not empty."""
    import openpyxl  # Only this function needs it, and it would slow the start of every process.

    entries = ZipFile(io.BytesIO(content)).infolist()
    if not any(entry.filename.startswith("xl/") for entry in entries):
        raise _resave(_("This is not an Excel workbook. It may be an .ods, Numbers or Word file."))
    unbounded = any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries)
    if unbounded or sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        message = _("The workbook unpacks to over %(limit)d MB. Copy the names into a new one.")
        raise ValidationError(message % {"limit": MAX_UNPACKED_BYTES // 1_000_000})
    with warnings.catch_warnings(action="ignore"):  # They are about styles and the like.
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        shown = [each for each in book.worksheets if each.sheet_state == "visible"]
        chosen = [each for each in shown if not wanted or name_key(each.title) == name_key(wanted)]
        if wanted and not chosen:
            message = _("The workbook has no such sheet. Its sheets are: %(titles)s.")
            raise ValidationError(fill(message, titles=joined(each.title for each in shown)))
        sheets, rows_left = {}, EXCEL_ROWS
        for sheet in chosen:
            sheet.reset_dimensions()  # Some programs state a sheet's size wrongly.
            values = list(
                islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), rows_left + 1)
            )
            rows_left -= len(values)
            if rows_left < 0:
                raise ValidationError(
                    _("The workbook has too many rows. Copy the names into a new one.")
                )
            sheets[sheet.title] = _rows(enumerate(values, 1))
    return {title: rows for title, rows in sheets.items() if rows}
