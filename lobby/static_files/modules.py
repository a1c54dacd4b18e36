"""Joins one of the site's own ES modules and all that it imports into one file.

Each module becomes a function, whose result is kept by name in a table on the page. A module that
is part of several files, such as the room's script and a kit, therefore still runs only once.

This reads only the plain forms of `import` and `export`, as Biome formats them, and refuses the
others. It is never given a game's files, which may use all of JavaScript.
"""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

_STATEMENT = re.compile(r"^(?:import|export)\b", re.MULTILINE)
_NAMES = r"\{((?:\s*\w+,)*\s*\w*\s*)\}"
_IMPORT = re.compile(rf'^import (?:{_NAMES} from )?"(\.[^"]+)";', re.MULTILINE)
_EXPORT_FROM = re.compile(rf'^export (?:\*|{_NAMES}) from "(\.[^"]+)";', re.MULTILINE)
_EXPORT = re.compile(
    rf"^export (?:{_NAMES};|(?=(?:const|class|(?:async )?function\*?) (\w+)))", re.MULTILINE
)


class _Module(NamedTuple):
    code: str
    exports: list[str]


def join_modules(entry: str, read: Callable[[str], str], version: str) -> str:
    """`read` gives a module's source. Files of different versions share no modules."""
    if not _STATEMENT.search(read(entry)):
        return read(entry)  # It may be a classic script.
    modules: dict[str, _Module] = {}

    def add(name: str, importers: tuple[str, ...]) -> _Module:
        if name in importers:
            raise ValueError(f"{name} imports itself, through {importers[-1]}.")
        if name not in modules:
            modules[name] = _convert(name, read(name), lambda each: add(each, (*importers, name)))
        return modules[name]

    exports = add(entry, ()).exports
    parts = [f'const $modules = (globalThis[Symbol.for("playhall {version}")] ??= {{}});']
    parts += [module.code for module in modules.values()]
    if exports:
        parts.append(f'export const {{ {", ".join(exports)} }} = $modules["{entry}"];')
    return "\n".join(parts) + "\n"


def _convert(name: str, source: str, add: Callable[[str], _Module]) -> _Module:
    exports: dict[str, str] = {}  # Each name has its entry in the object that the module returns.

    def require(path: str) -> tuple[str, _Module]:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
        return f'$modules["{other}"]', add(other)

    def imported(found: re.Match[str]) -> str:
        other, _ = require(found[2])
        return f"const {{{found[1]}}} = {other};" if found[1] else ""

    def passed_on(found: re.Match[str]) -> str:
        other, module = require(found[2])
        names = re.findall(r"\w+", found[1]) if found[1] else module.exports
        exports.update({each: f"{each}: {other}.{each}" for each in names})
        return ""

    def exported(found: re.Match[str]) -> str:
        exports.update({each: each for each in re.findall(r"\w+", found[1] or found[2] or "")})
        return ""

    body = _EXPORT.sub(exported, _EXPORT_FROM.sub(passed_on, _IMPORT.sub(imported, source)))
    if found := re.search(r"^(?:import|export)\b.*|\bimport\.meta\b", body, re.MULTILINE):
        raise ValueError(f"{name} cannot be joined with other modules, because of: {found[0]}")
    if exports:
        code = f"(() => {{\n{body}\nreturn {{ {', '.join(exports.values())} }};\n}})()"
    else:  # Only a page's own script may `await` at its top level.
        code = f"(async () => {{\n{body}\n}})()"
    return _Module(f'$modules["{name}"] ??= {code};', list(exports))
