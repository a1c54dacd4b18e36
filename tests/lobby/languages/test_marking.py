"""All text that people see is marked for translation."""

import inspect
import re

import pytest

from games.core import messages
from tests import unmarked
from tests.site import ROOT

CHECKS = {
    ".html": unmarked.in_template,
    ".css": unmarked.in_style_sheet,
    ".js": unmarked.in_script,
    ".py": unmarked.in_python,
}


def sources(suffix):
    for folder in "templates", "static", "lobby", "games/builtin", "games/core":
        for file in (ROOT / folder).rglob(f"*{suffix}"):
            if not {"migrations", "management"} & {*file.relative_to(ROOT).parts}:
                yield file.relative_to(ROOT).as_posix(), file.read_text("utf-8")


@pytest.mark.parametrize("suffix", CHECKS)
def test_no_source_has_unmarked_text(suffix):
    found = {name: CHECKS[suffix](source) for name, source in sources(suffix)}
    assert found
    assert not any(found.values()), "\n".join(f"{n}: {it}" for n, it in found.items() if it)


def test_every_message_is_marked():
    assert not re.findall(r'"[a-z_]+",\s+"[^"]+"', inspect.getsource(messages))


def test_scripts_leave_lists_and_numbers_to_the_pages_language():
    own_format = re.compile(r'Intl\.(?:List|Number)Format\(|toLocale|\.join\("(?:,| and) "\)')
    users = [name for name, source in sources(".js") if own_format.search(source)]
    assert users == ["static/client/shared/text.js"]


@pytest.mark.parametrize(
    ("suffix", "wrong", "right"),
    [
        (".html", "<p>Hello {{ name }}</p>", "{% blocktranslate %}Hello{% endblocktranslate %}"),
        (".html", "{% if a %}{% else %}none{% endif %}", "{# none #}<code>none</code>"),
        (".html", '<a title="Back">', "<a class='back' title='{% translate \"Back\" %}'>"),
        (".html", '<input placeholder="name">', '<input name="name">'),
        (".html", '{{ a|default:"Nobody" }}', '{{ a|default:_("Nobody") }}'),
        (".css", 'a::after { content: "new"; }', 'a::after { content: "\\2014"; }'),
        (".js", 'const a = b ? "You won" : "";', 'const a = b ? gettext("You won") : "";'),
        (".js", 'const a = b ? "Won" : c;', 'if (key === "Won") c = { "Content-Type": d };'),
        (".js", 'element("p", {}, "left");', 'element("p", { class: "left" }, a); // "Left"'),
        (".js", "stage.tell(`${name} left`);", "stage.tell(`${name} · ${score}`);"),
        (".js", 'a.title = "mute";', 'a.title = pgettext("sound", "mute");'),
        (".js", 'a = { "aria-label": "close" };', 'a = /"Close/.test(b);'),
        (".js", "gettext(`Hello ${name}`);", 'gettext("Hello %(name)s", { name });'),
        (".js", 'gettext(a ? "on" : "off");', 'ngettext("a card", "cards", n);'),
        (".py", 'CharField(label="Name")', 'CharField(label=_("Name"))'),
        (".py", 'messages.error(request, f"No {a}")', 'logger.error("No %s", a)'),
        (".py", 'forms.ValidationError("Too long")', 'ValidationError(_("Too long"), "long")'),
        (".py", 'verbose_name = "room"', 'name = "room"'),
        (".py", '_(f"Hello {name}")', '_("Hello %(name)s")'),
    ],
)
def test_each_check_tells_unmarked_text_from_the_rest(suffix, wrong, right):
    assert CHECKS[suffix](wrong)
    assert not CHECKS[suffix](right)
