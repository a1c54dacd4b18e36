"""People's names: which are allowed, how they are shown, and when two are the same."""

import unicodedata
from functools import cache

import regex
from confusable_homoglyphs.utils import load
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext_lazy

from lobby.text import fill

MAX_LENGTH = 30
READ_LENGTH = 1000  # The rest is ignored, as normalising a long run of marks takes quadratic time.

# After the ASCII signs come those in Catalan, Taiwanese, Japanese, Hebrew, Tibetan and Ethiopic.
_PUNCTUATION = "_.'\\-\u2019\u00b7\u2027\u30fb\u05be\u05f3\u05f4\u0f0b\u1361"
_ALLOWED = regex.compile(rf"[\p{{L}}\p{{Mn}}\p{{Mc}}\p{{N}} {_PUNCTUATION}]+")
_UNSTORABLE = regex.compile(r"[\0\p{Cs}]")  # A database would refuse these.
_IGNORABLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_INVISIBLE = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\u2800\U00013441\U00013442\U00016fe4]"
)
# These invisible characters are part of a spelling. Keys leave them out, so they hide nothing.
_SHAPERS = regex.compile(
    r"""
    (?<=\p{Arabic}\p{Mn}*) \u200c (?=\p{Arabic})                # Persian's half space
    | (?<=\p{ccc=Virama}) [\u200c\u200d]                        # Indic conjuncts
    | (?<=\p{L}) \u200d (?=[\p{ccc=Virama}\u0945])           # Bengali's ra, Marathi's æ
    | (?<=\p{Han}) \p{Variation_Selector}                       # a family's form of a kanji
    | (?<=[\p{Mongolian}&&\p{L}]) [\u180b-\u180f]
    """,
    regex.VERBOSE | regex.VERSION1,
)
_LOOSE_MARK = regex.compile(r"(?<![\p{L}\p{M}])\p{M}")
# Burmese puts six marks on a letter, Tibetan stacks four, and Greek has three accents.
_PILE = regex.compile(r"\p{M}{7} | (?:\p{Mn}\p{Mc}*){5} | \p{Inherited}{4} | (\p{Mn})\1", regex.X)
_LOOK_ALIKE_SCRIPTS = {
    "Latin": pgettext_lazy("alphabet", "Latin"),
    "Cyrillic": pgettext_lazy("alphabet", "Cyrillic"),
    "Greek": pgettext_lazy("alphabet", "Greek"),
    "Armenian": pgettext_lazy("alphabet", "Armenian"),
    "Cherokee": pgettext_lazy("alphabet", "Cherokee"),
    "Coptic": pgettext_lazy("alphabet", "Coptic"),
    "Lisu": pgettext_lazy("alphabet", "Lisu"),
}
# These characters differ only by the keyboard that they were typed on.
_KEYBOARD_VARIANTS = str.maketrans(
    {
        "\u0131": "i",  # Turkish pairs I with a dotless i
        "\u2019": "'",  # phones curl apostrophes
        "\u02bc": "'",
        "\u06cc": "\u064a",  # Persian and Arabic yeh
        "\u06a9": "\u0643",  # and kaf
        "\u0640": None,  # the tatweel only stretches a word
    }
)

# A name passes for staff or the site if it holds one of the first words, or is one of the second.
_STAFF_WORDS = (
    "admin admins administrator moderator playhall staff superuser sysadmin "
    "管理员 管理員 مسؤول المسؤول المشرف"
)
_SITE_NAMES = (
    "bot computer deleted mod official root server support system thecomputer "
    "机器人 機器人 电脑 電腦 官方 服务器 伺服器 系统 系統 روبوت الحاسوب الكمبيوتر الخادم النظام"
)
# A word is a run of capitals, or starts with at most one. Digits count, as they can be letters.
_WORD = regex.compile(r"[\p{Lu}\d]+(?!\p{Ll})|\p{Lu}?[^\W\p{Lu}_]+")


def tidy_name(typed: str) -> str:
    """Return the name as it is stored and shown, which is as typed but without stray spaces."""
    return " ".join(unicodedata.normalize("NFC", typed[:READ_LENGTH]).split())


def name_key(typed: str) -> str:
    """All ways of typing one name have one key. Keys are stored, so a change needs a migration."""
    text = _UNSTORABLE.sub("\ufffd", typed[:READ_LENGTH])
    text = unicodedata.normalize("NFKD", _IGNORABLE.sub("", text))
    text = unicodedata.normalize("NFKD", text.casefold()).translate(_KEYBOARD_VARIANTS)
    # A Turkish capital İ leaves this dot behind.
    text = regex.sub(r"(?<=i\p{Mn}*)\u0307", "", text)
    return tidy_name(text)


def skeleton(typed: str) -> str:
    """Names that look alike have one skeleton. It is that of UTS 39, but it ignores case."""
    text = _UNSTORABLE.sub("\ufffd", _IGNORABLE.sub("", tidy_name(typed)))
    # Case is folded only between the two passes, since "I" looks like "l" and "i" does not.
    text = unicodedata.normalize("NFKD", text).translate(_prototypes())
    return name_key(name_key(text).translate(_prototypes()))[:150]


@cache
def _prototypes() -> dict[int, str]:
    """Map each character to the text that stands for all of its look-alikes.

    The library lists each of Unicode's pairs in both directions, so the prototype is the side with
    more partners. It wraps right-to-left characters in direction marks.
    """
    partners = {
        text.strip("\u200e"): [each["c"].strip("\u200e") for each in others]
        for text, others in load("confusables.json").items()
    }

    def rank(text: str) -> tuple[int, int, int]:
        return len(partners[text]), len(text), -ord(text[0])

    return {
        ord(text): max(text, *others, key=rank)
        for text, others in partners.items()
        if len(text) == 1
    }


def refuse_reserved(typed: str) -> None:
    """Raise a ValidationError if the name passes for staff, the site or one of its bots."""
    name = unicodedata.normalize("NFKC", _IGNORABLE.sub("", tidy_name(typed)))
    parts = regex.findall(r"[^\W_]+", name)
    whole = _readings(["".join(parts)])
    # Chinese puts no spaces between words, so any three characters may be its word for staff.
    unspaced = regex.findall(r"\p{Han}{3}", "".join(parts), overlapped=True)
    words = whole | _readings([*parts, *_WORD.findall(name), *unspaced])
    if words & _spellings(_STAFF_WORDS) or whole & _spellings(_SITE_NAMES):
        message = _(
            "That name could pass for the site, its staff or its bots, so only an administrator "
            "can give it."
        )
        raise ValidationError(message, "reserved")


def _readings(words: list[str]) -> set[str]:
    """A digit at either end of a word may be a serial number, or stand for a letter."""
    unnumbered = [regex.sub(r"^\d+|\d+$", "", word) for word in words]
    return {skeleton(word) for word in words + unnumbered}


def _spellings(words: str) -> set[str]:
    return {skeleton(word) for word in f"{words} {words.upper()}".split()}


def validate_name(typed: str) -> None:
    """Raise a ValidationError that gives the reason, unless this may be somebody's name."""
    name = tidy_name(typed)
    # A key can be longer than its name: one Arabic ligature stands for a whole phrase.
    if len(name) > MAX_LENGTH or len(name_key(name)) > 2 * MAX_LENGTH:
        message = ngettext(
            "A name can have at most %(limit)d character.",
            "A name can have at most %(limit)d characters.",
            MAX_LENGTH,
        )
        raise ValidationError(message, "too_long", {"limit": MAX_LENGTH})
    visible = _SHAPERS.sub("", name)
    for character in visible:
        _check_character(character)
    # Once they are decomposed, styled letters show their script and accented ones their marks.
    plain = unicodedata.normalize("NFKD", visible)
    _check_marks(plain)
    _check_scripts(plain)
    # This also keeps out "..", which a URL cannot hold, and "-1", which a spreadsheet computes.
    if not regex.match(r"_*[\p{L}\p{N}]", name_key(name)):
        raise ValidationError(_("A name must start with a letter or a digit."), "bad_start")


def _check_character(character: str) -> None:
    facts = {"character": character, "point": f"U+{ord(character):04X}"}
    if _INVISIBLE.match(character):
        message = _("This name holds an invisible character (%(point)s). Try typing it afresh.")
        raise ValidationError(fill(message, **facts), "invisible")
    # Python cannot fold what it does not know, so the key would change with an upgrade.
    if unicodedata.category(character) in {"Cn", "Co", "Cs"}:
        message = _("This name holds an unknown character (%(point)s).")
        raise ValidationError(fill(message, **facts), "unknown_character")
    if not _ALLOWED.fullmatch(unicodedata.normalize("NFKC", character)):
        message = _("A name cannot hold “%(character)s”. Use letters, digits, spaces and _ - . '")
        raise ValidationError(fill(message, **facts), "bad_character")


def _check_marks(plain: str) -> None:
    if _LOOSE_MARK.search(plain):
        raise ValidationError(_("An accent or other mark must be on a letter."), "loose_mark")
    if _PILE.search(plain):
        raise ValidationError(_("This name piles too many marks on one letter."), "piled_marks")


def _check_scripts(plain: str) -> None:
    letters = {script: regex.findall(rf"\p{{{script}}}", plain) for script in _LOOK_ALIKE_SCRIPTS}
    used = sorted(filter(letters.get, letters), key=lambda script: -len(letters[script]))
    if len(used) > 1:
        message = _(
            "This name mixes %(main)s and %(other)s letters, which can look alike: "
            "“%(letter)s” is %(other)s. Keep to one of the two."
        )
        main, other = (_LOOK_ALIKE_SCRIPTS[script] for script in used[:2])
        facts = {"main": main, "other": other, "letter": letters[used[1]][0]}
        raise ValidationError(fill(message, **facts), "mixed_scripts")
