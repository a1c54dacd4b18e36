"""Checks an uploaded picture, and draws the site's logo and icons from its pixels alone."""

import io
import math
import warnings
from hashlib import sha256
from typing import IO, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageChops, ImageFilter, ImageOps, JpegImagePlugin, UnidentifiedImageError

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
MAX_MEGAPIXELS = 25
MAX_JPEG_MEGAPIXELS = 65  # A JPEG is scaled down while it is decoded, and so takes less memory.
WORKING_SIZE = (1024, 1024)
LOGO_SIZE = (640, 160)
SAFE_CIRCLE = 0.8  # A phone may crop a maskable icon to a circle of this share of its width.
BACKDROPS = {"light": "#ffffff", "dark": "#2b2f3f"}

# Pillow would log a warning about a huge picture, and go on opening it.
warnings.simplefilter("error", Image.DecompressionBombWarning)


class Logo(NamedTuple):
    digest: str = ""
    width: int = 0
    height: int = 0
    backdrop: str = ""
    files: dict[str, bytes] = {}


def make_logo(upload: IO[bytes]) -> Logo:
    """Raise a ValidationError that names the cause, unless the upload is a usable picture."""
    picture = _decode(upload)
    if not (visible := picture.getbbox()):
        raise ValidationError(_("That picture is wholly transparent."), "empty")
    picture = picture.crop(visible)
    logo = picture.copy()
    logo.thumbnail(LOGO_SIZE)
    backdrop = _backdrop(logo)
    is_opaque = picture.getchannel("A").histogram()[255] == picture.width * picture.height
    # An opaque picture's corner is likely to be its background.
    solid = picture.crop((0, 0, 1, 1)) if is_opaque else _pixel(BACKDROPS[backdrop or "light"])
    longest = max(picture.size)
    span, clear = (longest * 1.1, solid) if backdrop else (longest, _pixel("#00000000"))
    pictures = {
        "logo": logo,
        "favicon": _icon(picture, 64, span, clear),
        "icon_192": _icon(picture, 192, span, clear),
        "icon_512": _icon(picture, 512, span, clear),
        "maskable": _icon(picture, 512, math.hypot(*picture.size) / SAFE_CIRCLE, solid),
        "apple_touch": _icon(picture, 180, longest / SAFE_CIRCLE, solid),
    }
    files = {name: _png(each) for name, each in pictures.items()}
    digest = sha256(b"".join(files.values())).hexdigest()[:16]
    return Logo(digest, logo.width, logo.height, backdrop, files)


def _decode(upload: IO[bytes]) -> Image.Image:
    """Return a small upright copy in RGBA, without metadata. An animation gives its first frame."""
    try:
        with Image.open(upload, formats=FORMATS) as opened:  # This reads only the header.
            is_jpeg = isinstance(opened, JpegImagePlugin.JpegImageFile)
            limit = MAX_JPEG_MEGAPIXELS if is_jpeg else MAX_MEGAPIXELS
            if opened.width * opened.height > limit * 1_000_000:
                raise Image.DecompressionBombError
            opened.draft(None, WORKING_SIZE)
            ImageOps.exif_transpose(opened, in_place=True)
            # Pillow would turn all but the darkest of 16-bit greys into white.
            source = opened.point(lambda grey: grey / 257) if opened.mode == "I;16" else opened
            picture = source.convert("RGBA")
    except UnidentifiedImageError:
        message = _(
            "That file is not a PNG, JPEG, WebP, GIF or AVIF picture. If it is an SVG, HEIC or "
            "PDF file, save it as a PNG or JPEG first."
        )
        raise ValidationError(message, "format") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        message = _(
            "That picture has too many pixels. The limit in megapixels is %(jpeg)d for a JPEG, "
            "and %(other)d for other formats."
        )
        limits = {"jpeg": MAX_JPEG_MEGAPIXELS, "other": MAX_MEGAPIXELS}
        raise ValidationError(message, "pixels", limits) from None
    except Exception:  # Pillow's decoders raise errors of many classes.
        message = _("That picture is damaged or incomplete. Save it again, or choose another.")
        raise ValidationError(message, "damaged") from None
    del opened, source  # Scaling makes one more copy at full size.
    picture.info.clear()
    picture.thumbnail(WORKING_SIZE)
    return picture


def _backdrop(logo: Image.Image) -> str:
    """Name the backdrop that a logo needs if much of its outline is nearly black or white."""
    shape = logo.getchannel("A").point(lambda alpha: 255 * (alpha > 127))
    outline = ImageChops.subtract(shape, shape.filter(ImageFilter.MinFilter(3)))
    greys = logo.convert("L").histogram(outline)
    black, white = sum(greys[:70]), sum(greys[215:])
    if max(black, white) <= sum(greys) / 4:
        return ""
    return "light" if black >= white else "dark"


def _pixel(colour: str) -> Image.Image:
    return Image.new("RGBA", (1, 1), colour)


def _icon(picture: Image.Image, side: int, span: float, background: Image.Image) -> Image.Image:
    """Centre the picture on a square, whose side stands for `span` of the picture's pixels."""
    width, height = (max(1, round(each * side / span)) for each in picture.size)
    icon = background.resize((side, side))
    corner = (side - width) // 2, (side - height) // 2
    icon.alpha_composite(picture.resize((width, height), Image.Resampling.LANCZOS), corner)
    return icon


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
