"""Class lists, as schools save them."""

import csv
import io
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from lobby.roster import files
from lobby.roster.columns import read_names

TWO = ["Ada Lovelace", "Seán O'Brien"]


def read(content, columns=(), sheet=""):
    content = content.encode() if isinstance(content, str) else content
    return read_names(files.read_file(content, sheet), columns)


def refusal(content, **options):
    with pytest.raises(ValidationError) as caught:
        read(content, **options)
    return caught.value.messages[0]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def zipped(entries):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "Ada Lovelace\nSeán O'Brien",
        "\ufeffName\r\n\r\n Ada\u00a0 Lovelace \r\n\u200eSea\u0301n O'Brien\u200b\r\n",
        "```csv\n1,Ada Lovelace,7b\n2,Seán O'Brien,7b\n```",
        "7b\nGirls\nAda Lovelace <ada@example.org>\nBoys\nSeán O'Brien",
        pytest.param("1,Ada Lovelace\n2,Seán O'Brien\n" + ",\n" * 900_000, id="empty rows"),
        "Ada Lovelace\rSeán O'Brien\r",
        "Class 7b\n\nAda Lovelace\nSeán O'Brien\nTotal: 2",
        "Chess club\nAda Lovelace,\nSeán O'Brien,",
        "Mrs Patel's set\nAda Lovelace\nSeán O'Brien",
        "Biology 2030-31\n7B\nAda Lovelace\nSeán O'Brien",
        "Список класса\nAda Lovelace\nSeán O'Brien",
        'Student,ID,Quiz 1\n  Points Possible,,10\n"Lovelace, Ada",1,9\n"O\'Brien, Seán",2,8',
        "Last Name,First Name,Essay\nClass average,,88\nLovelace,Ada,90\nO'Brien,Seán,86",
        "name\tlongName\tforeName\nLoveAda\tLovelace\tAda\nObriSea\tO'Brien\tSeán",
        "Mrs Smith\n1. Ada Lovelace\n2) Seán O'Brien",
        "1 Ada Lovelace\n2 Seán O'Brien",
        "- Ada Lovelace\n• Seán O'Brien",
        "1.\tLovelace, Ada\n2.\tO'Brien, Seán",
        "Lovelace, Ada\nO'Brien, Seán",
        "1. Lovelace, Ada\n2. O'Brien, Seán",
        "Name\nLovelace, Ada\nSeán O'Brien",
        "Name\nLovelace,Ada\nSeán O'Brien",
        '"Lovelace, Ada",7b\n"O\'Brien, Seán",7b',
        "Lovelace, Ada;7b\nO'Brien, Seán;7b",
        "Last name, First name\nLovelace, Ada\nO'Brien, Seán",
        '"Name, Vorname";Klasse\nLovelace, Ada;7b\nO\'Brien, Seán;7b',
        "1,Ada Lovelace,F,ada@example.org,2012-12-10\n2,Seán O'Brien,M,,2013-01-02",
        "sep=;\nNr.;Name;Vorname\n1;Lovelace;Ada\n;;\n2;O'Brien;Seán",
        "Klasse 7b, 2030;;\nLehrer:;Frau Roth;\nVorname;Nachname;\nAda;Lovelace\nSeán;O'Brien",
        "NOM\tPRÉNOM\tNé(e) le\nLovelace\tAda\t10/12/2012\nO'Brien\tSeán\t02/01/2013",
        "Nom de l'élève;Prénom de l'élève\nLovelace;Ada\nO'Brien;Seán",
        "Apellidos,Nombre,Curso\nLovelace,Ada,1A\nO'Brien,Seán,1A",
        "Name,Surname\nAda,Lovelace\nSeán,O'Brien",
        "student_id,lastName,firstName,Parent name\n7,Lovelace,Ada,Anne\n8,O'Brien,Seán,Pat",
        "Teacher,Student's Name (print)\nMs Roth,Ada Lovelace\nMs Roth,Seán O'Brien",
        "Student,Name\nS17,Ada Lovelace\nS18,Seán O'Brien",
        "Name,First name\nAda Lovelace,Ada\nSeán O'Brien,Seán",
        "Students\nName,Class\nAda Lovelace,7b\nName,Class\nSeán O'Brien,7b\nTotal,2",
        'Name,Notes\nAda Lovelace,"a; b\nc"\nSeán O\'Brien,d; e',
        "| Name | Class |\n|---|---|\n| Ada Lovelace | 7b |\n| Seán O'Brien | 7b |",
        "Jina la mwanafunzi;Darasa\nAda Lovelace;7\nSeán O'Brien;7",
    ],
)
def test_a_list_is_read_however_it_was_saved(text):
    found = read(text)
    assert (found.names, found.doubt) == (TWO, "")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("七年级一班名单\n序号,姓,名\n1,张,伟\n2,欧阳,娜娜", ["张伟", "欧阳娜娜"]),
        ("名,姓\n伟,张\nAda,Lovelace", ["张伟", "Ada Lovelace"]),
        ("学号\t学生姓名 Name\t性别\n01\t张伟\t男", ["张伟"]),
        ("张,伟\n李,小龙", ["张伟", "李小龙"]),
        ("张伟、李娜、王芳", ["张伟", "李娜", "王芳"]),
        ("1、张伟\n2、李娜", ["张伟", "李娜"]),
        ("الرقم,اسم العائلة,الاسم الاول\n1,حداد,ليلى", ["ليلى حداد"]),
        ("م;اسم الطالب;الصف\n1;\u200fليلى حداد;السابع", ["ليلى حداد"]),
        (
            "Apellido 1;Apellido 2;Nombre\nGarcía;López;Ana\nRuiz;;Leo",
            ["Ana García López", "Leo Ruiz"],
        ),
        ("Nom Prénom\nLE GALL Marie", ["Marie LE GALL"]),
        (
            "King, Martin, Jr.\nDavis Sammy, Jr.\nLee, Bo",
            ["Martin King Jr.", "Davis Sammy Jr.", "Bo Lee"],
        ),
        ("Élève;Sexe\nDUPONT Marie;F\nLE GALL Yann;M", ["Marie DUPONT", "Yann LE GALL"]),
        ("JJ Smith\nBo Lee\nCy Ng", ["JJ Smith", "Bo Lee", "Cy Ng"]),
        (
            "Roepnaam;Tussenvoegsel;Achternaam\nJan;van der;Berg\nEva;;Smit",
            ["Jan van der Berg", "Eva Smit"],
        ),
        ("Robins\n\nAl Wu\nBo Lee\nCy Ng", ["Al Wu", "Bo Lee", "Cy Ng"]),
        ("Al Wu\n\nBo Lee\nCy Ng\nDi Fox", ["Al Wu", "Bo Lee", "Cy Ng", "Di Fox"]),
        ("Cher\n\nBo Lee\n\nCy Ng\nDi Fox", ["Cher", "Bo Lee", "Cy Ng", "Di Fox"]),
        ("Mr Wu\nMs Lee\nCy Ng", ["Mr Wu", "Ms Lee", "Cy Ng"]),
        ("Ada, Bo, Cy", ["Ada", "Bo", "Cy"]),
        ("Lovelace, Ada", ["Ada Lovelace"]),
        (
            "Franz List\n\nJulia Child\nAda\nAda\nPlayer 1",
            ["Franz List", "Julia Child", "Ada", "Ada", "Player 1"],
        ),
        (
            "First,Last\nJulia,Child\nCher,\n,House\nAda,No",
            ["Julia Child", "Cher", "House", "Ada No"],
        ),
        ("성,이름\n성,민준", ["성민준"]),
        ("Ada\nGiven\nAdi", ["Ada", "Given", "Adi"]),
        ("Ada\nBo\nChild\nCy", ["Ada", "Bo", "Child", "Cy"]),
    ],
)
def test_names_come_out_as_people_write_them(text, names):
    found = read(text)
    assert (found.names, found.doubt) == (names, "")


def test_lines_that_give_no_name_are_reported():
    found = read("Class 7b\n\nNo,Name\n1,Ada\n2,\nTotal,1")
    assert [row.line for row in found.skipped] == [1, 5, 6]


@pytest.mark.parametrize(
    "text",
    [
        "Lovelace,Ada\nO'Brien,Seán",
        "Names\nLovelace,Ada\nO'Brien,Seán",
        "Name,Name\nLovelace,Ada\nO'Brien,Seán",
    ],
)
def test_unclear_columns_are_a_doubt_until_they_are_chosen(text):
    assert read(text).doubt
    found = read(text, [1, 0])
    assert (found.names, found.doubt) == (TWO, "")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Ada\nSeán".encode("cp1252"), "not text in UTF-8. Save it as"),
        ("Ada".encode("utf-16-le"), "not text in UTF-8"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old Excel file"),
        (zipped({"content.xml": ""}), ".ods"),
        (zipped({"xl/workbook.xml": "<"}), "damaged"),
        (b"PK\x03\x04", "damaged"),
        (zipped({"xl/sharedStrings.xml": " " * 5_000_001}), "unpacks to over 5 MB"),
        ("<html><table>", "web page"),
        ('Name,Note\nAda,"late\nBo,', "Line 2 has a quotation mark"),
        ("Name,Class\nLovelace, Ada,7b", "Line 2 has more columns"),
        ("First,Last\nAda,Lovelace\nLast,First\nLee,Bo", "Line 3 looks like another header"),
        ("Ada, " * 101, "its own line"),
        ("", "No names"),
        ("Name\n", "No names"),
        ("1\n2", "No names"),
        ("Ada\n" * 501, "at most 500"),
        ("Ada\n" * 100_000, "at most 500"),
        ("\n" * 2_000_001, "larger than 2 MB"),
    ],
    # Every test process must make the same IDs, and a zip file's time begins at its 11th byte.
    ids=lambda value: ascii(value[:10]),
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, words):
    assert words in refusal(content)


@pytest.mark.parametrize("text", ["First name,Last name\n,Lovelace", "1,,7b\n2,,7a"])
def test_a_list_that_lacks_the_given_names_is_a_doubt(text):
    assert read(text).doubt


def test_a_workbook_is_read_like_text():
    rows = [["Class 7b"], [], [None, "No", "Surname", "Forename", "Born"]]
    rows += [
        [None, 1, "Lovelace", "Ada_x000D_\n", date(2012, 12, 10)],
        [],
        [None, 2.0, "O'Brien", "Seán"],
    ]
    assert read(saved(workbook(Notes=[["Exported"]], List=rows, Empty=[]))).names == TWO


def test_of_two_sheets_with_names_one_must_be_named():
    content = saved(workbook(A=[["Name"], ["Ada"]], B=[["Name"], ["Bo"]]))
    assert "several sheets: A, B" in refusal(content)
    assert read(content, sheet="b").names == ["Bo"]
    assert "no such sheet" in refusal(content, sheet="C")


@pytest.mark.slow
def test_a_million_empty_rows_are_passed_over():
    book = workbook(List=[["Ada"]])
    book.active["A1048576"] = "Bo"
    assert read(saved(book)).names == ["Ada", "Bo"]


WORDS = st.sampled_from(["Ada", "Zoë", "O'Brien", "de la Cruz", "Дима", "ليلى", "Anne-Marie", "Li"])


@settings(max_examples=60)
@given(
    st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=6),
    st.permutations(range(5)),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([[], [["Class 7b, autumn; 2030"], []]]),
)
def test_the_order_of_columns_and_the_dialect_change_nothing(pupils, order, sign, quoting, title):
    rows = [["No.", "First name", "Last name", "E-mail", "Remarks"]]
    rows += [
        [number, *pupil, "a@example.org", "late, often; ill"] for number, pupil in enumerate(pupils)
    ]
    writer = csv.writer(text := io.StringIO(), delimiter=sign, quoting=quoting)
    writer.writerows(title + [[row[column] for column in order] for row in rows])
    assert read(text.getvalue()).names == [" ".join(pupil) for pupil in pupils]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*',;\t\n\r" 1.#(', "Name", "Last", "Ada", "张", "sep=", "Jr"])))
def test_any_text_gives_names_or_a_refusal(pieces):
    try:
        names = read("".join(pieces)).names
    except ValidationError as error:
        names = error.messages
    assert names
    assert all(name and name == name.strip() and "\n" not in name for name in names)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_is_read_in_any_encoding_of_unicode(encoding):
    rows = files.read_file("Zoë\t7b\r\nŁukasz\t7b\r\n".encode(encoding))
    assert [row.cells for row in rows] == [["Zoë", "7b"], ["Łukasz", "7b"]]
