"""A link as a picture that a phone's camera can follow."""

import segno
from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def qr_code(link: str) -> SafeString:
    """Black on white in dark mode too, as not every camera reads it the other way round."""
    code = segno.make_qr(link)
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))
