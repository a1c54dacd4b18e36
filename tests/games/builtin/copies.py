"""Copies a built-in game, as somebody would who starts their own game from it."""

import shutil

from games import registry


def copy_built_in(name, parent):
    """Returns the folder of the copy, whose slug is `my-NAME`."""
    folder = shutil.copytree(
        registry.BUILT_IN / name,
        parent / f"my-{name}",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    rules = folder / "rules.py"
    rules.write_text(rules.read_text().replace(f'slug = "{name}"', f'slug = "my-{name}"'))
    return folder
