"""Reads a typed colour, and finds shades of it that are readable in the light and dark themes."""

import colorsys
import re
from functools import lru_cache
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import ImageColor

from games.core.keyboards import plain_typing

MIN_CONTRAST = 4.5  # WCAG's level AA asks this of ordinary text.
HIGHLIGHT_SHARE = 0.1
GREY_BELOW = 0.1
STEPS = 200


class Theme(NamedTuple):
    """The colours of static/css/theme.css that an accent stands on or under."""

    page: str
    surface: str
    worst_background: str  # It is the light theme's darkest, or the dark theme's lightest.
    on_accent: str
    safest_lightness: int  # An accent that moves towards this, 0 or 1, gains contrast.


LIGHT = Theme("#f6f3ec", "#ffffff", "#ece7dc", on_accent="#ffffff", safest_lightness=0)
DARK = Theme("#14161d", "#1e212b", "#4d4124", on_accent="#14161d", safest_lightness=1)


class Shades(NamedTuple):
    accent: str
    on_accent: str
    highlight: str


def read_colour(typed: str) -> str:
    """Return a colour as #rrggbb. It may be typed as in CSS, or without `#` or `rgb()`."""
    text = plain_typing(typed).lower().strip(" ;\"'")
    if numbers := re.fullmatch(r"(?:rgb)? ?\(? ?(\d+)[ ,;]+(\d+)[ ,;]+(\d+) ?\)?", text):
        text = "rgb({},{},{})".format(*numbers.groups())
    text = re.sub(r"(?<=[\d%]) +(?=\d)", ",", text) if "(" in text else text
    text = re.sub(r"[ -]", "", text) if text[:1].isalpha() and "(" not in text else text
    text = re.sub(r"^(?:0x)?(?=[0-9a-f]+$)", "#", text.replace(" ", ""))
    try:
        channels = ImageColor.getrgb(text)[:3]
    except ValueError:
        channels = None
    if channels is None or not all(0 <= each <= 255 for each in channels):
        message = _("That is not a colour. Pick one, or type a code such as %(example)s.")
        raise ValidationError(message, "invalid", {"example": "#1d4ed8"})
    return f"#{bytes(channels).hex()}"


@lru_cache(maxsize=8)
def shades(colour: str, theme: Theme) -> Shades:
    """The accent keeps its hue, and changes its lightness no more than it must."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    if saturation < GREY_BELOW:  # Black must turn into white, as a grey button looks disabled.
        lightness = min(lightness, 1 - lightness, key=lambda x: abs(x - theme.safest_lightness))
    for step in range(STEPS + 1):
        moved = _between(lightness, theme.safest_lightness, step / STEPS)
        accent = _code(*colorsys.hls_to_rgb(hue, moved, saturation))
        highlight = _mix(theme.surface, accent, HIGHLIGHT_SHARE)
        beside = (theme.worst_background, theme.on_accent, highlight)
        if all(_contrast(accent, other) >= MIN_CONTRAST for other in beside):
            break
    return Shades(accent, theme.on_accent, highlight)


def style_sheet(colour: str) -> str:
    """Return the rules that replace the accent of theme.css, wherever a page loads that file."""
    light, dark = (
        "--accent:{};--on-accent:{};--highlight:{}".format(*shades(colour, theme))
        for theme in (LIGHT, DARK)
    )
    return (
        f"html:root{{{light};--admin-header:{shades(colour, LIGHT).accent}}}"
        f"@media screen and (prefers-color-scheme:dark){{html:root{{{dark}}}}}"
    )


def _channels(colour: str) -> list[float]:
    return [each / 255 for each in bytes.fromhex(colour[1:])]


def _code(*channels: float) -> str:
    return f"#{bytes(round(each * 255) for each in channels).hex()}"


def _between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def _mix(base: str, added: str, share: float) -> str:
    pairs = zip(_channels(base), _channels(added), strict=True)
    return _code(*(_between(start, end, share) for start, end in pairs))


def _contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else float(((each + 0.055) / 1.055) ** 2.4)
        for each in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
