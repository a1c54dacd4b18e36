"""Accounts, their tokens and groups in the admin site."""

from collections import defaultdict
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.db.models import CharField, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from games.core.room.commands import RemoveUser
from lobby.admin import forms
from lobby.admin.actions import ActionAdmin, answers, only_one, report
from lobby.admin.base import Deletion
from lobby.admin.commands import RoomAction, send_to_rooms
from lobby.admin.editing import EditAdmin
from lobby.admin.log import STAND_INS
from lobby.admin.log_summaries import Summary
from lobby.admin.search import Choices, name_holds
from lobby.cluster import heartbeats
from lobby.form_fields import OneLineField
from lobby.models import Room, Seat, Token, User
from lobby.text import fill, joined


def may_moderate(request: HttpRequest, user: User) -> bool:
    """Only superusers act on staff: a password reset would hand over that account's permissions."""
    return request.user.is_superuser or not (user.is_staff or user.is_superuser)


def _rooms_by_user() -> dict[int, set[Room]]:
    """Return the open rooms in which each user sits or watches."""
    rooms, by_user = Room.objects.open().only("code", "watchers").in_bulk(), defaultdict(set)
    for room, user in Seat.objects.filter(room__closed_at=None).values_list("room", "user"):
        if room in rooms:
            by_user[user].add(rooms[room])
    for each in rooms.values():
        for user in each.watchers:
            by_user[user].add(each)
    return dict(by_user)


class GroupAdmin(EditAdmin[Group], auth_admin.GroupAdmin):
    formfield_overrides = {CharField: {"form_class": OneLineField}}


class OnlineFilter(admin.SimpleListFilter):
    title = _("presence")
    parameter_name = "online"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [("yes", _("Online"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> QuerySet[User]:
        return queryset.filter(pk__in=heartbeats.online().users) if self.value() else queryset


class TokenInline(admin.TabularInline[Token, User]):
    """Lists the tokens only so that they can be revoked."""

    model = Token
    formset = forms.TokenFormSet
    readonly_fields = ["label", "created_at"]

    def has_add_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        return super().get_queryset(request).select_related("user")


class UserAdmin(ActionAdmin[User], EditAdmin[User], auth_admin.UserAdmin[Any]):
    add_form = forms.AddForm
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    form = forms.ChangeForm
    change_password_form = forms.PasswordForm
    change_user_password_template = "admin/reset_password.html"
    list_display = ["username", "standing", "date_joined", "last_login"]
    list_filter = [
        OnlineFilter,
        "is_guest",
        "is_muted",
        "is_active",
        "is_staff",
        "is_superuser",
        "date_joined",
    ]
    ordering = ["key"]
    search_help_text = _("A name, or part of one.")
    readonly_fields = ["is_guest", "blocked_by", "date_joined", "last_login"]
    fieldsets = [
        (None, {"fields": ["username", "is_active", "is_muted", *readonly_fields]}),
        (_("Permissions"), {"fields": ["is_staff", "is_superuser", "groups", "user_permissions"]}),
    ]
    actions = ["mute", "unmute", "remove", "rename", "reset_password", "ban", "unban"]

    @admin.display(
        description=pgettext_lazy("whether an account is banned, muted and so on", "standing")
    )
    def standing(self, user: User) -> str:
        statuses = [
            (not user.is_active, _("banned")),
            (user.is_muted, _("muted")),
            (user.is_guest, _("guest")),
            (user.is_staff, _("staff")),
            (user.is_superuser, _("superuser")),
        ]
        return joined(word for applies, word in statuses if applies)

    @admin.display(description=_("people who block their challenges"))
    def blocked_by(self, user: User) -> int:
        return user.blocks_against.count()

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).exclude(STAND_INS)

    def matching(self, typed: str) -> Q:
        return name_holds(typed)

    def get_inlines(self, request: HttpRequest, obj: User | None) -> list[Any]:
        if request.method == "POST" and "tokens-TOTAL_FORMS" not in request.POST:
            return []  # The page was opened before the user made their first token.
        return [TokenInline] if obj and obj.tokens.exists() else []

    # Who may do what to whom.

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_change_permission(request) and (not obj or may_moderate(request, obj))

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        allowed = not obj or (may_moderate(request, obj) and obj != request.user)
        return super().has_delete_permission(request) and allowed

    def has_remove_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("lobby.change_room")

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        fields = list(self.readonly_fields)
        if not request.user.is_superuser:
            fields += ["is_staff", "is_superuser", "groups", "user_permissions"]
        elif obj == request.user:  # A site must keep a superuser who can log in.
            fields += ["is_active", "is_staff", "is_superuser"]
        return fields

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Deletion:
        # Django's own method would ask for the permission to delete log entries, which nobody has.
        words = gettext("%(name)s, with their tokens, ratings and imports. Their matches are kept.")
        users = [fill(words, name=user) for user in objs]
        barred = {str(user) for user in objs if not self.has_delete_permission(request, user)}
        return users, {str(self.opts.verbose_name_plural): len(users)}, barred, []

    def _moderable(self, request: HttpRequest, users: QuerySet[User]) -> list[User]:
        if staff := [user for user in users if not may_moderate(request, user)]:
            report(request, messages.ERROR, gettext("Only a superuser can act on staff"), staff)
        return [user for user in users if may_moderate(request, user)]

    def _one_moderable(self, request: HttpRequest, users: QuerySet[User]) -> User:
        if not may_moderate(request, user := only_one(users)):
            raise PermissionDenied
        return user

    # The actions.

    def actions_for(self, request: HttpRequest, record: User) -> list[str]:
        if not may_moderate(request, record):
            return []
        actions = ["unmute" if record.is_muted else "mute", "rename", "reset_password"]
        if record.pk in _rooms_by_user():
            actions.append("remove")
        if record != request.user:
            actions.append("ban" if record.is_active else "unban")
        return actions

    @admin.action(description=_("Mute"), permissions=["change"])
    def mute(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_muted", True, Summary.MUTED)

    @admin.action(description=_("Unmute"), permissions=["change"])
    def unmute(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_muted", False, Summary.UNMUTED)

    @admin.action(description=_("Ban"), permissions=["change"])
    def ban(self, request: HttpRequest, users: QuerySet[User]) -> None:
        oneself = Q(pk=request.user.pk)
        if users.filter(oneself).exists():
            messages.error(request, gettext("You cannot ban yourself."))
        self._set(request, users.exclude(oneself), "is_active", False, Summary.BANNED)

    @admin.action(description=_("Unban"), permissions=["change"])
    def unban(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set(request, users, "is_active", True, Summary.UNBANNED)

    @admin.action(description=_("Remove from their rooms"), permissions=["remove"])
    def remove(self, request: HttpRequest, users: QuerySet[User]) -> None:
        rooms = _rooms_by_user()
        present = self._moderable(request, users.filter(pk__in=rooms))
        removals = [
            RoomAction(user, room, RemoveUser(user.pk))
            for user in present
            for room in rooms[user.pk]
        ]
        send_to_rooms(self, request, removals, Summary.REMOVED_EVERYWHERE)

    @admin.action(description=_("Rename…"), permissions=["change"])
    def rename(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
        user = self._one_moderable(request, users)
        # The form gets a copy, as it writes even a refused name into its instance.
        form = forms.RenameForm(answers(request), instance=User.objects.get(pk=user.pk))
        if not form.is_valid():
            return self.ask(request, [user], gettext("Rename"), form)
        summary = Summary.RENAMED % {"name": user}
        renamed = [form.instance] if form.has_changed() else []
        self.carry_out(
            request, renamed, lambda each: each.save(update_fields=["username"]), summary
        )
        return None

    @admin.action(description=_("Reset the password…"), permissions=["change"])
    def reset_password(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse:
        user = self._one_moderable(request, users)
        return redirect("admin:auth_user_password_change", user.pk)

    def _set(
        self, request: HttpRequest, users: QuerySet[User], field: str, value: bool, summary: str
    ) -> None:
        def change(user: User) -> None:
            setattr(user, field, value)
            user.save(update_fields=[field])

        differing = self._moderable(request, users.exclude(**{field: value}))
        self.carry_out(request, differing, change, summary)
