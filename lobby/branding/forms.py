"""The form fields for the site's name, colour and logo."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lobby.branding import MAX_LOGO_BYTES
from lobby.branding.colours import read_colour
from lobby.branding.logos import FORMATS, Logo, make_logo
from lobby.form_fields import OneLineField
from lobby.models.branding import DEFAULT_NAME, NAME_LENGTH


class OptionalLineField(OneLineField):
    """An optional line of text in any script."""

    def __init__(self, *, placeholder: str = "", **options: Any) -> None:
        widget = forms.TextInput({"dir": "auto", "placeholder": placeholder})
        super().__init__(required=False, widget=widget, **options)


def site_name_field() -> OptionalLineField:
    return OptionalLineField(
        label=_("Name of the site"),
        help_text=_("Such as the name of your club or school."),
        max_length=NAME_LENGTH,
        placeholder=DEFAULT_NAME,
    )


class ColourField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"dir": "ltr", "autocapitalize": "none", "spellcheck": "false"})
        super().__init__(required=False, max_length=50, widget=widget, **options)

    def clean(self, value: str | None) -> str:
        typed = super().clean(value)
        return read_colour(typed) if typed else ""


class LogoField(forms.FileField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.FileInput, **options)

    def clean(self, data: Any, initial: Any = None) -> Logo | None:
        if not (upload := super().clean(data)):
            return None
        if upload.size > MAX_LOGO_BYTES:
            raise forms.ValidationError(_too_large(), "too_large")
        return make_logo(upload)

    def get_bound_field(self, form: forms.BaseForm, field_name: str) -> forms.BoundField:
        self.widget.attrs |= {
            # An iPhone turns its HEIC photos into JPEG for a field that does not accept them.
            "accept": ",".join(f"image/{each.lower()}" for each in FORMATS),
            "data-limit": MAX_LOGO_BYTES,
            "data-too-large": _too_large(),
        }
        return super().get_bound_field(form, field_name)


def _too_large() -> str:
    message = gettext("That file is larger than %(limit)d MB. Choose a smaller picture.")
    return message % {"limit": MAX_LOGO_BYTES // 1_000_000}
