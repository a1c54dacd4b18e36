"""How scripts and style sheets are joined. tests/browser/test_loading.py runs the results."""

import pytest

from lobby.static_files.modules import join_modules
from lobby.static_files.references import join_sheets
from tests.site import ROOT


def test_every_script_of_the_site_can_be_joined():
    static = ROOT / "static"
    sources = {
        file.relative_to(static).as_posix(): file.read_text("utf-8")
        for file in static.glob("client/**/*.js")
    }
    for name in sources:
        assert "\nimport " not in join_modules(name, sources.get, "1")


@pytest.mark.parametrize(
    "source",
    [
        "export let count = 0;",
        "export default 1;",
        "export { a as b };",
        'import * as b from "./b.js";',
        'import { b } from "/static/client/b.js";',
        "export const here = import.meta.url;",
        'import "./a.js";',
    ],
)
def test_a_module_that_joining_would_change_is_refused_by_name(source):
    with pytest.raises(ValueError, match=r"^client/a\.js "):
        join_modules("client/a.js", lambda name: source, "1")


SHEETS = {
    "g/a.css": b'@import "b.css";a{}',
    "g/b.css": b"b{}",
    "g/sub/c.css": b"c{}",
    "g/far.css": b'@import "sub/c.css";',
}


def test_imported_sheets_are_joined_in_their_order():
    files = SHEETS | {"g/all.css": b"/* x */\n@import 'a.css';\n@import \"b.css\";z{}"}
    assert join_sheets("g/all.css", files).split() == [b"b{}", b"a{}", b"b{}", b"z{}"]


@pytest.mark.parametrize(
    "source",
    [
        b'@import "b.css" print;',
        b'@import "b.css"; @import url(a.css);',
        b'@import "sub/c.css";',
        b'@import "far.css";',
        b'@import "missing.css";',
        b'@import "all.css";',
        b'/* @import "b.css"; */',
    ],
)
def test_a_sheet_that_joining_would_change_is_left_as_it_is(source):
    assert join_sheets("g/all.css", SHEETS | {"g/all.css": source}) == source
