"""The admin site's actions: what each does, who may take it, and what is logged and said."""

import re
from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.utils import timezone
from django.utils.html import strip_tags
from msgspec.structs import replace

from games.core.room.commands import AbortMatch, CloseRoom, RemoveUser, UnbarUser
from lobby.models import Match, Notice, Room, RoomCommand, SiteSettings, User, Worker
from tests.lobby.admin.forms import Page
from tests.lobby.admin.test_admin import PASSWORD, list_url, listed, play, staff, url

pytestmark = pytest.mark.django_db

SWITCHES = "/admin/lobby/sitesettings/1/change/"
NEW_NOTICE = "/admin/lobby/notice/add/"
NOT_YET = "Not done yet, as no worker has answered. It will be done when one does"
AWKWARD = ["<b>ada</b>", "שלום!", "🎲", "=1+1"]


def act(client, action, *records, **fields):
    chosen = {"action": action, "_selected_action": [record.pk for record in records]}
    return client.post(list_url(type(records[0])), chosen | fields, follow=True)


def said(page):
    return [strip_tags(message.message) for message in page.context["messages"]]


def logged():
    entries = LogEntry.objects.order_by("pk")
    return [(entry.object_repr, entry.get_change_message()) for entry in entries]


def commands():
    return [(row.room.code, replace(row.command, id=0)) for row in RoomCommand.objects.all()]


def everything():
    return [
        list(model.objects.values())
        for model in (User, RoomCommand, Notice, SiteSettings, LogEntry)
    ]


@pytest.fixture
def match():
    return play("XYZ789", "Bo", "Cy", over=False)


@pytest.fixture
def bo(match):
    return match.room.owner


@pytest.fixture
def records(match, bo):
    outcast = User.objects.create_user("Di", is_active=False, is_muted=True)
    notice = Notice.objects.create(text="Pizza", shown_until=timezone.now() + timedelta(hours=1))
    match.room.barred.add(outcast)
    return {"room": match.room, "match": match, "bo": bo, "outcast": outcast, "notice": notice}


ACTIONS = [
    ("room", "close", "change_room", "XYZ789", "Closed"),
    ("room", "abort", "change_match", "m987zyx", "Aborted"),
    ("room", "remove", "change_room", "XYZ789", "Removed “Cy” from the room"),
    ("room", "unbar", "change_room", "XYZ789", "Let “Di” back into the room"),
    ("match", "abort", "change_match", "m987zyx", "Aborted"),
    ("bo", "remove", "change_room", "Bo", "Removed from their rooms"),
    ("bo", "mute", "change_user", "Bo", "Muted"),
    ("bo", "ban", "change_user", "Bo", "Banned"),
    ("bo", "rename", "change_user", "Bob", "Renamed from “Bo”"),
    ("outcast", "unmute", "change_user", "Di", "Unmuted"),
    ("outcast", "unban", "change_user", "Di", "Unbanned"),
    ("notice", "take_down", "change_notice", "Pizza", "Taken down"),
]


@pytest.mark.parametrize(("target", "action", "permission", "name", "summary"), ACTIONS)
def test_an_action_takes_its_permission_and_is_logged_and_reported(
    client, records, target, action, permission, name, summary
):
    record, answers = records[target], {"answered": "", "name": " cy", "username": "Bob"}
    answers["user"] = records["outcast"].pk
    button, view = f'name="action" value="{action}"', f"view_{record._meta.model_name}"
    others = {f"change_{model}" for model in ("room", "match", "user", "notice")} - {permission}
    moderator = staff(client, view, *others)
    before = everything()
    assert button not in client.get(url(record)).text
    assert act(client, action, record, **answers).status_code == 403
    assert everything() == before

    moderator.delete()
    moderator = staff(client, view, permission)
    before = everything()
    assert button in client.get(url(record)).text
    assert f'<option value="{action}">' in client.get(list_url(type(record))).text
    client.get(list_url(type(record)), {"action": action, "_selected_action": record.pk, **answers})
    assert everything() == before

    page = act(client, action, record, back=url(record), **answers)
    assert page.redirect_chain == [(url(record), 302)]
    needs_a_worker = permission in ("change_room", "change_match")
    assert said(page) == [f"{NOT_YET if needs_a_worker else summary}: {name}"]
    assert logged() == [(name, f"{summary}.")]
    assert LogEntry.objects.get().user == moderator
    assert everything()[:-1] != before[:-1]


def test_commands_name_the_room_the_match_and_the_user(admin_client, match, bo):
    elsewhere = play("DEF456", "Di", over=False).room
    elsewhere.seats.create(number=1, user=bo, name="Bo")
    play("GHJ456", "Ed", over=False)
    act(admin_client, "remove", bo)
    act(admin_client, "abort", match)
    act(admin_client, "close", elsewhere, answered="")
    assert sorted(commands(), key=str) == [
        ("DEF456", CloseRoom()),
        ("DEF456", RemoveUser(bo.pk)),
        ("XYZ789", AbortMatch(match.id)),
        ("XYZ789", RemoveUser(bo.pk)),
    ]


def test_closing_asks_first_and_the_page_then_shows_that_it_waits_for_a_worker(admin_client, match):
    assert "closelink" not in admin_client.get(url(match.room)).text
    assert "cannot be reopened" in act(admin_client, "close", match.room).text
    assert (commands(), logged()) == ([], [])
    for _ in range(2):
        page = act(admin_client, "close", match.room, answered="", back=url(match.room))
        assert said(page) == [f"{NOT_YET}: XYZ789"]
    for address in (url(match.room), list_url(Room), url(match), list_url(Match)):
        assert "(a worker has yet to close the room)" in admin_client.get(address).text
    assert (commands(), len(logged())) == ([("XYZ789", CloseRoom())], 1)


def test_closing_a_whole_list_spares_rooms_that_opened_after_the_question(admin_client, match):
    play("DEF456", "Di", over=False)
    question = Page(act(admin_client, "close", match.room, select_across=1))
    play("GHJ456", "Ed", over=False)
    admin_client.post(list_url(Room), question.fields("answered") | {"answered": ""})
    assert sorted(code for code, _ in commands()) == ["DEF456", "XYZ789"]


def test_a_countdown_can_be_aborted(admin_client):
    room = Room.objects.create(code="ABC234", game="duel", phase="countdown")
    assert 'name="action" value="abort"' in admin_client.get(url(room)).text
    act(admin_client, "abort", room)
    assert commands() == [("ABC234", AbortMatch())]


def test_a_match_that_ends_by_itself_first_is_not_called_aborted(admin_client, match, monkeypatch):
    def worker_finds_it_finished(seconds):
        Match.objects.update(ended_at=timezone.now(), reason="finished")
        RoomCommand.objects.all().delete()

    Worker.objects.create(name="box-1", seen_at=timezone.now() + timedelta(hours=1))
    monkeypatch.setattr("time.sleep", worker_finds_it_finished)
    page = act(admin_client, "abort", match)
    assert said(page) == [f"It was over before it could be aborted: {match.id}"]


def test_only_somebody_who_is_in_the_room_can_be_removed(admin_client, match):
    stranger, watcher = (User.objects.create_user(name) for name in ("Di", "Ed"))
    Room.objects.update(watchers=[watcher.pk])
    page = act(admin_client, "remove", match.room, answered="", name="Di").text
    assert "not in this room" in page
    assert '<option value="Ed">' in page
    assert "nothing was changed" in said(act(admin_client, "remove", stranger))[0]
    assert (commands(), logged()) == ([], [])
    assert ">Ed</div>" in admin_client.get(url(match.room)).text
    assert 'name="action" value="remove"' in admin_client.get(url(watcher)).text
    act(admin_client, "remove", watcher)
    assert commands() == [("XYZ789", RemoveUser(watcher.pk))]


def test_a_browsers_bar_can_be_lifted_after_its_guest_has_gone(admin_client, match):
    assert said(act(admin_client, "unbar", match.room)) == ["Nobody is barred from this room."]
    Room.objects.update(access={"locked_to": None, "barred_browsers": {"secret": 999}})
    assert "secret" not in admin_client.get(url(match.room)).text
    act(admin_client, "unbar", match.room, answered="", user=999)
    assert commands() == [("XYZ789", UnbarUser(999))]


def test_an_action_that_does_not_apply_says_so_and_logs_nothing(admin_client):
    over = play("ABC234", "Ada")
    ada = over.room.owner
    for action, record in [("close", over.room), ("abort", over), ("remove", ada), ("unban", ada)]:
        assert f'name="action" value="{action}"' not in admin_client.get(url(record)).text
        assert "nothing was changed" in said(act(admin_client, action, record))[0]
    assert (commands(), logged()) == ([], [])


def test_an_action_can_take_a_whole_filtered_list(admin_client, admin_user):
    guests = [User.objects.create_user(f"guest{n:02}", is_guest=True) for n in range(30)]
    fields = {"action": "mute", "_selected_action": guests[0].pk, "select_across": 1, "index": 0}
    page = admin_client.post(list_url(User) + "?is_guest__exact=1", fields, follow=True)
    assert said(page)[0].endswith("guest09 and 20 more")
    assert set(User.objects.filter(is_muted=True)) == set(guests)


def test_bad_selections_and_foreign_return_addresses_do_no_harm(admin_client, match, bo):
    for model, action, key in [(User, "ban", "x"), (Room, "close", 10**30), (Match, "abort", "\0")]:
        fields = {"action": action, "_selected_action": key}
        page = admin_client.post(list_url(model), fields, follow=True)
        assert [message.level_tag for message in page.context["messages"]] == ["error"]
    assert "exactly one" in said(act(admin_client, "rename", *User.objects.all()))[0]
    for back in ("//example.org/", "https://example.org/", "hall"):
        assert act(admin_client, "mute", bo, back=back).redirect_chain == [(list_url(User), 302)]


@pytest.mark.parametrize("rank", [{"is_staff": True}, {"is_superuser": True}], ids=str)
def test_a_moderator_cannot_touch_staff_or_superusers(client, match, bo, rank):
    User.objects.filter(pk=bo.pk).update(is_muted=True, **rank)
    staff(client, "add_user", "change_user", "delete_user", "change_room", "delete_token")
    before = everything()
    assert 'name="action"' not in client.get(url(bo)).text
    for action in ("unmute", "ban", "remove"):
        assert said(act(client, action, bo))[0] == "Only a superuser can act on staff: Bo"
    assert "Only a superuser" in act(client, "remove", match.room, answered="", name="Bo").text
    match.room.barred.add(bo)
    assert "Only a superuser" in act(client, "unbar", match.room, answered="", user=bo.pk).text
    refused = [
        act(client, "rename", bo, answered="", username="Bob"),
        act(client, "reset_password", bo),
        act(client, "delete_selected", bo, post="yes"),
        client.post(url(bo), {"username": "Bob"}),
        client.post(url(bo, "password"), {"password1": PASSWORD, "password2": PASSWORD}),
        client.post(url(bo, "delete"), {"post": "yes"}),
    ]
    assert {page.status_code for page in refused} == {403}
    assert everything() == before


def test_a_moderator_cannot_promote_anybody(client, bo):
    moderator = staff(client, "add_user", "change_user")
    granted = moderator.user_permissions.values_list("pk", flat=True)
    raised = {
        "is_active": "on",
        "is_staff": "on",
        "is_superuser": "on",
        "user_permissions": granted,
    }
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    assert client.post(url(moderator), {"username": "moderator", **raised}).status_code == 403
    assert client.post(url(bo), {"username": "Bob", **raised}).status_code == 302
    added = client.post(list_url(User) + "add/", {"username": "new", **passwords, **raised})
    assert added.status_code == 302
    assert list(User.objects.filter(is_staff=True)) == [moderator]
    assert not User.objects.filter(is_superuser=True).exists()
    assert not bo.user_permissions.exists()


def test_nobody_bans_demotes_or_deletes_themselves(admin_client, admin_user, bo):
    assert 'value="ban"' not in admin_client.get(url(admin_user)).text
    assert said(act(admin_client, "ban", admin_user, bo)) == [
        "You cannot ban yourself.",
        "Banned: Bo",
    ]
    assert admin_client.post(url(admin_user), {"username": "root"}).status_code == 302
    assert admin_client.post(url(admin_user, "delete"), {"post": "yes"}).status_code == 403
    assert User.objects.filter(username="root", is_active=True, is_superuser=True).exists()


def test_a_superuser_can_delete_a_moderator_who_has_acted(admin_client, client, bo):
    moderator = staff(client, "change_user")
    act(client, "mute", bo)
    admin_client.post(url(moderator, "delete"), {"post": "yes"})
    assert not User.objects.filter(pk=moderator.pk).exists()


@pytest.mark.parametrize("how", ["page", "list"])
def test_the_log_outlives_the_accounts_of_staff(admin_client, admin_user, client, bo, how):
    for action in ("mute", "unmute"):  # Two moderators have the same name in turn.
        moderator = staff(client, "change_user")
        act(client, action, bo)
        if how == "page":
            admin_client.post(url(moderator, "delete"), {"post": "yes"})
        else:
            act(admin_client, "delete_selected", moderator, post="yes")
    for address in ("/admin/admin/logentry/", url(bo, "history")):
        page = admin_client.get(address).text
        for shown in ("Muted.", "Unmuted.", f"moderator #{moderator.pk} (deleted)"):
            assert shown in page
    assert [user.username for user in listed(admin_client, User)] == ["admin", "Bo", "Cy"]
    stand_in = LogEntry.objects.earliest("pk").user
    assert (stand_in.is_active, stand_in.has_usable_password()) == (False, False)
    act(admin_client, "delete_selected", stand_in, post="yes")
    assert LogEntry.objects.earliest("pk").user == stand_in


def test_no_password_form_offers_to_do_without_a_password(admin_client, bo):
    guest = User.objects.create_user("visitor", is_guest=True)
    bo.set_password(PASSWORD)
    bo.save()
    without = {"username": "new", "usable_password": "false", "unset-password": ""}
    for address in (list_url(User) + "add/", url(bo, "password"), url(guest, "password")):
        page = admin_client.get(address).text
        assert not re.search("sign-on|password-based", page, re.IGNORECASE)
        assert "This field is required." in admin_client.post(address, without).text
    assert User.objects.get(pk=bo.pk).check_password(PASSWORD)


def test_a_guest_who_is_given_a_password_becomes_a_full_account(client):
    guest = User.objects.create_user("visitor", is_guest=True)
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    viewer = staff(client, "view_user")
    assert act(client, "reset_password", guest).status_code == 403
    assert client.post(url(guest, "password"), passwords).status_code == 403
    viewer.delete()
    staff(client, "change_user")
    assert act(client, "reset_password", guest).redirect_chain == [(url(guest, "password"), 302)]
    page = client.post(url(guest, "password"), passwords, follow=True)
    guest.refresh_from_db()
    assert (guest.check_password(PASSWORD), guest.is_guest) == (True, False)
    assert said(page) == ["Password changed successfully."]
    assert logged() == [("visitor", "Changed password.")]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("<b>ada</b>", "cannot hold"),
        ("🎲", "cannot hold"),
        ("=1+1", "cannot hold"),
        ("a\u202eb", "invisible"),
        ("a\0", "Null characters"),
        (" CY", "is taken"),
    ],
)
def test_a_bad_new_name_is_refused_with_the_reason(admin_client, match, bo, name, reason):
    page = act(admin_client, "rename", bo, answered="", username=name).text
    assert reason in page
    assert "<b>ada" not in page
    assert "errorlist" in act(admin_client, "remove", match.room, answered="", name=name + "x").text
    assert (commands(), logged()) == ([], [])


@pytest.mark.parametrize("text", AWKWARD)
def test_a_notice_stays_text_wherever_it_is_shown(admin_client, text):
    pages = [admin_client.post(NEW_NOTICE, {"text": text, "minutes": 5}, follow=True)]
    notice = Notice.objects.get(text=text)
    pages += [admin_client.get(each) for each in ("/admin/", url(notice), "/admin/admin/logentry/")]
    pages.append(act(admin_client, "take_down", notice))
    for page in pages:
        assert text.replace("<", "&lt;").replace(">", "&gt;") in page.text
        assert "<b>ada" not in page.text


def test_a_notice_loses_its_isolates_and_may_not_run_backwards(admin_client):
    for text in "\u202eazziP", "\u2068\u2069":
        assert "errorlist" in admin_client.post(NEW_NOTICE, {"text": text, "minutes": 5}).text
    admin_client.post(NEW_NOTICE, {"text": "Pizza \u2069for \u2068Ada", "minutes": 5})
    assert Notice.objects.get().text == "Pizza for Ada"


def test_a_notice_lasts_its_minutes_and_replaces_the_one_before(client):
    staff(client, "add_notice", "change_notice")
    for fields in [{"text": "a\0"}, {"text": " "}, {"minutes": 0}, {"minutes": 10**20}]:
        assert "errorlist" in client.post(NEW_NOTICE, {"text": "a", "minutes": 5} | fields).text
    client.post(NEW_NOTICE, {"text": "Welcome", "minutes": 600})
    client.post(NEW_NOTICE, {"text": "Pizza", "minutes": 5})
    notice = Notice.objects.current()
    assert round((notice.shown_until - notice.posted_at) / timedelta(minutes=1)) == 5
    act(client, "take_down", notice)
    assert Notice.objects.current() is None
    assert logged() == [("Welcome", "Added."), ("Pizza", "Added."), ("Pizza", "Taken down.")]


def test_posting_a_notice_and_switching_chat_take_their_permissions(client):
    staff(client, "view_notice", "view_switches")
    assert client.post(NEW_NOTICE, {"text": "Pizza", "minutes": 5}).status_code == 403
    assert client.post(SWITCHES).status_code == 403
    assert "Turn chat off" not in client.get("/admin/").text


def test_chat_is_turned_off_and_on_again(client):
    staff(client, "change_switches")
    assert client.get(list_url(SiteSettings)).url == SWITCHES
    page = client.post(SWITCHES, follow=True)
    assert (said(page), SiteSettings.current().chat) == (["Turned chat off."], False)
    assert "Turn chat on" in page.text
    client.post(SWITCHES, {"chat": "on"})
    assert SiteSettings.current().chat
    assert [summary for _, summary in logged()] == ["Turned chat off.", "Turned chat on."]


def test_the_log_can_be_read_but_not_changed(admin_client, bo):
    act(admin_client, "mute", bo)
    entry = f"/admin/admin/logentry/{LogEntry.objects.get().pk}"
    for address in ("/admin/admin/logentry/", f"{entry}/change/", url(bo, "history")):
        assert "Muted." in admin_client.get(address).text
    for page in ("change", "delete"):
        assert admin_client.post(f"{entry}/{page}/", {"post": "yes"}).status_code == 403
