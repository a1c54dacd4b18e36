"""Room codes."""

import math

import pytest

from lobby.rooms.codes import ALPHABET, clean_code, new_code, spaced_code


@pytest.mark.parametrize(
    "typed",
    [
        "abc234",
        " ABC 234\n",
        "abc-234",
        "abc\u2013234",
        "\u200eABC234\u3164",
        "\uff41\uff42\uff43\u30fc\uff12\uff13\uff14",
        "abc\u0662\u0663\u0664",
        "https://play.example.org/rooms/ABC234/",
        "http://10.0.0.2:8000/rooms/abc%20234/watch/",
        "play.example.org/rooms/ABC234?from=chat",
        "play.example.org/rooms/ABC234#top",
        "https://play.example.org/accounts/login/?next=%2Frooms%2FABC234%2F",
        "Room code ABC-234",
        "Room code\nABC-234\nTo play",
        "hey the code's abc 234, thanks",
        "THANKS! ABC234",
        "(see http://10.0.0.2:8000/rooms/ABC234) and be quick",
        "http://10.0.0.2:8000/join/?code=abc234",
    ],
)
def test_a_code_is_read_however_it_is_typed_or_pasted(typed):
    assert clean_code(typed) == "ABC234"


@pytest.mark.parametrize(
    "typed", ["", "--", "\0\udcff", "/rooms/", "\u0301\u0316" * 500_000], ids=len
)
def test_text_without_a_code_reads_as_none(typed):
    assert clean_code(typed) == ""


@pytest.mark.parametrize(
    "typed",
    [
        "Room code KQP5-29F5-PDNQ-ZXGA",
        "my game KQP5-29F5-PDNQ-ZXGA then",
        "Code: kqp5 29f5 pdnq zxga.",
        "Use \u201cKQP5\u201329F5\u2013PDNQ\u2013ZXGA\u201d",
        "thanks KQP529F5PDNQZXGA",
        "kqp-529-f5p-dnq-zxg-a",
    ],
)
def test_a_private_code_is_found_among_words(typed):
    assert clean_code(typed) == "KQP529F5PDNQZXGA"


@pytest.mark.parametrize("private", [False, True])
def test_a_code_survives_being_spaced_out(private):
    code = new_code(private=private)
    assert clean_code(spaced_code(code)) == code


def test_codes_are_spaced_in_even_groups():
    assert spaced_code("ABC234") == "ABC-234"
    assert spaced_code("ABCD2345EFGH6789") == "ABCD-2345-EFGH-6789"


def test_a_private_code_is_too_long_to_guess():
    codes = {new_code(private=True) for _ in range(200)}
    assert len(codes) == 200
    assert set("".join(codes)) == set(ALPHABET)
    assert min(map(len, codes)) * math.log2(len(ALPHABET)) > 75
