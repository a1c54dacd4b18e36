"""Compiles the catalogues as a wheel is built. Its folder may be read-only once it is installed."""

from pathlib import Path
from runpy import run_path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogues(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, object]) -> None:
        # An import would run games/__init__.py, whose libraries a build does not have.
        catalogues = run_path(str(Path(self.root, "games/catalogues.py")))
        for po in catalogues["files_in"](Path(self.root, "locale")):
            catalogues["save"](po, catalogues["compiled"](po))
