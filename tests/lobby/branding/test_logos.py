"""What the site makes of an uploaded picture."""

import io
import math
import random
import struct
import zlib

import pytest
from django.core.exceptions import ValidationError
from PIL import ExifTags, Image

from lobby.branding.logos import FORMATS, make_logo
from tests.lobby.branding.pictures import disc, encoded, opened

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
RED = Image.new("RGB", (32, 16), "red")


def made(content):
    return make_logo(io.BytesIO(content))


def claiming(kind, width, height):
    """A small file whose header gives this size, so that decoding it would fail."""
    content = bytearray(encoded(RED, kind))
    if kind == "PNG":
        content[16:24] = struct.pack(">II", width, height)
        content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    else:
        at = content.index(b"\xff\xc0") + 5
        content[at : at + 4] = struct.pack(">HH", height, width)
    return bytes(content)


@pytest.mark.parametrize(
    ("kind", "mode"), [*((kind, "RGB") for kind in FORMATS), ("JPEG", "CMYK"), ("PNG", "P")]
)
def test_each_kind_of_picture_keeps_its_colour(kind, mode):
    logo = opened(made(encoded(RED.convert(mode), kind)).files["logo"])
    assert (logo.format, logo.size) == ("PNG", (32, 16))
    assert logo.getpixel((8, 8)) == pytest.approx((255, 0, 0, 255), abs=4)


def test_grey_of_16_bits_stays_grey():
    logo = made(encoded(Image.new("I;16", (8, 8), 128 * 257))).files["logo"]
    assert opened(logo).getpixel((4, 4)) == (128, 128, 128, 255)


def test_a_photo_is_turned_upright_and_loses_all_but_its_pixels():
    photo, exif = Image.new("RGB", (4032, 3024), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 2016, 3024))
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "private"})
    content = encoded(photo, "JPEG", exif=exif, comment="private", icc_profile=b"private")
    files = made(content + b"private").files
    logo = opened(files["logo"])
    assert logo.size == (120, 160)
    assert logo.getpixel((60, 20)) == pytest.approx((255, 0, 0, 255), abs=4)
    for file in files.values():
        assert b"private" not in file
        assert opened(file).info == {}


def test_a_wide_logo_keeps_its_shape_and_transparency_and_fits_every_icon():
    with_margins = Image.new("RGBA", (2000, 2000))
    with_margins.paste(Image.new("RGBA", (1600, 200), "crimson"), (100, 100))
    with_margins.paste((0, 0, 0, 0), (800, 100, 1000, 300))
    files = {name: opened(file) for name, file in made(encoded(with_margins)).files.items()}
    assert files["logo"].size == pytest.approx((640, 80), abs=4)
    assert files["logo"].getpixel((320, 40))[3] == files["icon_192"].getpixel((0, 0))[3] == 0
    for name, side in {"icon_192": 192, "icon_512": 512, "maskable": 512}.items():
        assert files[name].size == (side, side)
    for name in "maskable", "apple_touch":  # A phone would fill transparent parts with black.
        assert files[name].getchannel("A").getextrema() == (255, 255)
    left, top, _, _ = files["maskable"].convert("L").point(lambda grey: grey < 250).getbbox()
    assert 190 < math.hypot(256 - left, 256 - top) <= 0.4 * 512 + 1


@pytest.mark.parametrize(
    ("picture", "backdrop"),
    [
        (disc("black"), "light"),
        (disc("white"), "dark"),
        (disc("darkorange"), ""),
        (Image.new("RGB", (9000, 1), "black"), ""),
    ],
)
def test_a_logo_that_would_vanish_in_one_theme_gets_a_backdrop(picture, backdrop):
    assert made(encoded(picture)).backdrop == backdrop


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SVG, "format"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "format"),
        (encoded(RED, "TIFF"), "format"),
        (encoded(disc())[:200], "damaged"),
        (encoded(Image.new("RGBA", (8, 8))), "empty"),
        (claiming("PNG", 5001, 5000), "pixels"),
        (claiming("PNG", 10_000, 10_000), "pixels"),
        (claiming("PNG", 100_000, 100_000), "pixels"),
        (claiming("JPEG", 9000, 8000), "pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("error")
def test_anything_else_is_refused_with_its_cause(content, cause):
    with pytest.raises(ValidationError) as refusal:
        made(content)
    assert refusal.value.code == cause


@pytest.mark.parametrize("kind", FORMATS)
def test_a_picture_that_is_cut_short_is_refused(kind):
    chance = random.Random(kind)
    content = encoded(Image.frombytes("RGB", (40, 40), chance.randbytes(4800)), kind)
    for _ in range(10):
        with pytest.raises(ValidationError):
            made(content[: chance.randrange(len(content) - 100)])
