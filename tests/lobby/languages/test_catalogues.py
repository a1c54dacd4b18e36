"""The catalogues that a site runs with: its own, the browser's and the games'."""

import json

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import translation

from games import catalogues
from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.languages.compiling import compile_catalogues
from lobby.models import User
from lobby.records.importing import import_record
from lobby.rooms.creating import create_room
from lobby.static_files.storage import SnapshotStorage
from lobby.views.wording import translated
from tests.catalogues import said_in, write_po
from tests.games import outside

STRICT = """
from games import Notation, RecordError

class Strict(Notation):
    name = "Strict"

    def read(self, part):
        raise RecordError("%(word)s is no move.", word=part)

    def write(self, record, outcome):
        return ""
"""


def read_only(po, data):
    raise PermissionError


@pytest.mark.parametrize("save", [catalogues.save, read_only])
def test_a_start_shows_an_edit_and_survives_a_wrong_placeholder(
    tmp_path, settings, monkeypatch, save
):
    po = write_po(tmp_path, {"Play": "قديم"})
    catalogues.save(po, catalogues.compiled(po))
    write_po(tmp_path, {"Play": "جديد", Message.WRONG_METHOD.sentence: "%(methodes)s"})
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    monkeypatch.setattr(catalogues, "save", save)
    compile_catalogues()
    with translation.override("ar"):
        assert translation.gettext("Play") == "جديد"
        refusal = translated(RefusedError(Message.WRONG_METHOD, methods="1"))
    assert refusal == Message.WRONG_METHOD.sentence % {"methods": "1"}


def test_a_broken_file_stops_the_start_with_its_name(tmp_path, settings):
    write_po(tmp_path, {}).write_text("msgid Play")
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    with pytest.raises(ImproperlyConfigured, match=r"django\.po: Line 1"):
        compile_catalogues()


def test_the_browser_gets_one_language_and_nothing_of_the_admin_site():
    storage = SnapshotStorage()
    arabic, english = (storage.get(f"catalogue{end}.js").body.decode() for end in ("-ar", ""))
    sentence = Message.REMOVED.sentence
    assert f'"message:removed": {json.dumps(said_in("ar", sentence))}' in arabic
    assert f'"message:removed": {json.dumps(sentence)}' in english
    assert '"Close room":' in arabic
    assert "Available %s" not in arabic


@pytest.mark.django_db
def test_a_games_words_are_its_own(tmp_path, settings, client):
    twin = outside.GUESS.replace('"guess"', '"twin"')
    games = [outside.write(tmp_path / "own-words", notation=STRICT)]
    settings.PLAYHALL_GAMES = [*games, outside.write(tmp_path / "no-words", twin), "reversi"]
    words = {"Guess": "خمّن", "sudden_death": "مفاجئ", "%(word)s is no move.": "%(word)s خطأ"}
    write_po(tmp_path / "own-words", words | {"Reversi": "مسروق", "Leaderboards": "مسروق"})
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ar"
    client.force_login(ada := User.objects.create_user("Ada"))

    titles = [game["title"] for game in client.get("/api/games").json()["games"]]
    assert titles == ["خمّن", "Guess", said_in("ar", "Reversi")]
    hall = client.get("/").text
    assert hall.count("مفاجئ\u2069<") == hall.count("sudden death\u2069<") > 0
    assert "مسروق" not in hall
    room = create_room(ada, "guess", {}, private=False)
    assert f"<b>\u2068{words['sudden_death']}\u2069</b>" in client.get(room.get_absolute_url()).text
    with translation.override("ar"), pytest.raises(RefusedError) as refusal:
        import_record(ada, "guess", "zz", address="")
    mistake = refusal.value.reply.facts["mistake"]
    assert "zz" in mistake
    assert mistake.endswith("خطأ")
    assert not list(tmp_path.rglob("*.mo"))
