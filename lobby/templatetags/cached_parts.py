"""Includes a template whose text is remembered, for the parts of pages that seldom differ."""

import json
from functools import lru_cache

from django import template
from django.template import Context, Template
from django.utils.crypto import get_random_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

register = template.Library()

TOKEN_PLACEHOLDER = get_random_string(32)  # It is random, so that no user's text can hold it.


@register.simple_tag(takes_context=True)
def include_cached(context: Context, name: str, **values: object) -> SafeString:
    """The template sees only `values`, which must be JSON, and may use `{% csrf_token %}`.

    The values are also the key, so the text cannot be out of date or meant for somebody else.
    """
    assert context.template
    text = _render(context.template.engine.get_template(name), get_language(), json.dumps(values))
    if TOKEN_PLACEHOLDER in text:  # Reading the token sets a cookie, so only a form may do it.
        text = text.replace(TOKEN_PLACEHOLDER, str(context["csrf_token"]))
    return mark_safe(text)


@lru_cache(maxsize=1000)
def _render(part: Template, language: str, values: str) -> str:
    return part.render(Context({**json.loads(values), "csrf_token": TOKEN_PLACEHOLDER}))
