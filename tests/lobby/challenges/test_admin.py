"""What an administrator can switch off, and see of challenges."""

import re

from django.contrib.admin.models import LogEntry

from lobby.models import Block, Challenge, Room, SiteSettings

SWITCHES = "/admin/lobby/sitesettings/1/change/"


def test_the_chat_button_leaves_the_other_switches_as_they_were_set(admin_client):
    admin_client.post(SWITCHES, {"chat": "on", "challenges": "nobody", "online_list": "accounts"})
    admin_client.post(SWITCHES)
    now = SiteSettings.current()
    assert (now.chat, now.challenges, now.online_list) == (False, "nobody", "accounts")
    assert [entry.change_message for entry in LogEntry.objects.order_by("pk")] == [
        "Who may send challenges: Nobody. Who may see who is online: Accounts, but not guests.",
        "Turned chat off.",
    ]


def test_an_administrator_sees_who_was_challenged_and_how_many_block_somebody(
    admin_client, ada, bo
):
    ada.challenge("ada", "bo")
    Challenge.objects.update(outcome="declined")
    declined = Room.objects.get()
    waiting = ada.challenge("ada", "bo").json()["code"]
    listed = admin_client.get("/admin/lobby/room/?challenged=declined").text
    assert (declined.code in listed, waiting in listed) == (True, False)
    page = admin_client.get(f"/admin/lobby/room/{declined.pk}/change/").text
    assert "Bo (declined)" in page
    Block.objects.create(user=bo.user, blocked=ada.user)
    page = admin_client.get(f"/admin/lobby/user/{ada.user.pk}/change/").text
    assert re.search(r"block their challenges:</label>\s*<div[^>]*>1<", page)
