"""Makes a game's folder importable, without putting its neighbours on Python's path."""

import sys
from collections.abc import Mapping
from hashlib import sha256
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

mounted: dict[str, Path] = {}  # A bot's process has to mount the same folders, by these names.


def package_name(folder: Path) -> str:
    """Use the folder's own name, so that it can import itself, unless that is taken or invalid."""
    name = folder.name
    usable = name.isidentifier() and name not in sys.stdlib_module_names and name != "__main__"
    if usable and ((spec := find_spec(name)) is None or folder in locations(spec)):
        return name
    return f"game_{sha256(bytes(folder)).hexdigest()[:12]}"


def locations(spec: ModuleSpec) -> list[Path]:
    return [Path(place).resolve() for place in spec.submodule_search_locations or ()]


def mount_all(folders: Mapping[str, Path]) -> None:
    for name, folder in folders.items():
        mount(name, folder)


def mount(name: str, folder: Path) -> None:
    if name not in sys.modules:
        init = folder / "__init__.py"
        spec = spec_from_file_location(name, init) if init.is_file() else None
        spec = spec or ModuleSpec(name, None)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = package = module_from_spec(spec)
        try:
            if spec.loader:
                spec.loader.exec_module(package)
        except BaseException:
            del sys.modules[name]
            raise
    mounted[name] = folder
