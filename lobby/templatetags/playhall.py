"""Tags and filters for the site's pages."""

import re
from collections.abc import Sequence
from pathlib import Path

import segno
from django import template
from django.conf import settings
from django.http import HttpRequest
from django.template import Context
from django.templatetags.static import static
from django.urls import Resolver404, resolve, reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.http import urlencode
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from lobby.accounts.operations import signup_is_open
from lobby.branding.cache import branding_cache
from lobby.languages.choice import chosen_language
from lobby.languages.games import game_text, readable, title_of
from lobby.languages.scripts import catalogue_name
from lobby.models import Branding
from lobby.records.importing import games_with_records
from lobby.rooms.codes import spaced_code
from lobby.states import state_text
from lobby.static_files import inline_scripts
from lobby.static_files.storage import site_storage
from lobby.templatetags.cached_parts import include_cached
from lobby.text import isolated, joined, labelled, shown_name
from lobby.views.wording import points_text

MAX_ADDRESS = 2000  # The menu of languages is remembered together with an address.
_ICON_SHEET = Path(str(settings.STATICFILES_DIRS[0]), "images/icons.svg").read_text("utf-8")
ICONS = dict(re.findall(r'<symbol id="(\w+)" (.*)</symbol>', _ICON_SHEET))

register = template.Library()
register.filter(spaced_code)
register.filter(game_text)
register.filter(readable)
register.filter(title_of)
register.filter(points_text)
register.filter(isolated)
register.filter(joined)
register.filter(labelled)
register.filter(shown_name)
register.filter(state_text)
register.simple_tag(signup_is_open)
register.simple_tag(games_with_records)


@register.filter
def in_order(choices: Sequence[int | str]) -> Sequence[int | str]:
    """Sort numbers from low to high. Words stay in the game's own order."""
    return sorted(choices) if all(isinstance(choice, int) for choice in choices) else choices


@register.simple_tag(takes_context=True)
def comma(context: Context) -> str:
    """It goes after each item of a loop whose items hold markup, which `joined` would escape."""
    return "" if context["forloop"]["last"] else joined(["", ""])


@register.filter
def qr_code(link: str) -> SafeString:
    """The code is black on white in dark mode too, as some cameras cannot read the reverse."""
    # Readers take any of the eight masks, and choosing the best would take four times as long.
    code = segno.make_qr(link, mask=2)
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))


@register.simple_tag
def branding() -> Branding:
    return branding_cache.get()


@register.simple_tag
def icon(name: str) -> SafeString:
    """The drawing is written into the page, so that it needs no request of its own."""
    return mark_safe(f'<svg class="icon" aria-hidden="true" {ICONS[name]}</svg>')


@register.simple_tag
def catalogue_url() -> str:
    return static(catalogue_name(get_language()))


@register.simple_tag(takes_context=True)
def language_menu(context: Context) -> SafeString:
    request = context.get("request")
    # A page that answers a form may have no address of its own, so the menu leads to the form.
    back = request.headers.get("Referer", "") if request and request.method == "POST" else ""
    return include_cached(
        context,
        "parts/language_menu.html",
        languages=settings.LANGUAGES,
        chosen=chosen_language(request) if request else None,
        back=back[:MAX_ADDRESS],
    )


@register.simple_tag
def open_socket(path: str) -> SafeString:
    """This must come before the page's style sheets, or the browser would wait for them."""
    script = mark_safe(inline_scripts.EARLY_SOCKET)
    return format_html('<script data-socket="{}">{}</script>', path, script)


@register.simple_tag(takes_context=True)
def stop_old_browser(context: Context) -> SafeString:
    """This must come before the page's other scripts, and before its title."""
    page = escape(include_cached(context, "old_browser.html"))
    script = mark_safe(inline_scripts.OLD_BROWSER)
    return format_html('<script id="old-browser" data-page="{}">{}</script>', page, script)


@register.simple_tag
def preload_script(url: str) -> SafeString:
    """Have a script and its imports fetched side by side, and not one round trip after another."""
    urls = site_storage().scripts_needed_by(url)
    return format_html_join("", '<link rel="modulepreload" href="{}">', zip(urls))


@register.simple_tag(takes_context=True)
def url_and_back(context: Context, name: str) -> str:
    """Return the address of an account page, which leads on to where the visitor was going."""
    destination = _destination(context.get("request"))
    return f"{reverse(name)}?{urlencode({'next': destination})}" if destination else reverse(name)


@register.simple_tag(takes_context=True)
def watch_instead(context: Context) -> str:
    """If this account page leads on to a room, return the address for watching that room."""
    request = context.get("request")
    if not _on_account_page(request):
        return ""
    try:
        page = resolve(_destination(request).partition("?")[0])
    except Resolver404:
        return ""
    return reverse("watch", args=[page.kwargs["code"]]) if page.view_name == "room" else ""


def _on_account_page(request: HttpRequest | None) -> bool:
    page = request.resolver_match if request else None
    return page is not None and page.view_name in ("login", "signup", "guest", "card")


def _destination(request: HttpRequest | None) -> str:
    if request is None:  # The page for a server error is drawn without a request.
        return ""
    if _on_account_page(request):
        return request.POST.get("next") or request.GET.get("next", "")
    return request.get_full_path() if request.method == "GET" and request.path != "/" else ""
