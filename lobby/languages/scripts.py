"""Makes the static file that gives the browser one language's catalogues, the games' among them."""

import json
from gettext import GNUTranslations

from django.conf import settings
from django.utils import translation
from django.views.i18n import JavaScriptCatalog

from games import catalogues, registry
from games.core.messages import Message
from lobby.languages.compiling import site_folder

CATALOGUE = "catalogue.js"


def catalogue_name(language: str) -> str:
    return CATALOGUE if language == settings.LANGUAGE_CODE else f"catalogue-{language}.js"


def catalogue_names() -> dict[str, str]:
    """Return the language of each of these files, by its name."""
    return {catalogue_name(code): code for code, _name in settings.LANGUAGES}


def catalogue_script(language: str) -> bytes:
    locale = translation.to_locale(language)
    site = _view(catalogues.load(catalogues.file_for(site_folder(), locale, catalogues.BROWSER)))
    with translation.override(language):
        context = site.get_context_data()
        # A socket sends a message's key, under which the page finds the sentence.
        context["catalog"] |= {f"message:{each.key}": _message(each, site) for each in Message}
    games = "".join(
        f"{json.dumps(slug)}: {_game_object(_view(own))},\n"
        for slug, game in registry.installed().items()
        if (own := game.catalogues.get(locale, catalogues.BROWSER))
    )
    return site.render_to_response(context).content + f"django.games = {{\n{games}}};\n".encode()


def _message(message: Message, site: JavaScriptCatalog) -> object:
    """Return the sentence or, if it has a count, `Plural` of static/client/shared/text.js."""
    if (plural := message.plural) is None:
        return translation.gettext(message.sentence)
    form_for = getattr(site.translation, "plural", lambda count: int(count != 1))
    examples = {form_for(count): count for count in range(200)}
    forms = {form: translation.ngettext(plural.one, plural.many, n) for form, n in examples.items()}
    return {"count": plural.fact, "forms": forms}


def _view(catalogue: GNUTranslations) -> JavaScriptCatalog:
    """The view is given its catalogue, so that it does not collect the admin site's as well."""
    return JavaScriptCatalog(translation=catalogue)


def _game_object(view: JavaScriptCatalog) -> str:
    form = view.get_plural() or "n != 1"
    return f"{{ catalog: {json.dumps(view.get_catalog())}, pluralidx: (n) => Number({form}) }}"
