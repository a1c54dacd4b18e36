"""Importing a class list and renewing its cards in the admin site."""

import re

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth import get_user
from django.contrib.auth.models import Group, Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from lobby.models import LoginCard, User
from tests.lobby.admin.forms import Page

pytestmark = pytest.mark.django_db

CARDS = "/admin/lobby/logincard/"
IMPORT = f"{CARDS}add/"


def staff(*permissions):
    user = User.objects.create_user(f"teacher{User.objects.count()}", is_staff=True)
    user.user_permissions.set(Permission.objects.get(codename=name) for name in permissions)
    (client := Client()).force_login(user)
    return client


@pytest.fixture
def teacher():
    return staff("add_user", "change_user", "add_group")


def preview(client, text, group="7b"):
    return client.post(IMPORT, {"group": group, "text": text})


def send(client, page, button="confirm", **edits):
    return client.post(IMPORT, Page(page).fields(button) | {button: ""} | edits, follow=True)


def printed(page):
    return dict(re.findall(r"<h2><bdi>(.*?)</bdi>.*?<code.*?>(.*?)<", page.text, re.DOTALL))


def holder(code):
    (client := Client()).post("/card/", {"code": code})
    return get_user(client).get_username()


def test_the_preview_explains_each_name_and_makes_nothing(teacher):
    User.objects.create_user("Tom")
    page = preview(teacher, "Ada\nada\nTom\nTorn\n<script>Bo")
    states = [entry.state for entry in page.context["entries"]]
    assert states == ["new", "doubled", "taken", "taken", "refused"]
    assert "looks too much like “Tom”" in page.text
    assert "<script>Bo" not in page.text
    assert not Group.objects.exists()
    assert not LoginCard.objects.exists()


def test_confirming_makes_the_mended_names_and_logs_them(teacher):
    page = send(teacher, preview(teacher, "Ada\nAda\nBo"), name1="Ada B", name2=" ")
    codes = printed(page)
    assert [holder(code) for code in codes.values()] == list(codes) == ["Ada", "Ada B"]
    assert Group.objects.get().user_set.count() == 2
    assert {entry.object_repr for entry in LogEntry.objects.all()} == {"7b", "Ada", "Ada B"}
    assert "no-store" in page["Cache-Control"]
    again = preview(teacher, "Ada\nAda\nBo").context["entries"]
    assert [entry.state for entry in again] == ["present", "present", "new"]


def test_a_name_mended_into_a_taken_one_makes_nothing(teacher):
    page = send(teacher, preview(teacher, "Ada\nBo"), name0="Adele", name1="TEACHER0")
    assert "That name is taken" in page.text
    assert not LoginCard.objects.exists()
    assert list(printed(send(teacher, page, name1="Bo"))) == ["Adele", "Bo"]


def test_a_double_click_or_a_reload_shows_the_same_cards(teacher):
    page = preview(teacher, "Ada\nAda")
    first, second = send(teacher, page), send(teacher, page)
    assert printed(first) == printed(second) == printed(teacher.get(first.request["PATH_INFO"]))
    assert "No account had to be made" in send(teacher, page, **{"page-showing": "back"}).text
    assert len(printed(first)) == LoginCard.objects.count() == 2


def test_another_login_in_the_browser_is_not_shown_the_cards(teacher):
    address = send(teacher, preview(teacher, "Ada")).request["PATH_INFO"]
    teacher.force_login(User.objects.create_superuser("root"))
    assert "cannot be shown again" in teacher.get(address, follow=True).text


def test_other_columns_are_shown_before_they_are_confirmed(teacher):
    file = SimpleUploadedFile("list.csv", b"Lee;Bo\nLovelace;Ada")
    page = teacher.post(IMPORT, {"group": "7b", "file": file})
    assert "no header says" in page.text
    page = send(teacher, page, column0="1", column1="0")
    assert not LoginCard.objects.exists()
    assert list(printed(send(teacher, page))) == ["Bo Lee", "Ada Lovelace"]


def test_pupils_from_another_list_can_join_without_new_cards(teacher):
    code = printed(send(teacher, preview(teacher, "Ada")))["Ada"]
    page = send(teacher, preview(teacher, "Ada\nBo", "Chess"), "update", join="on")
    assert list(printed(send(teacher, page))) == ["Bo"]
    assert User.objects.get(username=holder(code)).groups.count() == 2


@pytest.mark.slow
def test_the_longest_list_fits_in_a_request(teacher):
    names = [f"{'ليلى' * 6} {number:03}" for number in range(500)]
    page = preview(teacher, "\n".join(names))
    assert len(Page(page).fields("confirm")["rows"]) < 100_000
    assert list(printed(send(teacher, page))) == names


def test_a_file_that_cannot_be_read_says_how_to_save_it(teacher):
    file = SimpleUploadedFile("list.csv", "Seán".encode("cp1252"))
    assert "CSV UTF-8" in teacher.post(IMPORT, {"group": "7b", "file": file}).text


def test_importing_needs_the_permissions_for_users_and_groups():
    for lacking in (staff("add_user"), staff("change_user", "add_group")):
        assert preview(lacking, "Ada").status_code == 403
    client = staff("add_user", "change_user")
    assert "you may not add one" in preview(client, "Ada").text
    Group.objects.create(name="7b")
    assert list(printed(send(client, preview(client, "Ada")))) == ["Ada"]


def test_a_pasted_name_of_a_group_loses_its_isolates(teacher, admin_client):
    send(teacher, preview(teacher, "Ada", group="\u20687b\u2069"))
    admin_client.post("/admin/auth/group/add/", {"name": "\u20688c\u2069"})
    assert {group.name for group in Group.objects.all()} == {"7b", "8c"}


def test_pupils_never_enter_a_group_with_permissions(teacher):
    page = preview(teacher, "Ada")
    Group.objects.create(name="7B").permissions.add(Permission.objects.first())
    assert "has permissions" in send(teacher, page).text
    assert not LoginCard.objects.exists()


def test_a_groups_cards_are_renewed_after_a_question_and_staff_are_left_alone(teacher):
    old = printed(send(teacher, preview(teacher, "Ada\nBo")))
    old |= printed(send(teacher, preview(teacher, "Cy", "8a")))
    User.objects.filter(username="Bo").update(is_staff=True)
    group = Group.objects.get(name="7b")
    group.user_set.add(get_user(teacher))
    address = f"{CARDS}?group={group.pk}"
    fields = Page(teacher.get(address)).fields("action") | {"action": "renew"}
    assert staff("view_user").post(address, fields | {"answered": ""}).status_code == 403
    question = teacher.post(address, fields)
    assert holder(old["Ada"]) == "Ada"
    answer = Page(question).fields("answered") | {"answered": ""}
    new = printed(teacher.post(address, answer, follow=True))
    assert [holder(code) for code in [*old.values(), *new.values()]] == ["", "", "Cy", "Ada"]
    assert LogEntry.objects.filter(change_message="Renewed the card.").get().object_repr == "Ada"


def test_a_group_without_cards_lists_none(teacher):
    send(teacher, preview(teacher, "Ada"))
    assert not teacher.get(CARDS, {"group": "x"}).context["cl"].result_list
    assert "Renew and print" in teacher.get(f"{CARDS}{LoginCard.objects.get().pk}/change/").text
