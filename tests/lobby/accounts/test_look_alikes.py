"""Nobody takes a name that passes for somebody else's, for staff or for the site."""

# ruff: noqa: RUF001 (letters of other scripts are the subject here)

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command

from lobby.accounts.names import refuse_reserved, skeleton
from lobby.models import User
from tests.lobby.accounts.test_names import GOOD_NAMES
from tests.lobby.people import be_guest, log_in, sign_up, users

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("taken", "wanted"),
    [
        ("Alice", "AIice"),
        ("Alice", "a1ice"),
        ("coco", "сосо"),
        ("сосо", "Coco"),
        ("BOB", "ВОВ"),
        ("Bob", "B0B"),
        ("Tom", "Torn"),
        ("KATE", "ΚΑΤΕ"),
        ("Zoë", "Z0ë"),
        ("カナ", "力ナ"),
        ("lol", "וסו"),
    ],
)
def test_a_look_alike_is_refused_with_the_reason(client, taken, wanted):
    users(taken)
    for enter in (sign_up, be_guest):
        assert f"looks too much like “{taken}”" in enter(client, wanted).text
    assert User.objects.count() == 1


def test_names_that_only_resemble_each_other_are_allowed():
    names = [*GOOD_NAMES, "Emile", "Ali", "All", "Lia", "Ila", "Botond", "badminton", "Stafford"]
    names += [
        "ada-bot",
        "Robot",
        "Root beer",
        "player1",
        "player2",
        "电脑高手",
        "管理",
        "王",
        "王一",
    ]
    for name in names:
        refuse_reserved(name)
    same = len(["O\u2019Brien"])  # That is the same name as O'Brien.
    assert len({skeleton(name) for name in names}) == len(names) - same


@pytest.mark.parametrize(
    "name",
    [
        *("admin", "ADMlN", "adrnin", "Admin_2", "admin7", "a.d.m.i.n", "SiteAdmin", "Ａｄｍｉｎ"),
        *("m0derator", "Staff Bo", "Play Hall", "PIayhall", "Bot 2", "ВОТ", "Computer", "deleted"),
        *("管理员", "我是管理員啦", "管 理 员", "电脑2", "機器人", "المشرف", "مسؤول الموقع"),
    ],
)
def test_a_name_that_passes_for_the_site_is_refused(client, name):
    for enter in (sign_up, be_guest):
        assert "only an administrator can give it" in enter(client, name).text
    assert not User.objects.exists()


def test_an_administrator_gives_reserved_names_but_no_look_alikes(client):
    _, bo = users("Alice", "Bob")
    client.force_login(User.objects.create_superuser("admin"))

    def rename(name):
        client.post(f"/admin/lobby/user/{bo.pk}/change/", {"username": name, "is_active": "on"})
        return User.objects.get(pk=bo.pk).username

    assert [rename(name) for name in ("AIice", "B0b", "Moderator")] == ["Bob", "B0b", "Moderator"]
    call_command("token", "--create", "Bot 1")
    for command in (["token", "--create"], ["createsuperuser", "--noinput", "--username"]):
        with pytest.raises(CommandError, match="looks too much like “Alice”"):
            call_command(*command, "AIice")


def test_stored_names_keep_working_and_are_protected(client):
    users("Alice", "AIice", "admin")
    User.objects.update(skeleton="")
    import_module("lobby.migrations.0004_accounts").add_skeletons(apps, None)
    assert "looks too much like" in be_guest(client, "A1ice").text
    for user in User.objects.all():
        user.full_clean()
        log_in(client, user.username)
        assert get_user(client) == user
