"""What each person is told of a challenge, and how they answer it from outside its room."""

import pytest
from django.utils import timezone
from msgspec.structs import replace

from games.core.room.commands import AcceptChallenge, EndChallenge
from lobby.models import Block, Challenge, Room, RoomCommand, Seat


def commands():
    return [replace(row.command, id=0) for row in RoomCommand.objects.order_by("pk")]


def buttons(item):
    return {button.name: button.post for button in item.buttons}


def test_each_side_is_told_the_terms_and_what_it_can_do(ada, bo):
    ada.challenge("bo", "ada", rated=True, options={"clock": "15"})
    [received], [sent] = bo.inbox(), ada.inbox()
    assert (received.text, received.detail, list(buttons(received))) == (
        "Ada challenges you to Reversi",
        "Rated · Clock 15+0 · You go first",
        ["block", "decline", "accept"],
    )
    assert sent.text == "Waiting for Bo to accept a match of Reversi"
    assert (list(buttons(sent)), sent.follow, received.follow) == (["withdraw"], False, False)


def test_a_challenge_to_play_on_says_so_and_is_not_accepted_by_a_new_one(ada, bo):
    ada.challenge("ada", "bo")
    Room.objects.update(
        stored_policy={**Room.objects.get().stored_policy, "position_seats": [0, 1]}
    )
    assert bo.inbox()[0].detail.endswith("· From a position of an earlier match")
    bo.fill_in("ada")
    assert commands() == []


def test_somebody_who_only_arranged_a_match_is_named_and_is_never_led_to_it(ada, bo, person):
    cy, _ = person("Cy"), person("Di")
    ada.challenge("bo", "cy", "di", game="arena")
    assert bo.inbox()[0].text == "Ada invites you to Arena with Cy and Di"
    Seat.objects.update(ready=True)
    assert [each.inbox()[0].follow for each in (ada, bo, cy)] == [False, True, True]


def test_one_sender_takes_one_row_however_many_challenges_they_send(ada, bo):
    for game in ("duel", "reversi"):
        ada.challenge("ada", "bo", game=game)
    assert [item.challenge.game for item in bo.inbox()] == ["reversi"]


def test_a_person_in_a_match_is_not_led_away_and_only_their_script_can_accept(ada, bo, person):
    person("Cy")
    for challenger in ada, bo:
        challenger.challenge("ada", "bo")
    Seat.objects.filter(room__owner=bo.user).update(ready=True)
    playing = bo.challenge("bo", "cy", game="duel").json()["code"]
    Room.objects.filter(code=playing).update(started=True, phase="playing")
    match, accepted, received = bo.inbox()
    assert (match.type, accepted.challenge.state, accepted.follow) == ("match", "accepted", False)
    assert "accept" not in buttons(received)
    accept = f"/api/challenges/{received.challenge.code}/accept"
    assert bo.browser.post(accept).json()["code"] == "match_is_on"
    assert "Your match is on" in bo.fill_in("ada").text
    assert commands() == []
    assert bo.script.post(accept).status_code == 202
    assert commands() == [AcceptChallenge(bo.user.pk)]


def test_opening_a_link_answers_nothing_and_an_outsider_cannot_answer(ada, bo, person):
    code, cy = ada.challenge("ada", "bo").json()["code"], person("Cy")
    assert bo.browser.get(f"/rooms/{code}/?accept").status_code == 200
    for action in ("accept", "decline", "withdraw", "dismiss"):
        assert bo.browser.get(f"/api/challenges/{code}/{action}").status_code == 405
        assert cy.script.post(f"/api/challenges/{code}/{action}").status_code == 404
    assert commands() == []


@pytest.mark.parametrize(
    ("outcome", "told"),
    [
        ("declined", ["Bo declined your Reversi challenge"]),
        ("expired", ["Your Reversi challenge expired"]),
        ("called_off", ["Your Reversi challenge was called off"]),
        ("withdrawn", []),
    ],
)
def test_the_challenger_is_told_the_outcome_until_they_dismiss_it(ada, bo, outcome, told):
    code = ada.challenge("ada", "bo").json()["code"]
    Challenge.objects.update(outcome=outcome, declined_by=bo.user)
    Room.objects.update(closed_at=timezone.now())
    Seat.objects.all().delete()
    assert ([item.text for item in ada.inbox()], bo.inbox()) == (told, [])
    page = bo.browser.get(f"/rooms/{code}/").text
    assert f"{outcome.replace('_', ' ')}\n" in page
    assert bo.script.post(f"/api/challenges/{code}/accept").status_code == 404
    ada.browser.post(f"/api/challenges/{code}/dismiss")
    assert ada.inbox() == []


def test_a_block_declines_what_was_sent_and_can_be_lifted(ada, bo):
    ada.challenge("ada", "bo")
    for _ in range(2):
        assert bo.browser.post("/api/players/ADA/block").json() == {"name": "Ada", "blocked": True}
    assert commands() == [EndChallenge(bo.user.pk)] * 2
    assert ada.challenge("ada", "bo").status_code == 403
    assert "You have blocked “Ada”" in bo.challenge("ada", "bo").json()["message"]
    assert "Unblock" not in ada.browser.get("/players/bo/").text
    for page in ("/accounts/", "/players/ada/"):
        assert "/api/players/Ada/unblock" in bo.browser.get(page).text
    bo.browser.post("/api/players/Ada/unblock")
    assert ada.challenge("ada", "bo").status_code == 201
    assert bo.browser.post("/api/players/bo/block").status_code == 400
    assert not Block.objects.exists()


@pytest.mark.parametrize("deleted", [False, True])
@pytest.mark.parametrize("who", [0, 1])
def test_a_ban_or_a_deletion_of_the_maker_or_a_player_calls_it_off(ada, bo, person, who, deleted):
    cy = person("Cy")
    ada.challenge("bo", "cy")
    user = [ada, bo][who].user
    user.is_active = False
    user.delete() if deleted else user.save()
    assert EndChallenge() in commands()
    assert cy.browser.get("/").status_code == 200


def test_a_renamed_challenger_appears_under_the_new_name(ada, bo):
    ada.challenge("ada", "bo")
    ada.user.username = "Ada Łucja"
    ada.user.save()
    [item] = bo.inbox()
    assert item.text == "Ada Łucja challenges you to Reversi"
    assert bo.browser.post(buttons(item)["block"]).status_code == 200
