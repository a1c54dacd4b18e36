"""Finds the header, the columns with the names, and the names themselves, in a list's rows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

import regex
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from lobby.roster import words
from lobby.roster.files import HEADER_WITHIN, MAX_COLUMNS, MAX_NAMES, Row, too_many
from lobby.roster.words import Heading
from lobby.text import joined

_NUMBERING = regex.compile(
    r"^(?:[(#]?\d+ ?[.):\u3001\uff0e\uff09-]+|[-\u2013\u2022\u00b7]|\* ) ?(?=\D)"
)
_BARE_NUMBER = regex.compile(r"^#?\d+ (?=\D)")
_COMMA = regex.compile(r" ?[,\uff0c\u060c] ?")
_SUFFIX = regex.compile(r"(?:[JS]n?r|II|III|IV)\.?")
# Chinese, Japanese and Korean names have the family name first, and no space.
_EAST_ASIAN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\u30fc\p{Mn}]+")
_CAPITALS_FIRST = regex.compile(r"((?:[\p{Lu}'\u2019-]{2,} )+)(\p{Lu}.*\p{Ll}.*)")
_ALSO_NAMES = {Heading.OTHER, Heading.PUPIL}


@dataclass
class ClassList:
    labels: dict[int, str]  # It describes each column that holds text.
    columns: list[int]  # The given name's column, or the whole name's, comes first.
    doubt: str = ""  # This says why the columns are only a guess, if they are.
    names: list[str] = field(default_factory=list)
    skipped: list[Row] = field(default_factory=list)  # These rows are not empty, but gave no name.


def read_names(rows: list[Row], columns: Sequence[int] = ()) -> ClassList:
    """Read the names from these columns, or else from those that seem to hold them."""
    one_line = rows[0].filled if len(rows) == 1 and not rows[0].headings else []
    if len(one_line) > 2 and all(map(_is_wordy, one_line)):  # Somebody typed "Ada, Bo, Cy".
        if len(rows[0].cells) == MAX_COLUMNS and rows[0].cells[-1]:  # The rest has been cut off.
            raise ValidationError(_("One line cannot hold so many names. Give each its own line."))
        rows = [Row(rows[0].line, [cell]) for cell in one_line]
    above, header, below = _divide(rows)
    if header and not header.headings:  # It is only a guess that this row is a header.
        above = [*above, header]
    body = [row for row in below if not _is_remark(row)]
    skipped = above + [row for row in below if _is_remark(row)]
    found = ClassList(_labels(header, body), list(columns), skipped=skipped)
    if not found.labels:
        raise ValidationError(_("No names were found in this list."))
    if missing := [column for column in columns if column not in found.labels]:
        raise ValidationError(_("Column %(number)d holds no names.") % {"number": missing[0] + 1})
    if not columns:
        found.columns, found.doubt = _by_header(header, body) or _by_content(header, body)
    _collect(found, header, body)
    found.skipped.sort()
    if len(found.names) > MAX_NAMES:
        raise too_many()
    if not found.names:
        raise ValidationError(_("No names were found in this list."))
    return found


def _has_letters(cell: str) -> bool:
    return bool(regex.search(r"\p{L}", cell)) and not regex.search(r"\w@\w|://", cell)


def _is_wordy(cell: str) -> bool:
    """A name may have a number, but a column in which most cells have one holds something else."""
    return _has_letters(cell) and not regex.search(r"\d", _unnumbered(cell, bare=True))


def _unnumbered(cell: str, *, bare: bool) -> str:
    cell = _NUMBERING.sub("", cell)
    return _BARE_NUMBER.sub("", cell) if bare and regex.search(r"\p{L}{2}", cell) else cell


def _most(facts: Sequence[object]) -> bool:
    return sum(map(bool, facts)) > len(facts) / 2


def _column(rows: list[Row], column: int) -> list[str]:
    return [cell for row in rows if (cell := row.cell(column))]


def _width(rows: list[Row]) -> int:
    return max((len(row.cells) for row in rows), default=0)


def _divide(rows: list[Row]) -> tuple[list[Row], Row | None, list[Row]]:
    """Return the titles, the header if there is one, and the rest."""

    def likeness(row: Row) -> tuple[bool, int, int]:
        headings = row.headings.values()
        return bool({*headings} - {Heading.OTHER}), len(headings), len(row.filled)

    is_table = _most([len(row.filled) > 1 for row in rows])
    is_numbered = _most([_NUMBERING.match(row.filled[0]) for row in rows])
    hints_are_rare = not _most([words.hints_at_title(row.filled[0]) for row in rows])

    def is_title(row: Row) -> bool:
        first = row.filled[0]
        if is_numbered and not is_table:
            return not _NUMBERING.match(first)
        if is_table and len(row.filled) > 1:
            return words.is_remark(first) and _has_letters(first)
        return (
            words.is_title(first)
            or words.is_remark(first)
            or (is_table and not _is_wordy(first))
            or (hints_are_rare and words.hints_at_title(first))
            or (row is rows[0] and _stands_apart(row, rows[1:]))
        )

    above = list(takewhile(is_title, rows))
    body = rows[len(above) :]
    headers = [row for row in rows[:HEADER_WITHIN] if _is_header(row, is_first=row in body[:1])]
    if headers:
        header = max(headers, key=likeness)
        start = rows.index(header) + 1
        if len(header.cells) == 1 and is_table:  # A line such as "Names" is only a title here.
            return rows[:start], None, rows[start:]
        return rows[: start - 1], header, rows[start:]
    if len(body) > 2 and _is_unknown_header(body[0], body[1:]):
        return above, body[0], body[1:]
    return above, None, body


def _stands_apart(first: Row, rest: list[Row]) -> bool:
    """True if the list's only gap follows its first line, which is unlike most of the others."""
    gaps = [below.line - above.line > 1 for above, below in pairwise([first, *rest])]
    length = len(first.filled[0].split())
    is_unlike = _most([len(" ".join(row.filled).split()) != length for row in rest])
    return len(rest) > 2 and len(first.filled) == 1 and gaps[0] and not any(gaps[1:]) and is_unlike


def _is_remark(row: Row) -> bool:
    return len(row.filled) < 3 and _has_letters(row.filled[0]) and words.is_remark(row.filled[0])


def _is_header(row: Row, *, is_first: bool) -> bool:
    """One word such as "Child" or "Last" may be a pupil's name, unless it opens the list."""
    headings = list(row.headings.values())
    if row.filled[0].rstrip(".").isdecimal():
        return False
    if {*headings} - _ALSO_NAMES:
        return is_first or headings not in ([Heading.GIVEN], [Heading.FAMILY])
    if len(row.filled) == 1:
        return is_first and Heading.PUPIL in headings
    is_words = all(_is_wordy(cell) or cell == "#" for cell in row.filled)
    return len(headings) > 1 and (is_first or is_words)  # A gradebook has "Quiz 1" in its header.


def _is_unknown_header(row: Row, body: list[Row]) -> bool:
    """In any language, a header has words above the columns of numbers, dates and addresses."""
    data = [
        column
        for column in range(len(row.cells))
        if (cells := _column(body, column)) and not any(map(_is_wordy, cells))
    ]
    return bool(data) and all(_is_wordy(row.cell(each)) or row.cell(each) == "#" for each in data)


def _labels(header: Row | None, body: list[Row]) -> dict[int, str]:
    labels = {}
    for column in range(_width(body)):
        if _most([_has_letters(cell) for cell in _column(body, column)]):
            example = joined([*_column(body, column)[:2], "…"])
            labels[column] = (header and header.cell(column)) or example
    return labels


def _by_header(header: Row | None, body: list[Row]) -> tuple[list[int], str] | None:
    under = defaultdict(list)
    for column, heading in header.headings.items() if header else ():
        cells = _column(body, column)
        holds = _is_wordy if heading is Heading.PUPIL else _has_letters
        if _most([holds(cell) for cell in cells]):
            under[heading].append(column)
    choices = [
        (Heading.GIVEN, Heading.FAMILY),
        (Heading.FULL,),
        (Heading.FAMILY_FIRST,),
        (Heading.GIVEN, Heading.NAME),
        (Heading.NAME, Heading.FAMILY),
        (Heading.NAME,),
        (Heading.PUPIL,),
        (Heading.GIVEN,),
        (Heading.NICKNAME,),
    ]
    choice = next((each for each in choices if all(under[heading] for heading in each)), None)
    if not choice:
        return None
    columns = [under[heading][0] for heading in choice]
    if Heading.NAME in choice and len(choice) == 2:
        whole, (part,) = under[Heading.NAME][0], {*columns} - {under[Heading.NAME][0]}
        if _most([_is_part(row.cell(part), row.cell(whole)) for row in body]):
            columns = [whole]
    if len(columns) == 2:
        columns[1:1] = under[Heading.PARTICLE][:1]
        columns += under[Heading.SECOND_FAMILY][:1]
    if any(len(under[heading]) > 1 for heading in choice):
        return columns, _("Several columns have the same heading, so it is unclear which to read.")
    return columns, ""


def _is_part(part: str, whole: str) -> bool:
    return {*part.split()} < {*_COMMA.sub(" ", whole).split()}


def _by_content(header: Row | None, body: list[Row]) -> tuple[list[int], str]:
    texts = {column: _column(body, column) for column in _labels(header, body)}
    known = header.headings if header else {}
    # Each test rules out some columns, unless it would rule out all.
    tests: list[Callable[[int, list[str]], bool]] = [
        lambda column, cells: known.get(column) is not Heading.OTHER,
        lambda column, cells: len(cells) > len(body) / 2,
        lambda column, cells: _most([_is_wordy(cell) for cell in cells]),
        lambda column, cells: not all(map(words.is_sex, cells)),
        lambda column, cells: len(cells) < 3 or len({*cells}) > 1,
    ]
    for test in tests:
        texts = {column: cells for column, cells in texts.items() if test(column, cells)} or texts
    columns = list(texts)
    if len(columns) == 1:
        if known.get(columns[0]) in (Heading.FAMILY, Heading.SECOND_FAMILY):
            return columns, _("The list has family names, but no given names.")
        if not _most([regex.search(r"\p{L}{2}|\p{Han}|^\D+$", cell) for cell in texts[columns[0]]]):
            return columns, _("No column looks like names.")
        return columns, ""
    if len(columns) == 2 and all(_are_parts_in_order(row, columns) for row in body):
        return columns[::-1], ""
    doubt = _(
        "Several columns could hold the names, and no header says which is the given name and "
        "which the family name."
    )
    return columns[:2], doubt


def _are_parts_in_order(row: Row, columns: list[int]) -> bool:
    """A Chinese or Korean family name is written first, and is nearly always one character."""
    family, given = (row.cell(column) for column in columns)
    return len(family) == 1 and len(given) <= 2 and bool(_EAST_ASIAN.fullmatch(family + given))


def _collect(found: ClassList, header: Row | None, body: list[Row]) -> None:
    headings = header.headings if header else {}
    first = min(found.columns)
    bare = _most([_BARE_NUMBER.match(cell) for cell in _column(body, first)])
    in_capitals = [_CAPITALS_FIRST.fullmatch(cell) for cell in _column(body, first)]
    family_first = headings.get(first) is Heading.FAMILY_FIRST or (
        len(in_capitals) > 1 and _most(in_capitals)
    )
    for row in body:
        parts = [_unnumbered(row.cell(column), bare=bare) for column in found.columns]
        if header and [row.cell(each) for each in found.columns] == [
            header.cell(each) for each in found.columns
        ]:
            continue  # The header is repeated on each page.
        if (
            all(words.heading(part) not in (None, *_ALSO_NAMES) for part in parts)
            and len(row.headings) > 1
        ):
            message = _("Line %(line)d looks like another header. Keep to one table in a list.")
            raise ValidationError(message % {"line": row.line})
        if any(map(words.is_remark, parts)) or not regex.search(r"\p{L}", "".join(parts)):
            found.skipped.append(row)
            continue
        if header and any(row.cells[len(header.cells) :]):
            message = _(
                "Line %(line)d has more columns than the header. Give every column a heading, and "
                "put quotation marks around a name that has a comma."
            )
            raise ValidationError(message % {"line": row.line})
        if len(parts) > 1:
            found.names.append(_joined(parts[0], " ".join(parts[1:]).strip()))
        else:
            found.names.append(_turned(parts[0], family_first))


def _joined(given: str, family: str) -> str:
    if _EAST_ASIAN.fullmatch(family + given):
        return family + given
    return " ".join(_COMMA.sub(" ", f"{given} {family}").split())


def _turned(name: str, family_first: bool) -> str:
    """Turn "Lovelace, Ada" round, and also "DUPONT Marie" if the list is written that way."""
    parts = [part for part in _COMMA.split(name) if part]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    parts = [part for part in parts if part not in suffixes]
    if len(parts) == 2:
        return " ".join([_joined(parts[1], parts[0]), *suffixes])
    if family_first and (capitals := _CAPITALS_FIRST.fullmatch(name)):
        return _joined(capitals[2], capitals[1])
    return " ".join([", ".join(parts), *suffixes])
