"""The words by which a class list's header, titles and totals are recognised.

A language model wrote these lists, and no native speaker has checked them. They leave out words
that are also common names. Case, accents, spaces and punctuation make no difference.
"""

import unicodedata
from enum import Enum, auto

import regex


class Heading(Enum):
    GIVEN = auto()
    FAMILY = auto()
    SECOND_FAMILY = auto()
    PARTICLE = auto()  # Dutch lists keep "van der" apart from the family name.
    FULL = auto()
    FAMILY_FIRST = auto()  # The column holds both names, and the family name comes first.
    NAME = auto()  # Beside a given or a family name this is the other one, and alone it is both.
    PUPIL = auto()
    NICKNAME = auto()
    OTHER = auto()


_GIVEN = """first name, first names, first, given name, given names, given, forename, forenames,
    christian name, fname, vorname, vornamen, rufname, prénom, prénoms, primer nombre,
    nombre de pila, primeiro nome, voornaam, roepnaam, imię, imiona, förnamn, fornavn, etunimi,
    jméno, имя, ім'я, 名, 名字, الاسم الأول, الاسم الشخصي, שם פרטי"""
_FAMILY = """last name, last, family name, family, surname, surnames, lname, nachname, familienname,
    zuname, nom de famille, apellido, apellidos, primer apellido, apellido 1, 1er apellido,
    apellido paterno, cognome, sobrenome, apelido, achternaam, nazwisko, efternamn, etternavn,
    efternavn, sukunimi, příjmení, soyad, soyadi, фамилия, прізвище, 姓, 姓氏, 苗字, 성, اللقب,
    اسم العائلة, العائلة, الاسم الأخير, الاسم العائلي, النسب, الكنية, الشهرة, نام خانوادگی,
    שם משפחה, long name, langname"""
_NAME = """name, names, namen, nom, noms, nombre, nombres, nome, naam, namn, navn, 名前, 이름,
    الاسم, اسم, الأسماء, أسماء, نام, שם, नाम, ชื่อ, όνομα"""
_PUPIL = """student, students, pupil, pupils, child, children, learner, learners, player, players,
    member, members, participant, participants, schüler, schülerin, schülerinnen, schüler/in,
    schüler/innen, teilnehmer, élève, élèves, étudiant, alumno, alumna, alumnos, alumno/a, alumnado,
    estudiante, estudiantes, aluno, alunno, leerling, uczeń, ученик, 学生, 學生, 生徒, الطالب,
    الطالبة, الطلاب, التلميذ, التلميذة"""
_HEADINGS = {
    Heading.GIVEN: _GIVEN,
    Heading.FAMILY: _FAMILY,
    Heading.SECOND_FAMILY: "segundo apellido, apellido 2, 2º apellido, apellido materno",
    Heading.PARTICLE: "tussenvoegsel, tussenvoegsels, voorvoegsel, voorvoegsels",
    Heading.FULL: """full name, display name, vollständiger name, vor- und nachname, nom complet,
        nombre completo, nome completo, 姓名, 氏名, 全名, 성명, họ và tên, họ tên, الاسم الكامل,
        الاسم بالكامل, الاسم الثلاثي, الاسم الرباعي, שם מלא""",
    Heading.FAMILY_FIRST: "фио, піб, sortable name",
    Heading.NAME: _NAME,
    Heading.PUPIL: _PUPIL,
    Heading.NICKNAME: """nickname, username, preferred name, spitzname, benutzername, pseudo, apodo,
        昵称""",
    Heading.OTHER: """no, nr, n°, num, number, id, class, form, grade, year, group, house, email,
        mail, email address, date of birth, birth date, birthday, dob, born, age, gender, sex,
        teacher, tutor, parent, guardian, phone, address, notes, score, middle name, nummer, klasse,
        geburtsdatum, geschlecht, lehrer, classe, date de naissance, sexe, courriel, numéro, clase,
        curso, grupo, correo, fecha de nacimiento, sexo, edad, 序号, 学号, 编号, 座號, 班级, 班級,
        性别, 性別, 出生日期, 邮箱, الرقم, رقم, الصف, الفصل, الشعبة, الجنس, تاريخ الميلاد,
        البريد الإلكتروني""",
}
_LINKS = "s, of, the, legal, des, der, de, l, du, del, la"  # They are in "Nom de l'élève".
_ANDS = "and, und, et, y, e, i, و"
_SEXES = """m, f, w, d, h, x, male, female, boy, girl, männlich, weiblich, masculin, féminin,
    garçon, fille, masculino, femenino, hombre, mujer, 男, 女, ذكر, أنثى"""

# These make a line above the names a title. The second kind are names too, so they need a number.
_TITLE = regex.compile(
    r"""\b(class|classes|roster|register|club|school|students|pupils|report|export|exported|teacher
        |\w*liste|klasse|schule|classe|eleves|ecole|clase|curso|lista|listado|alumnos|colegio
        |tournament|academy|primary|maths|science|список|قايمة|كشف|الصف|الفصل|مدرسة)\b
    | 名单|名單|名册|名簿|年级|年級|学校|中学|小学|.班$
    | ^(?=.*\d).*\b(year|grade|form|group|room|period|term|list|gruppe|groupe|grupo)\b
    | ^\d+\ ?\w$ | ^\#|:$""",
    regex.VERBOSE,
)
# A year, a class's code or a teacher makes a line a title, unless most lines have one.
_HINT_OF_TITLE = regex.compile(r"\b(20\d\d|\d\d?\p{L})\b|\w['\u2019]s\ |^(mrs?|ms|miss)\b")
# These are no pupil's name, wherever they stand.
_REMARK = regex.compile(
    r"""^(total|totals|subtotal|sum|count|average|summe|gesamt|insgesamt|anzahl|effectif
        |合计|总计|共计|المجموع|الاجمالي)(\b|\d)
    | ^(page|seite|pagina|class|klasse|classe|clase|year|grade)\ \d | ^共\ ?\d | ^end\ of\b
    | ^class\ average | ^points\ possible
    | ^\d+\ (rows|records|students|pupils|schuler|eleves|alumnos)\b
    | ^(boys|girls|jungen|madchen|garcons|filles|男生|女生)$
    | ^\#\ | ^``` | :(\ |$) | \d{1,4}[./-]\d\d?[./-]\d{2,4}""",
    regex.VERBOSE,
)


def _plain(text: str) -> str:
    return regex.sub(r"\p{Mn}|\u0640", "", unicodedata.normalize("NFKD", text.upper().casefold()))


def _squashed(text: str) -> str:
    return regex.sub(r"[\W_]", "", _plain(text))


def _any_of(*lists: str) -> str:
    return f"(?:{'|'.join(_squashed(word) for words in lists for word in words.split(','))})"


def _pattern(core: str) -> regex.Pattern[str]:
    pupil, link = _any_of(_PUPIL), _any_of(_LINKS)
    return regex.compile(f"(?:{pupil}s?)?(?:legal)?{core}(?:{link}{{0,2}}{pupil})?")


_AND = f"{_any_of(_ANDS)}?"
_PATTERNS = [
    *((heading, _pattern(_any_of(words))) for heading, words in _HEADINGS.items()),
    (Heading.FAMILY_FIRST, _pattern(_any_of(_FAMILY) + _AND + _any_of(_GIVEN, _NAME))),
    (Heading.FAMILY_FIRST, _pattern(_any_of(_NAME) + _AND + _any_of(_GIVEN))),
    (Heading.FULL, _pattern(_any_of(_GIVEN) + _AND + _any_of(_FAMILY, _NAME))),
    (Heading.FULL, _pattern(_any_of(_NAME) + _AND + _any_of(_FAMILY))),
]
_SEX = regex.compile(_any_of(_SEXES))


def heading(cell: str) -> Heading | None:
    """A heading may have a remark in brackets, or be in two languages, as "姓名 / Name" is."""
    first_part = regex.split(r"[(\uff08\[/]|(?<=[\p{Han}\p{Arabic}]) ?(?=\p{Latin})", cell)[0]
    for text in dict.fromkeys(map(_squashed, [cell, first_part])):
        for found, pattern in _PATTERNS:
            if pattern.fullmatch(text):
                return found
    return None


def is_title(cell: str) -> bool:
    return bool(_TITLE.search(_plain(cell)))


def hints_at_title(cell: str) -> bool:
    return bool(_HINT_OF_TITLE.search(_plain(cell)))


def is_remark(cell: str) -> bool:
    return bool(_REMARK.search(_plain(cell)))


def is_sex(cell: str) -> bool:
    return bool(_SEX.fullmatch(_squashed(cell)))
