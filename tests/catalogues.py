"""Writes small .po files, and reads the site's own."""

import polib
from django.utils import translation

from games.catalogues import file_for

ARABIC_PLURALS = (
    "nplurals=6; plural=n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 "
    ": n%100>=11 && n%100<=99 ? 4 : 5;"
)


def entry(english, translated, **more):
    """A plural has a pair for its English, and a list of forms."""
    if isinstance(english, str):
        return polib.POEntry(msgid=english, msgstr=translated, **more)
    forms = dict(enumerate(translated))
    return polib.POEntry(msgid=english[0], msgid_plural=english[1], msgstr_plural=forms, **more)


def write_po(folder, entries, domain="django"):
    """Writes an Arabic catalogue into `folder`/locale, and returns its path."""
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = {"Plural-Forms": ARABIC_PLURALS}
    catalogue.extend(entry(*pair) for pair in entries.items())
    po = file_for(folder / "locale", "ar", domain)
    po.parent.mkdir(parents=True, exist_ok=True)
    po.write_text(str(catalogue), "utf-8")
    return po


def said_in(language, english):
    with translation.override(language):
        said = translation.gettext(english)
    assert (said == english) == (language == "en")
    return said
