"""The server's messages: their keys, their facts and their translation."""

import ast
import re

import pytest
from django.utils.translation import trans_real

from games.core.messages import Message
from lobby.static_files.storage import site_storage
from tests.games.tables import Reversi, Room
from tests.site import ROOT

SOURCE = [
    file.read_text() for top in ("config", "games", "lobby") for file in (ROOT / top).rglob("*.py")
]


@pytest.fixture
def in_french(monkeypatch):
    catalogue = trans_real.translation("en")._catalog._catalogs[0]
    monkeypatch.setitem(catalogue, Message.CHAT_EMPTY.sentence, "Rien.")
    monkeypatch.setitem(catalogue, Message.WRONG_METHOD.sentence, "Seulement %(methods)s.")


def test_an_error_carries_its_key_and_facts_beside_its_english():
    room = Room(Reversi).sit("ada")
    room.send("ada", "chat", text="x" * 301)
    assert room.last("ada", "error") == {
        "type": "error",
        "code": "bad_message",
        "message": "A chat message is at most 300 characters.",
        "key": "chat_too_long",
        "facts": {"limit": 300},
    }


def test_an_aborted_result_carries_its_key_beside_its_english():
    room = Room(Reversi).start("ada", "bo")
    room.restart(tries=3)
    room.enter("ada")
    result = room.last("ada", "result")
    assert result["detail_key"] == "match_not_rebuilt"
    assert result["detail"] == "The match could not be rebuilt from its journal."


def test_a_page_finds_a_sockets_message_in_its_catalogue(in_french):
    script = site_storage().get("catalogue.js").body
    assert b'"message:chat_empty": "Rien."' in script


def test_the_api_translates_its_own_errors(client, in_french):
    assert client.delete("/api/games").json()["message"] == "Seulement GET, HEAD, OPTIONS."


def test_every_message_is_used():
    used = {name for text in SOURCE for name in re.findall(r"\bMessage\.([A-Z_0-9]+)\b", text)}
    assert used == set(Message.__members__)


def test_every_message_is_given_the_facts_that_its_sentence_needs():
    for call in (node for text in SOURCE for node in ast.walk(ast.parse(text))):
        first = ast.unparse(call.args[0]) if isinstance(call, ast.Call) and call.args else ""
        if named := re.fullmatch(r"Message\.(\w+)", first):
            needed = set(re.findall(r"%\((\w+)\)s", Message[named[1]].sentence))
            assert {keyword.arg for keyword in call.keywords} - {
                "never_moved",
                "fault",
            } == needed, first
