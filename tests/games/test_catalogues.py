"""Compiling .po files, and which translations are fit to be shown."""

import os
from io import StringIO

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from games import catalogues
from tests.catalogues import entry, write_po
from tests.games import outside

ARABIC = [1, 1, 1, 16, 178, 3]
GAMES = ("%(count)s game of %(name)s", "%(count)s games of %(name)s")
WHOLE = "%(count)s %(name)s"


@pytest.mark.parametrize(
    ("english", "translated", "fault"),
    [
        ("%(a)s beat %(b)s", "%(b)s < %(a)s", None),
        ("%(share)s%", "%(share)s٪", None),
        ("Join at <b>%(site)s</b>", "<b>%(site)s</b> 100%%", None),
        (GAMES, ["%(name)s"] * 3 + [WHOLE] * 3, None),
        (("A game", "%(total)s games"), ["-"] * 3 + ["%(total)s"] * 3, None),
        ("Yes", " ", "is not translated"),
        ("Hi %(name)s", "%(nom)s", "has %(nom)s, which the English lacks"),
        ("Hi %(name)s", "-", "lacks %(name)s"),
        ("Hi %(name)s", "%(name)d", "has %(name)d"),
        ("Hi %(name)s", "%(name)s %(name)", "has a % that is no placeholder"),
        ("Yes", "100%", "has a % that is no placeholder"),
        ("%s of %d", "%d %s", "in its order"),
        ("{} and {}", "{}", "as often as the English"),
        ("By {name}", "{name} {", "has a { that is no placeholder"),
        ("<b>Go</b>", "<b>-<b>", "other HTML tags"),
        (GAMES, [WHOLE] * 5, "lacks the plural form 5"),
        (GAMES, ["%(name)s"] * 4 + [WHOLE] * 2, "lacks %(count)s in the plural form 3"),
        (GAMES, ["%(count)s"] + [WHOLE] * 5, "lacks %(name)s in the plural form 0"),
        (("%d game", "%d games"), ["-"] + ["%d"] * 5, "as often as the English"),
    ],
)
def test_a_translation_keeps_the_placeholders_and_tags_of_its_english(english, translated, fault):
    found = catalogues.fault_in(entry(english, translated), ARABIC)
    assert fault in found if fault else found is None


@given(st.lists(st.sampled_from([*"%(){}sd .", "%(name)s", "%s", "{name}", "{}", "name"])))
def test_no_translation_that_is_accepted_fails_to_be_filled_in(pieces):
    text = "".join(pieces)
    ways = {
        "-": lambda: text % {},
        "%(name)s": lambda: text % {"name": "Ada"},
        "%s": lambda: text % "Ada",
        "{name}": lambda: text.format(name="Ada"),
        "{}": lambda: text.format("Ada"),
    }
    for english, fill in ways.items():
        if not catalogues.fault_in(entry(english, text), ARABIC):
            assert english == "-" or "Ada" in fill()
            fill()


def test_a_faulty_entry_is_shown_in_english_and_logged(tmp_path, caplog):
    loaded = catalogues.load(write_po(tmp_path, {"Hi %(name)s": "%(nom)s", "Yes": "نعم"}))
    assert [loaded.gettext("Hi %(name)s"), loaded.gettext("Yes")] == ["Hi %(name)s", "نعم"]
    assert "'Hi %(name)s' has %(nom)s" in caplog.text


def test_a_compiled_file_is_used_until_its_source_changes_whatever_their_dates(
    tmp_path, monkeypatch
):
    po = write_po(tmp_path, {"Yes": "نعم"})
    catalogues.save(po, catalogues.compiled(po))
    with monkeypatch.context() as patch:
        patch.delattr(catalogues, "read")
        assert catalogues.load(po).gettext("Yes") == "نعم"
    os.utime(write_po(tmp_path, {"Yes": "أجل"}), (0, 0))
    assert catalogues.load(po).gettext("Yes") == "أجل"


def test_a_file_from_a_windows_editor_is_read(tmp_path):
    po = write_po(tmp_path, {"Yes": "نعم"})
    po.write_text(po.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert catalogues.load(po).gettext("Yes") == "نعم"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'msgid "Yes"\nmsgstr "Oui\n', "Line 2"),
        ('msgid "Yes"\nmsgstr “Oui”\n'.encode(), "Line 2"),
        (b'\n\nmsgstr "Oui"\n', "line 3"),
        ('msgid "Yes"\nmsgstr "是"\n'.encode("gbk"), "Save it as UTF-8"),
        (b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n;\\n"\n', "Plural-Forms"),
        (b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=alert(1);\\n"\n', "Plural-Forms"),
    ],
)
def test_checkgame_names_a_broken_file_and_the_cause(tmp_path, content, cause):
    game = outside.write(tmp_path / "broken-words")
    (po := write_po(tmp_path / "broken-words", {})).write_bytes(content)
    with pytest.raises(ImproperlyConfigured) as error:
        call_command("checkgame", game, stdout=StringIO())
    assert f"Cannot read {po}" in str(error.value)
    assert cause in str(error.value)
    assert "Traceback" not in str(error.value)


@pytest.mark.parametrize("folder", ["zh", "zh_CN", "zh_TW", "zh-Hans", "pt-BR"])
def test_a_folder_that_django_would_never_read_is_refused(tmp_path, folder):
    write_po(tmp_path, {"Yes": "是"}).parents[1].rename(tmp_path / "locale" / folder)
    with pytest.raises(catalogues.CatalogueError, match="Name its folder like"):
        catalogues.Catalogues(tmp_path / "locale")


def test_a_write_that_fails_halfway_leaves_the_translations(tmp_path, monkeypatch):
    po = write_po(tmp_path, {"Yes": "نعم"})

    def on_a_full_disk(file, data):
        file.write_text("msgid")
        raise OSError("No space left on device")

    monkeypatch.setattr(type(po), "write_bytes", on_a_full_disk)
    with pytest.raises(OSError, match="No space"):
        catalogues.write_in_one_step(po, b"")
    assert list(po.parent.iterdir()) == [po]
    assert catalogues.load(po).gettext("Yes") == "نعم"
