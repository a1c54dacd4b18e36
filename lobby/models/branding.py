"""The site's own name, logo, accent colour and line of welcome."""

from base64 import b64encode
from functools import cached_property
from hashlib import sha256

from django.db import models
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lobby.branding import colours
from lobby.models.base import InternalModel

DEFAULT_NAME = "Playhall"
NAME_LENGTH = 60
WELCOME_LENGTH = 200
DEFAULT_IMAGES = {
    "logo": "images/logo.svg",
    "favicon": "images/logo.svg",
    "icon_192": "images/app/icon-192.png",
    "icon_512": "images/app/icon-512.png",
    "maskable": "images/app/maskable.png",
    "apple_touch": "images/app/apple-touch.png",
}


class Branding(models.Model):
    """There is at most one row. A blank field means Playhall's own name, text, colour or logo."""

    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    welcome = models.CharField(max_length=WELCOME_LENGTH, blank=True)
    accent = models.CharField(max_length=7, blank=True)
    logo_digest = models.CharField(max_length=16, blank=True)
    logo_width = models.PositiveSmallIntegerField(default=0)
    logo_height = models.PositiveSmallIntegerField(default=0)
    logo_backdrop = models.CharField(max_length=5, blank=True)  # It is "light", "dark" or blank.

    class Meta:
        verbose_name = verbose_name_plural = _("name and logo")
        default_permissions = ("change",)

    def __str__(self) -> str:
        return self.shown_name

    @classmethod
    def current(cls) -> "Branding":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @property
    def shown_name(self) -> str:
        return self.name or DEFAULT_NAME

    @cached_property
    def images(self) -> dict[str, str]:
        """The addresses of the logo and the icons."""
        if self.logo_digest:
            return {name: reverse("logo", args=[self.logo_digest, name]) for name in DEFAULT_IMAGES}
        return {name: static(file) for name, file in DEFAULT_IMAGES.items()}

    @cached_property
    def style(self) -> str:
        """Pages hold this themselves, as a file would cost a request before they could be drawn."""
        return colours.style_sheet(self.accent) if self.accent else ""

    @cached_property
    def style_source(self) -> str:
        """What a Content-Security-Policy must name in order to allow `style`."""
        digest = b64encode(sha256(self.style.encode()).digest()).decode()
        return f"'sha256-{digest}'" if self.style else ""

    @property
    def light_bar(self) -> str:
        """The colour of the browser's own bar, on which the browser keeps its text readable."""
        return self.accent or colours.LIGHT.page

    @property
    def dark_bar(self) -> str:
        return self.accent or colours.DARK.page


class LogoFile(InternalModel):
    """The logo or one of its icons. It is in the database so that backups and moves carry it."""

    name = models.CharField(max_length=20, primary_key=True)
    digest = models.CharField(max_length=16)
    png = models.BinaryField()
