"""Translates what a game's Python code says, with the game's own catalogue before the site's."""

from django.utils.translation import get_language, gettext, to_locale

from games import registry
from games.catalogues import SERVER
from lobby.text import isolated


def game_text(text: str, slug: str) -> str:
    game = registry.installed().get(slug)
    own = game and game.catalogues.get(to_locale(get_language()), SERVER)
    # `gettext` cannot tell a missing entry from one that keeps the English, as a title may.
    if own and text and text in vars(own)["_catalog"]:
        return own.gettext(text)
    return gettext(text)


def title_of(slug: str) -> str:
    """A game that is no longer installed has only its slug."""
    game = registry.installed().get(slug)
    return game_text(game.rules.title, slug) if game else slug


def readable(word: int | str, slug: str) -> str:
    """Translate an option's name or choice, and show `board_size` as "board size"."""
    return isolated(game_text(str(word), slug).replace("_", " "))
