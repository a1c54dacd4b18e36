"""Which names are allowed, and which are the same name."""

# ruff: noqa: RUF001 (letters of other scripts are the subject here)

import unicodedata
from urllib.parse import quote, urljoin

import pytest
import regex
from django.core.exceptions import ValidationError
from hypothesis import assume, given
from hypothesis import strategies as st

from lobby.accounts.names import MAX_LENGTH, name_key, tidy_name, validate_name
from lobby.models import User

GOOD_NAMES = [
    "A",
    "42",
    "_ada_",
    "Ada Lovelace",
    "J. R. Smith-Jones",
    "O'Brien",
    "O\u2019Brien",
    "Émile",
    "Nguyễn Thị Ệ",
    "Gal·la",
    "Ka\u02bbiulani",
    "İpek",
    "Дмитрий 2",
    "Мар\u02bcяна",
    "Νίκος",
    "ᾯδη",
    "Արամ",
    "ნინო",
    "שָׁלוֹם",
    "ג\u05f3ורג\u05f3",
    "مُحَمَّد",
    "علی\u200cرضا",
    "लक्ष्मी",
    "कृष्णाँ",
    "ਸਿੰਘ",
    "র\u200d্যাব",
    "ශ්\u200dරී",
    "அருண்மொழி",
    "ಕೋಮಲ್",
    "น้ำผึ้ง",
    "ស្រីពៅ",
    "ကျော်မြှော့်",
    "བསྒྲུབས་པ",
    "ሰላም",
    "ᏣᎳᎩ",
    "ᠨᠠᠷ\u180eᠠ",
    "김민준",
    "李小龍",
    "林",
    "张伟",
    "瓦歷斯\u2027諾幹",
    "佐々木さくらルーシー",
    "ジョン・スミス",
    "葛\U000e0100城",
    "ｻｸﾗｶﾞ",
    "Taro太郎",
    "\uff21\uff44\uff41",
    "अ\u200dॅना",
    "น้ำ" * (MAX_LENGTH // 3),
]
BAD_NAMES = {
    "too_long": ["a" * (MAX_LENGTH + 1), "\ufdfa" * 4, "a" + "\u0301\u0316" * 500_000],
    "invisible": [
        *(f"a{unseen}da" for unseen in "\0\x1b\x7f\xad\u034f\u061c\u115f\u1160\u17b4\u180e"),
        *(f"a{unseen}da" for unseen in "\u200b\u200c\u200d\u200e\u202e\u2060\u2066\u2800"),
        *(f"a{unseen}da" for unseen in "\u3164\ufe0f\ufeff\uffa0\U000e0041\U000e0100"),
        "\u3164",
        "علی\u200c",
        "علی\u200c\u200cرضا",
        "ශ්\u200d\u200dරී",
    ],
    "unknown_character": ["a\ue000", "a\udcff", "a\uffff"],
    "bad_character": [*(f"a{sign}b" for sign in '/\\?#%<>"&=@:🙂\uff0f\u20dd'), "½"],
    "loose_mark": ["\u0301a", "a \u0301", "1\u0301", "a¨"],
    "piled_marks": ["e\u0301\u0301", "Z\u0351\u036b\u0343\u036a", "ก" + "\u0e49" * 9, "कािीुूेै"],
    "mixed_scripts": [
        "\u0430lice",
        "B\u03bfb",
        "Ива\u006e",
        "J\u0585e",
        "\u13aada",
        "\U0001d6a8da",
        "Дим\u03b1",
    ],
    "bad_start": ["", "  ", ".", "..", "-1", "___", "'a", "\u0640"],
}


def refusal(name):
    try:
        validate_name(name)
    except ValidationError as error:
        return error
    return None


@pytest.mark.parametrize("name", GOOD_NAMES)
def test_real_names_are_allowed_in_either_unicode_form(name):
    assert refusal(name) is None
    assert refusal(unicodedata.normalize("NFD", name)) is None


@pytest.mark.parametrize("reason", BAD_NAMES)
def test_a_bad_name_is_refused_with_its_reason(reason):
    for name in BAD_NAMES[reason]:
        assert getattr(refusal(name), "code", None) == reason, ascii(name[:40])


def test_a_refusal_points_at_the_culprit():
    assert "U+3164" in refusal("ada\u3164").messages[0]
    assert "“/”" in refusal("a/b").messages[0]
    assert "“\u0430” is Cyrillic" in refusal("\u0430lice").messages[0]


def test_a_name_is_shown_as_typed_without_stray_spaces():
    assert tidy_name(" \tMcÉwan\u3000\xa0 Jr\n") == "McÉwan Jr"
    assert tidy_name("E\u0301mile") == "Émile"
    assert tidy_name("น้ำ \uff21") == "น้ำ \uff21"


@pytest.mark.parametrize(
    "spellings",
    [
        ["Émile", "ÉMILE", "e\u0301mile", " émile "],
        ["Ada L", "ada  l", "\uff21\uff24\uff21\u3000\uff2c", "\u200eAda L\u200e"],
        ["Strauß", "STRAUSS", "STRAUẞ"],
        ["Νίκος", "ΝΊΚΟΣ"],
        ["İpek", "ipek", "IPEK"],
        ["I\u015f\u0131k", "\u0131\u015f\u0131k", "IŞIK"],
        ["O'Brien", "o\u2019brien"],
        ["علی\u200cرضا", "علیرضا", "عليرضا", "علـيرضا"],
        ["ガク", "ｶﾞｸ"],
    ],
)
def test_ways_of_typing_one_name_share_a_key(spellings):
    assert len({name_key(spelling) for spelling in spellings}) == 1


def test_different_names_have_different_keys():
    names = ["Émile", "Emile", "ada l", "adal", "ada_l", "ada\0", "ada", "Żak", "Zak", "कम", "काम"]
    assert len({name_key(name) for name in names}) == len(names)


letters = st.characters(categories=["Lu", "Ll", "Lt", "Lm", "Lo", "Nd"])
syllables = st.one_of(
    letters,
    st.builds(str.__add__, letters, st.characters(categories=["Mn", "Mc"])),
    st.sampled_from(" _.-'"),
)
likely_names = st.one_of(st.sampled_from(GOOD_NAMES), st.lists(syllables, max_size=5).map("".join))


@given(
    likely_names,
    st.sampled_from([str, str.upper, str.lower, str.title, str.swapcase]),
    st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]),
    st.text(" \t\xa0\u3000", min_size=1, max_size=3),
)
def test_a_key_ignores_case_form_and_spacing(name, recase, form, spaces):
    assume(refusal(name) is None)
    retyped = unicodedata.normalize(form, recase(tidy_name(name))).replace(" ", spaces)
    assert name_key(spaces + retyped + spaces) == name_key(name) == name_key(name_key(name))


@given(st.one_of(likely_names, st.text(st.characters(), max_size=8)))
def test_any_text_is_refused_or_fit_to_store_show_and_link(typed):
    name, key = tidy_name(typed), name_key(typed)
    assert b"\0" not in key.encode()
    if refusal(typed) is None:
        assert 0 < len(key) <= User._meta.get_field("key").max_length
        assert not regex.search(r"[\p{Cc}\p{Bidi_Control}<>/?#%]|^ | $|  ", name)
        assert urljoin("/players/", quote(name) + "/") == f"/players/{quote(name, safe='')}/"
