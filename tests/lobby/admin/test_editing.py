"""Saving a page changes only what was edited on it."""

import pytest
from django.contrib.auth.models import Group, Permission

from lobby.models import SiteSettings, Token, User
from tests.lobby.admin.forms import Page
from tests.lobby.admin.test_actions import SWITCHES, logged, said
from tests.lobby.admin.test_admin import PASSWORD, url

pytestmark = pytest.mark.django_db


@pytest.fixture
def bo():
    return User.objects.create_user("Bo")


def opened(client, address):
    return Page(client.get(address)).fields("_save")


def test_an_old_page_does_not_undo_a_ban_a_mute_or_a_rename(admin_client, bo):
    fields = opened(admin_client, url(bo))
    User.objects.filter(pk=bo.pk).update(is_active=False, is_muted=True, username="Bob", key="bob")
    assert admin_client.post(url(bo), fields | {"is_staff": "on"}).status_code == 302
    bo.refresh_from_db()
    assert (bo.username, bo.is_active, bo.is_muted, bo.is_staff) == ("Bob", False, True, True)
    assert logged() == [("Bob", "Changed Staff status.")]


def test_edits_and_a_ban_both_survive_a_refused_name(admin_client, bo):
    fields = opened(admin_client, url(bo)) | {"username": "admin", "is_muted": "on"}
    User.objects.filter(pk=bo.pk).update(is_active=False)
    again = Page(admin_client.post(url(bo), fields)).fields("_save")
    admin_client.post(url(bo), again | {"username": "Bob"})
    bo.refresh_from_db()
    assert (bo.username, bo.is_active, bo.is_muted) == ("Bob", False, True)


def test_a_box_can_still_be_unticked(admin_client, bo):
    fields = opened(admin_client, url(bo))
    del fields["is_active"]
    admin_client.post(url(bo), fields)
    assert not User.objects.get(pk=bo.pk).is_active


@pytest.mark.parametrize("field", ["groups", "user_permissions", "permissions"])
def test_two_peoples_changes_to_one_list_are_both_kept(admin_client, bo, field):
    groups = [Group.objects.create(name=name) for name in "abcde"]
    choices = groups if field == "groups" else list(Permission.objects.all()[:5])
    kept, i_remove, they_remove, i_add, they_add = choices
    record, address = bo, url(bo)
    if field == "permissions":
        record, address = groups[0], f"/admin/auth/group/{groups[0].pk}/change/"
    chosen = getattr(record, field)
    chosen.set([kept, i_remove, they_remove])
    fields = opened(admin_client, address)
    chosen.set([kept, i_remove, they_add])
    admin_client.post(address, fields | {field: [kept.pk, they_remove.pk, i_add.pk]})
    assert set(chosen.all()) == {kept, i_add, they_add}


def test_an_old_page_does_not_turn_chat_back_on(admin_client):
    fields = opened(admin_client, SWITCHES)
    SiteSettings.objects.create(pk=1, chat=False)
    assert said(admin_client.post(SWITCHES, fields, follow=True)) == ["Nothing was changed."]
    assert (SiteSettings.current().chat, logged()) == (False, [])


@pytest.mark.parametrize("tokens", [0, 2])
def test_a_page_saves_although_tokens_have_come_and_gone(admin_client, bo, tokens):
    for _ in range(tokens):
        Token.objects.issue(bo)
    fields = opened(admin_client, url(bo)) | {"is_muted": "on", "tokens-1-DELETE": "on"}
    Token.objects.filter(pk=fields.get("tokens-0-id")).delete()
    Token.objects.issue(bo, "new")
    assert admin_client.post(url(bo), fields).status_code == 302
    assert User.objects.get(pk=bo.pk).is_muted
    assert [token.label for token in bo.tokens.all()] == ["new"]


def test_a_ban_outlasts_a_password_that_was_being_hashed(admin_client, bo, monkeypatch):
    def banned_meanwhile(user, password, set_password=User.set_password):
        User.objects.filter(pk=user.pk).update(is_active=False)
        set_password(user, password)

    monkeypatch.setattr(User, "set_password", banned_meanwhile)
    admin_client.post(url(bo, "password"), {"password1": PASSWORD, "password2": PASSWORD})
    bo.refresh_from_db()
    assert (bo.check_password(PASSWORD), bo.is_active) == (True, False)


@pytest.mark.parametrize("shown", ["", "{", "[]", '{"is_muted": {}}', '{"groups": "x"}'])
def test_a_damaged_record_of_the_page_is_no_server_error(admin_client, bo, shown):
    fields = opened(admin_client, url(bo)) | {"shown": shown}
    assert admin_client.post(url(bo), fields).status_code in (200, 302)
