"""Names, numbers and lists in sentences, and what other keyboards type."""

import json
import re

import pytest
from django.contrib.admin.models import LogEntry
from django.utils import formats, timezone, translation

from games import GameRecord, RecordError
from games.core.actions import find_action
from games.core.match.recorded import play_record
from games.core.messages import Message
from games.core.offers import Offer
from games.core.protocol import Error
from games.core.room.seating import bot_player
from games.core.text import one_line
from lobby import text
from lobby.admin.log_summaries import Summary, summaries_text
from lobby.languages.scripts import catalogue_script
from lobby.models import User
from lobby.rooms import codes
from lobby.rooms.creating import choose_options, rules_named
from lobby.roster import cards
from tests.lobby.events import stored
from tests.lobby.records.requests import imported

ALI = "\u0639\u0644\u064a"
ARABIC_DIGITS = {ord("0") + digit: 0x660 + digit for digit in range(10)}
KEYBOARDS = {
    "Arabic": ARABIC_DIGITS | {ord(","): 0x60C},
    "Persian": {ord("0") + digit: 0x6F0 + digit for digit in range(10)},
    "full width": {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000},
    "copied from a page": {ord("1"): "\u20661", ord("5"): "5\u2069\u200f"},
}


def test_english_isolates_only_what_runs_from_right_to_left():
    sentence = "%(name)s beat %(rival)s %(score)s"
    filled = text.fill(sentence, name=ALI, rival="Bo", score="3-1")
    assert filled == f"\u2068{ALI}\u2069 beat Bo 3-1"
    assert text.listed(["Ada", ALI, "李"]) == f"Ada, \u2068{ALI}\u2069 and 李"


@pytest.mark.parametrize(
    ("fact", "shown"),
    [(7, "7"), (-7, "\u2066-7\u2069"), ("10+5", "\u206610+5\u2069"), ("d3", "\u2068d3\u2069")],
)
def test_arabic_keeps_signs_clocks_and_squares_in_their_order(fact, shown):
    with translation.override("ar"):
        assert text.fill("%(fact)s", fact=fact) == shown


def test_a_games_sentence_may_use_any_format_and_facts_are_never_placeholders():
    sentence = "%(row)d is %(share)02d%% off %(word)r, %(name)s"
    facts = {"row": -3, "share": 5, "word": "x", "name": "%(row)s %%"}
    assert text.fill(sentence, **facts) == sentence % facts


def test_a_title_that_only_resembles_a_bots_name_is_not_translated():
    with translation.override("zh-hans"):
        assert text.shown_name("Bot (finished)") == "Bot (finished)"


def test_a_list_in_a_sentence_runs_in_the_sentences_direction():
    with translation.override("ar"):
        names = text.joined(["Ada", "Bo"])
        assert text.fill("%(names)s", names=names) == names


@pytest.mark.parametrize("control", "\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
def test_a_title_or_chat_cannot_break_out_of_its_isolate(control):
    title = one_line(f"Cup {control} {ALI}\u200f{control}")
    assert text.fill("%(title)s is on", title=title) == f"\u2068Cup {ALI}\u200f\u2069 is on"


def test_arabic_has_the_browsers_digits_and_separators_and_its_own_order_of_dates():
    with translation.override("ar"):
        assert formats.number_format(1234.5, force_grouping=True) == "1,234.5"
        moment = timezone.datetime(2026, 3, 14, 15, 9)
        assert re.fullmatch(r"14 \w+ 2026\u060c 3:09 \w", formats.localize(moment))


@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_a_bots_name_is_unchanged_in_english_and_translated_in_chinese(level):
    first = bot_player(level, [])
    for name in first.name, bot_player(level, [first]).name:
        assert text.shown_name(name) == name
        with translation.override("zh-hans"):
            assert not re.search("[a-z]", text.shown_name(name))


def test_a_message_with_a_count_has_a_form_for_each_number():
    assert Error.of(Message.ANSWER_TOO_LONG, limit=1).message == "Write at most 1 character."
    script = catalogue_script("ar").decode()
    entry = json.JSONDecoder().raw_decode(script.partition('"message:answer_too_long": ')[2])[0]
    assert (entry["count"], sorted(entry["forms"])) == ("limit", list("012345"))


@pytest.mark.parametrize("keyboard", KEYBOARDS.values(), ids=KEYBOARDS)
def test_codes_clocks_and_numbers_can_be_typed_on_any_keyboard(keyboard):
    def typed(plain):
        return plain.translate(keyboard)

    assert codes.clean_code(typed("abc 235")) == "ABC235"
    assert cards.clean_code(typed("abcd-2345 wxyz")) == "ABCD2345WXYZ"
    assert choose_options(rules_named("reversi"), {"clock": typed("15 + 5")}) == {"clock": "15+5"}
    assert choose_options(rules_named("arena"), {"seconds": typed("120")})["seconds"] == 120
    aim = Offer.numbers("aim", range(200), range(9))
    assert find_action("aim:" + typed("135, 7"), [aim]) == "aim:135,7"


@pytest.mark.parametrize("summary", Summary)
def test_a_logged_summary_reads_in_english_as_it_was_stored(summary):
    logged = f"{summary}." % {"name": "J. R. Doe", "group": "7. b", "audience": "Nobody"}
    assert summaries_text(f"{logged} {logged}") == f"{logged} {logged}"


def test_the_log_is_stored_in_english_and_shown_in_each_readers_language(admin_client):
    form = {"action": "mute", "_selected_action": User.objects.create_user("Bo").pk}
    admin_client.post("/admin/lobby/user/", form, HTTP_ACCEPT_LANGUAGE="ar")
    assert LogEntry.objects.get().change_message == "Muted."
    for language, is_english in ("en", True), ("zh-Hant", False):
        page = admin_client.get("/admin/admin/logentry/", HTTP_ACCEPT_LANGUAGE=language)
        assert ("Muted" in page.text) == is_english


def test_what_programs_read_is_the_same_in_every_language(admin_client):
    event = stored.new_event("Ada", "Bo", "Cy", ALI, "Eve", format="party", game="arena")
    stored.play_round(event)
    User.objects.get(username="Cy").delete()
    match = f"/api/matches/{imported(admin_client, 'f5d6c3')}"
    results = f"/events/{event.code}/results.csv"
    for address in (
        results,
        f"/api/events/{event.code}",
        match,
        f"{match}/record",
        f"{match}/replay",
    ):
        answers = [admin_client.get(address, HTTP_ACCEPT_LANGUAGE=it) for it in ("en", "ar")]
        assert [answer.status_code for answer in answers] == [200, 200]
        assert answers[0].content == answers[1].content


def test_a_record_with_too_few_players_is_refused_in_words_that_fit_any_number():
    with pytest.raises(RecordError, match=r"this number of players: 1\."):
        play_record(rules_named("reversi"), GameRecord(["Ada"], []), "id", bytes(32))
