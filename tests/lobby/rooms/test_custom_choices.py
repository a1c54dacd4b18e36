"""An option may take values beyond its listed choices, as Reversi's clock does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import CustomChoices
from games.builtin.arena.rules import Arena
from games.builtin.reversi.rules import Reversi
from games.check.plan import ordered_seeds, plan_of
from games.core.protocol import RefusedError
from lobby.models import Event, Room, User
from lobby.rooms.creating import choose_options
from tests.games import tables

TYPED = {
    "15+0": [
        "15+0",
        "15 + 0",
        "15",
        15,
        " 015+00 ",
        "15 0",
        "15|0",
        "15 MIN",
        "\uff11\uff15\uff0b\uff10",
    ],
    "15+10": ["15 10", "15m+10s", "15 minutes + 10 seconds"],
    "180+180": ["180+180"],
    "none": [" None"],
}
REFUSED = ["0+0", "0+5", "181", "5+181", "-5", "1.5+0", "1,5", "15+", "+5", "5+5+5", "15s", ""]
REFUSED += ["15:00", "9" * 4000]


@pytest.mark.parametrize("stored", TYPED)
def test_a_clock_is_stored_in_one_spelling(stored):
    read = [choose_options(Reversi, {"clock": typed})["clock"] for typed in TYPED[stored]]
    assert set(read) == {stored}


def test_any_other_clock_is_refused_with_the_bounds():
    for typed in REFUSED:
        with pytest.raises(RefusedError, match=r"1 to 180 minutes, plus 0 to 180 seconds.*none"):
            choose_options(Reversi, {"clock": typed})


@given(st.text("0123456789 +|ms", max_size=8))
def test_a_clock_that_is_accepted_is_kept_and_can_be_played(typed):
    try:
        options = choose_options(Reversi, {"clock": typed})
    except RefusedError:
        assert Reversi.with_defaults({"clock": typed}) == {"clock": "10+5"}
    else:
        assert Reversi.with_defaults(options) == options
        assert 60_000 <= Reversi.time_control(options).limit_ms <= 180 * 60_000


def test_a_custom_clock_runs_and_survives_a_restart():
    room = tables.Room(Reversi, clock="15+7").start("ada", "bo")
    room.move("ada")
    room.restart()
    room.enter("ada")
    assert room.last("ada", "room")["options"] == {"clock": "15+7"}
    assert room.last("ada", "frame")["clocks"] == [907_000, 900_000]


def test_a_number_can_be_custom_and_checkgame_plays_the_examples(monkeypatch):
    monkeypatch.setattr(Arena, "custom_choices", {"seconds": CustomChoices(int, "", [45])})
    assert Arena.with_defaults(choose_options(Arena, {"seconds": " 45"}))["seconds"] == 45
    assert 45 in [plan_of(Arena, seed).options["seconds"] for seed in range(ordered_seeds(Arena))]


def test_the_api_says_what_is_allowed_and_reads_options_for_a_form(client):
    games = {game["slug"]: game for game in client.get("/api/games").json()["games"]}
    assert "1 to 180 minutes" in games["reversi"]["custom"]["clock"]
    assert client.get("/api/games/reversi/options?clock=15+3").json() == {
        "options": {"clock": "15+3"}
    }
    assert client.get("/api/games/reversi/options?clock=0").json()["code"] == "bad_option"


def test_forms_take_the_typed_clock_and_an_events_form_gives_a_refused_one_back(client, db):
    client.force_login(User.objects.create_user("ada"))
    form = {"game": "reversi", "title": "Friday", "format": "swiss", "option-clock": ["", "15"]}
    for address in ("/rooms/", "/computer/", "/events/new/"):
        client.post(address, form)
    made = [*Room.objects.all(), Event.objects.get()]
    assert [each.options for each in made] == [{"clock": "15+0"}] * 3
    page = client.post("/events/new/", form | {"option-clock": ["", "200+0"]}).text
    assert 'value="200+0"' in page
    assert "cannot be “200+0”" in page
