"""Typed colours, and the shades that the site makes of them."""

import re

import pytest
from django.core.exceptions import ValidationError
from hypothesis import example, given
from hypothesis import strategies as st

from lobby.branding.colours import DARK, LIGHT, read_colour, shades
from tests.site import ROOT

BACKGROUNDS = ("page", "surface", "sunken", "good-tint", "bad-tint", "gold-tint", "winner")
SHEET = (ROOT / "static/css/theme.css").read_text().split("prefers-color-scheme: dark")
IN_SHEET = {
    theme: dict(re.findall(r"--([\w-]+): (#\w{6});", text))
    for theme, text in zip((LIGHT, DARK), SHEET, strict=True)
}


def contrast(*colours):
    def luminance(colour):
        shares = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(map(luminance, colours)) / min(map(luminance, colours))


@pytest.mark.parametrize(
    "typed",
    [
        *("#006400", "006400", " # 00 64 00; ", "0x006400", "#006400FF", "\uff03\uff10\uff106400"),
        *("#\u0660\u0660\u0666\u0664\u0660\u0660", "\u2066#006400\u2069", "0\u3001100\u30010"),
        *("DarkGreen", "dark green", "Dark-Green", "hsl(120, 100%, 19.6%)", "HSL(120 100% 19.6%)"),
        *(
            "rgb(0, 100, 0)",
            "RGB (0 100 0)",
            "0,100,0",
            "0 100 0",
            "\u0660\u060c\u0661\u0660\u0660 0",
        ),
    ],
)
def test_a_colour_is_read_however_it_is_typed(typed):
    assert read_colour(typed) == "#006400"


@pytest.mark.parametrize(
    "typed", ["greenish", "#12345", "rgb(0, 300, 0)", "hsl(0, 900%, 50%)", "red;}*{x:y", "红色"]
)
def test_what_is_no_colour_is_refused(typed):
    with pytest.raises(ValidationError, match="not a colour"):
        read_colour(typed)


@given(st.binary(min_size=3, max_size=3))
@example(b"\xff\xff\x00")
@example(b"\xff\xff\xff")
@example(b"\0\0\0")
@example(b"\0\0\xff")
def test_any_accent_leaves_text_and_buttons_readable_in_both_themes(channels):
    for theme, sheet in IN_SHEET.items():
        accent, on_accent, highlight = shades(f"#{channels.hex()}", theme)
        pairs = [(accent, sheet[name]) for name in BACKGROUNDS]
        pairs += [(highlight, sheet[name]) for name in ("ink", "muted", "good", "bad")]
        pairs += [(accent, highlight), (on_accent, accent), (on_accent, sheet["bad"])]
        assert min(contrast(*pair) for pair in pairs) >= 4.5


@pytest.mark.parametrize("colour", ["#000000", "#ffffff"])
def test_black_and_white_swap_places_and_do_not_turn_grey(colour):
    assert [shades(colour, theme).accent for theme in (LIGHT, DARK)] == ["#000000", "#ffffff"]


def test_a_colour_changes_only_in_the_theme_that_needs_it_and_keeps_its_hue():
    assert shades("#1d4ed8", LIGHT).accent == "#1d4ed8"
    assert shades("#ffff00", DARK).accent == "#ffff00"
    assert re.fullmatch(r"#(6\w)\1(00)", shades("#ffff00", LIGHT).accent)
