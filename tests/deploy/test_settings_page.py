"""docs/settings.md against the code."""

import re

from django.core.management import get_commands, load_command_class

from tests.site import ROOT

PAGE = (ROOT / "docs/settings.md").read_text()
OWN_PAGES = {"checkgame": "checking.md", "loadtest": "loadtest.md", "translate": "languages.md"}
OWN_PAGES |= dict.fromkeys(["contest", "connect"], "contests.md")


def test_every_variable_is_listed_and_every_limit_has_its_default():
    source = (ROOT / "config/settings.py").read_text()
    listed = dict(re.findall(r"^\| `(PLAYHALL_\w+)` \| (.*?) \|", PAGE, re.MULTILINE))
    assert listed.keys() == set(re.findall(r'"(PLAYHALL_\w+)"', source))
    numbers = re.findall(r'"(PLAYHALL_\w+)", ([\d_]+)', source)
    assert {name: int(text) for name, text in listed.items() if text.isdecimal()} == {
        name: int(number) for name, number in numbers
    }


def test_every_command_and_option_is_listed():
    def options(app, name):
        usage = load_command_class(app, name).create_parser("playhall", name).format_usage()
        return set(re.findall(r"--[\w-]+", usage))

    ours = {name: app for name, app in get_commands().items() if app in ("config", "lobby")}
    djangos = options("django.core", "check")
    assert "serve" in ours
    for name, app in ours.items():
        assert f"| `{name}" in PAGE
        for option in options(app, name) - djangos - {"--skip-checks"}:
            if name in OWN_PAGES:
                assert f"`{option}" in (ROOT / "docs" / OWN_PAGES[name]).read_text(), (name, option)
            else:
                row = rf"^\| `{option}` \|[^|]*`{name}`"
                assert re.search(row, PAGE, re.MULTILINE), (name, option)
