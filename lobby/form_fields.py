"""Lets Django's forms use the checks that sockets and the API use."""

from collections.abc import Callable
from typing import Any, TypeVar

from django import forms

from games.core.protocol import RefusedError
from games.core.text import one_line
from lobby.views.wording import translated

T = TypeVar("T")


def checked(clean: Callable[[Any], T], value: object) -> T:
    """Return what `clean` makes of the value. Its refusal becomes the form field's error."""
    try:
        return clean(value)
    except RefusedError as refusal:
        raise forms.ValidationError(translated(refusal)) from None


class OneLineField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        return checked(one_line, value or "")
