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
from lobby.static_files.storage import site_storage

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
        files = {f"{_prefix(game)}/{name}": game.static / name for name in names}
        return [static(name) for name, file in files.items() if site_storage().has(name, file)]

    return AssetUrls(
        [*own(*PICTURES), static("images/game.svg")][0],
        [*own("renderer.js"), static("client/shared/default-renderer.js")][0],
        [static("css/kits.css"), *own("styles.css")],
    )


class GameFinder(BaseFinder):
    """Serves each installed game's `static` folder, except for hidden files and links out of it."""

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
                    file = (game.static / name).resolve()
                    if file.is_relative_to(game.static.resolve()) and file.is_file():
                        yield name, storage


class GameStorage(FileSystemStorage):
    def __init__(self, game: Installed) -> None:
        super().__init__(game.static)
        self.prefix = _prefix(game)


def _prefix(game: Installed) -> str:
    return f"installed/{game.rules.slug}"
