"""Finds and serves a game's picture, renderer and styles, with defaults for those it lacks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from django.contrib.staticfiles.finders import BaseFinder
from django.contrib.staticfiles.utils import get_files
from django.core.files.storage import FileSystemStorage
from django.templatetags.static import static

from games import registry
from games.registry import Installed

PICTURES = ("picture.svg", "picture.webp", "picture.png", "picture.jpg")


class AssetUrls(NamedTuple):
    """The URLs of the files that show a game in a browser."""

    picture: str
    renderer: str
    styles: list[str]


def asset_urls(game: Installed | None) -> AssetUrls:
    """Pass None for a game that is no longer installed, which gets the defaults."""

    def own(*names: str) -> list[str]:
        if game is None:
            return []
        return [static(f"{_prefix(game)}/{n}") for n in names if (game.static / n).is_file()]

    return AssetUrls(
        [*own(*PICTURES), static("images/game.svg")][0],
        [*own("renderer.js"), static("client/shared/default-renderer.js")][0],
        [static("css/kit.css"), static("css/realtime.css"), *own("styles.css")],
    )


class GameFinder(BaseFinder):
    """Serves each installed game's `static` folder, except for its hidden files."""

    def find(self, path: str, find_all: bool = False, **kwargs: Any) -> Any:
        found = [
            storage.path(name)
            for name, storage in self.list(None)
            if Path(storage.prefix, name) == Path(path)
        ]
        return found[0] if found and not find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, "GameStorage"]]:
        for game in registry.installed().values():
            if game.static.is_dir():
                storage = GameStorage(game)
                for name in get_files(storage, [".*", *(ignore_patterns or ())]):
                    yield name, storage


class GameStorage(FileSystemStorage):
    def __init__(self, game: Installed) -> None:
        super().__init__(game.static)
        self.prefix = _prefix(game)


def _prefix(game: Installed) -> str:
    return f"installed/{game.rules.slug}"
