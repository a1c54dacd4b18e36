"""`playhall translate`, which writes and checks the .po files."""

import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from config.tools.translating import extraction
from games import catalogues
from tests import needs
from tests.catalogues import write_po
from tests.games import outside
from tests.site import ROOT

RULES = 'from games import gettext_noop as _\n_("Yes")\n_("Hi %(name)s")\n'
RIGHT = {"Yes": "نعم", "Hi %(name)s": "أهلًا %(name)s"}


@pytest.fixture(autouse=True)
def gettext_programs():
    needs.program("xgettext", advice="install it with `apt-get install gettext`")


def translate(*arguments):
    call_command("translate", *arguments, stdout=(said := StringIO()))
    return said.getvalue()


@pytest.mark.parametrize(
    ("entries", "edit", "fault"),
    [
        ({"Yes": "نعم"}, "", "'Hi %(name)s' is missing"),
        (RIGHT | {"Yes": ""}, "", "'Yes' is not translated"),
        (RIGHT, "#, fuzzy\n", "'Yes' is marked fuzzy"),
        (RIGHT | {"Hi %(name)s": "أهلًا"}, "", "'Hi %(name)s' lacks %(name)s"),
        (RIGHT | {"No": "لا"}, "", "'No' is not used"),
    ],
)
def test_the_check_fails_and_changes_nothing(tmp_path, entries, edit, fault):
    game, po = outside.write(tmp_path, RULES), write_po(tmp_path, entries)
    text = po.read_text("utf-8").replace('msgid "Yes"', f'{edit}msgid "Yes"')
    po.write_text(text, "utf-8")
    with pytest.raises(CommandError):
        call_command("translate", game, "--check", stdout=(said := StringIO()))
    assert f"1 to do\n  {fault}" in said.getvalue()
    assert po.read_text("utf-8") == text


def test_an_update_keeps_translations_and_comments_guesses_nothing_and_is_stable(tmp_path):
    game = outside.write(tmp_path, RULES)
    po = write_po(tmp_path, {"Yes": "نعم", "Hi, %(name)s": "أهلًا %(name)s"})
    po.write_text(po.read_text("utf-8").replace('msgid "Yes"', '# Formal\nmsgid "Yes"'), "utf-8")
    translate(game)
    first = po.read_text("utf-8")
    entries = [(each.msgid, each.msgstr, each.tcomment) for each in catalogues.read(po)]
    assert entries == [("Yes", "نعم", "Formal"), ("Hi %(name)s", "", "")]
    outside.write(tmp_path, "\n\n" + RULES)
    translate(game)
    assert po.read_text("utf-8") == first
    assert "Date" not in first


@pytest.mark.parametrize(("flags", "text"), [([], "Take %(count)s"), (["--ticked"], "left")])
def test_a_new_game_is_ready_to_be_translated(tmp_path, flags, text):
    call_command("newgame", game := str(tmp_path / "my-game"), *flags, stdout=StringIO())
    said = translate(game, "--language", "AR", "--language", "pt_br")
    assert "'My game' is not translated" in said
    assert f"{text!r} is not translated" in said
    files = catalogues.files_in(tmp_path / "my-game/locale")
    forms = {
        catalogues.locale_of(po): len(catalogues.plural_forms(catalogues.read(po))) for po in files
    }
    assert forms.keys() == {"ar", "pt_BR"}
    assert forms["ar"] == 6


def test_a_countrys_code_for_chinese_means_the_files_that_its_browsers_get(tmp_path):
    translate(outside.write(tmp_path, RULES), "--language", "zh-CN", "--language", "zh_tw")
    files = catalogues.files_in(tmp_path / "locale")
    assert [catalogues.locale_of(po) for po in files] == ["zh_Hans", "zh_Hant"]


def test_a_languages_name_is_not_taken_for_its_code(tmp_path):
    with pytest.raises(CommandError, match="not a language's code"):
        translate(outside.write(tmp_path, RULES), "--language", "French")


def test_tanks_is_translated_into_every_language_of_the_site(settings):
    said = translate(str(ROOT / "examples/tanks"), "--check")
    assert said.count(": complete") == 2 * (len(settings.LANGUAGES) - 1)


def test_xgettext_misses_no_call_in_the_sites_scripts():
    """It reads JavaScript only roughly, and could lose its way in a template or a pattern."""
    scripts = {name: f for name, f in extraction.site_sources().items() if f.suffix == ".js"}
    found = {
        (name, text)
        for entry in extraction.extract(scripts)[catalogues.BROWSER]
        for name, _line in entry.occurrences
        for text in (entry.msgid, entry.msgctxt)
    }
    called = {
        (name, text)
        for name, file in scripts.items()
        for text in re.findall(r'gettext\(\s*"([^"\\]+)"\s*[,)]', file.read_text("utf-8"))
    }
    assert len(called) > 300
    assert called - found == set()
