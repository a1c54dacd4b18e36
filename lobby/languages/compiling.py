"""Gives Django the site's catalogues as their .po files are when the process starts."""

from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import to_language, trans_real

from games import catalogues


def site_folder() -> Path:
    return Path(settings.LOCALE_PATHS[0])


def compile_catalogues() -> None:
    for po in catalogues.files_in(site_folder()):
        try:
            data = catalogues.compiled(po)
        except catalogues.CatalogueError as error:
            raise ImproperlyConfigured(error) from None
        try:
            catalogues.save(po, data)
        except OSError:  # The folder is read-only, so Django will not find the edit there.
            if po.stem == catalogues.SERVER:
                language = to_language(catalogues.locale_of(po))
                trans_real.translation(language).merge(catalogues.opened(data))
