"""Who may send which challenge, through `players` and `rated` in the API."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from games.builtin.arena.rules import Arena
from lobby import inbox
from lobby.matchmaking import tickets
from lobby.models import Block, Challenge, LoginCard, Room, SiteSettings, User
from lobby.rooms.finding import public_rooms


def refusal(response):
    return response.status_code, response.json()["code"], response.json()["message"]


def seats(response):
    assert response.status_code == 201, response.json()
    room = Room.objects.get(code=response.json()["code"])
    return list(room.seats.values_list("name", "ready"))


def test_players_are_seated_in_order_however_their_names_are_typed(ada, bo):
    assert seats(ada.challenge(" BO ", "ada")) == [("Bo", False), ("Ada", True)]


def test_a_maker_who_does_not_play_invites_everybody(ada, bo, person):
    person("Cy")
    assert seats(ada.challenge("cy", "bo")) == [("Cy", False), ("Bo", False)]


@pytest.mark.parametrize(
    ("players", "words"),
    [
        (["ada", "ADA"], "You cannot challenge yourself."),
        (["bo", "BO"], "“Bo” is named twice."),
        (["ada", "nobody"], "No player is called “nobody”."),
        (["ada", "Bot (hard)"], "No player is called"),
        (["ada", "b\0o"], "No player is called"),
        (["ada", ""], "No player is called"),
        (["bo"], "takes 2 players. Count yourself"),
        ([], "takes 2 players"),
        (["ada", "bo", "cy"], "takes 2 players"),
    ],
)
def test_wrong_players_are_refused_with_the_reason(ada, bo, person, players, words):
    person("Cy")
    status, code, message = refusal(ada.challenge(*players))
    assert (status, code, words in message) == (400, "bad_players", True), message
    assert not Room.objects.exists()


def test_only_a_challenge_between_accounts_in_a_rated_game_can_be_rated(
    ada, bo, person, monkeypatch
):
    person("Cy", is_guest=True)
    monkeypatch.setattr(Arena, "team_count", 1)
    plain = ada.script.post("/api/rooms", {"game": "duel", "rated": True}, "application/json")
    assert "Only a room with “players”" in refusal(plain)[2]
    assert "“Cy” is a guest" in refusal(ada.challenge("ada", "cy", rated=True))[2]
    for game in ("snake", "arena"):
        assert "has no ratings" in refusal(ada.challenge("ada", "bo", game=game, rated=True))[2]
    assert not Room.objects.exists()
    ada.challenge("ada", "bo", rated=True)
    ada.challenge("ada", "cy")
    assert [room.policy.rated for room in Room.objects.order_by("pk")] == [True, False]


def test_a_block_a_ban_a_pupil_and_a_preference_all_get_one_answer(ada, bo):
    def answer_if(**fields):
        User.objects.filter(pk=bo.user.pk).update(**fields)
        answer = refusal(ada.challenge("ada", "bo"))
        bo.user.save()
        return answer

    answers = [answer_if(is_active=False), answer_if(challenges_from="nobody")]
    for row in Block(user=bo.user, blocked=ada.user), LoginCard(user=bo.user):
        row.save()
        answers.append(answer_if())
        row.delete()
    assert answers == [(403, "challenge_refused", "“Bo” is not taking challenges.")] * 4
    assert ada.challenge("ada", "bo").status_code == 201


def test_a_pupil_can_be_challenged_by_pupils_staff_and_their_group(bo, person):
    pupil, teacher, coach = person("Cy"), person("Di", is_staff=True), person("Ed")
    LoginCard.objects.bulk_create([LoginCard(user=bo.user), LoginCard(user=pupil.user)])
    Group.objects.create(name="7b").user_set.add(bo.user, coach.user)
    for each in pupil, teacher, coach:
        assert each.challenge(each.user.username, "bo").status_code == 201


@pytest.mark.parametrize(("audience", "status"), [("accounts", 201), ("nobody", 403)])
def test_the_site_and_each_user_can_keep_guests_or_everybody_out(ada, bo, person, audience, status):
    guest = person("Cy", is_guest=True)
    switches = SiteSettings.objects.create(pk=1, challenges=audience)
    assert refusal(guest.challenge("cy", "bo"))[:2] == (403, "challenges_off")
    assert ada.challenge("ada", "bo").status_code == status
    switches.delete()
    User.objects.filter(pk=bo.user.pk).update(challenges_from=audience)
    assert refusal(guest.challenge("cy", "bo"))[:2] == (403, "challenge_refused")
    assert ada.challenge("ada", "bo").status_code == status


def test_only_recent_challenges_that_were_not_played_count_towards_the_limit(ada, bo, settings):
    settings.PLAYHALL_MAX_CHALLENGES = 2

    def statuses():
        return [ada.challenge("ada", "bo").status_code for _ in range(3)]

    assert statuses() == [201, 201, 429]
    Room.objects.update(closed_at=timezone.now())
    assert refusal(ada.challenge("ada", "bo"))[:2] == (429, "rate_limited")
    assert bo.challenge("ada", "bo").status_code == 201
    Room.objects.update(started=True)
    assert statuses() == [201, 201, 429]
    Challenge.objects.update(sent_at=timezone.now() - timedelta(minutes=10))
    assert statuses() == [201, 201, 429]


def test_somebody_who_declined_three_times_is_left_alone(ada, bo, person):
    person("Cy")
    for _ in range(3):
        assert ada.challenge("ada", "bo").status_code == 201
        Challenge.objects.update(outcome="declined", declined_by=bo.user)
    assert refusal(ada.challenge("ada", "bo"))[:2] == (429, "rate_limited")
    assert ada.challenge("ada", "cy").status_code == 201


def test_a_pending_challenge_is_no_match_is_not_listed_and_draws_nobody_from_the_queue(
    ada, bo, person
):
    ada.challenge("ada", "bo")
    ada.challenge("ada", "bo", game="snake")
    assert inbox.matches_of([ada.user.pk, bo.user.pk]) == {}
    assert public_rooms().rooms == []
    assert bo.browser.get("/queue/reversi/").status_code == 200
    tickets.enter([tickets.Arrival(bo.user.pk, "snake", "socket")])
    tickets.match_up("snake")
    assert tickets.Ticket.objects.get().room.policy.origin == "queue"
    Room.objects.filter(game="reversi").update(started=True, phase="playing")
    assert len(inbox.matches_of([ada.user.pk, bo.user.pk])) == 2
    assert "reversi" in [room.game for room in public_rooms().rooms]
