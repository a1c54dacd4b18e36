"""Pictures to upload as a logo."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageDraw


def disc(colour="crimson", size=(120, 120)):
    """A shape that touches every edge, with transparent corners."""
    picture = Image.new("RGBA", size)
    ImageDraw.Draw(picture).ellipse((0, 0, size[0] - 1, size[1] - 1), colour)
    return picture


def encoded(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def upload(content=None):
    return SimpleUploadedFile("logo.png", encoded(disc()) if content is None else content)


def opened(content):
    return Image.open(io.BytesIO(content))
