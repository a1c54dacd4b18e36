"""Accounts and their tokens in the admin site."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from lobby.admin.base import SearchedAdmin
from lobby.forms import NameInput
from lobby.models import Token, User
from lobby.names import name_key


class AdminLoginForm(AdminAuthenticationForm):
    error_messages = {
        **AdminAuthenticationForm.error_messages,
        "invalid_login": _("That name and password do not match a staff account."),
    }


# Django's own name field would respell Thai and full-width names.
class AddForm(AdminUserCreationForm):
    username = forms.CharField(label=_("Name"), widget=NameInput)


class ChangeForm(UserChangeForm[User]):
    username = forms.CharField(label=_("Name"), widget=NameInput)


class TokenInline(admin.TabularInline[Token, User]):
    """Here to be revoked. The `token` command makes them."""

    model = Token
    readonly_fields = ["created_at"]

    def has_add_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        return super().get_queryset(request).select_related("user")


class UserAdmin(SearchedAdmin[User], auth_admin.UserAdmin[Any]):
    add_form = AddForm
    form = ChangeForm
    list_display = ["username", "is_active", "is_staff", "date_joined", "last_login"]
    list_filter = ["is_active", "is_staff", "is_superuser", "date_joined"]
    ordering = ["key"]
    search_help_text = _("A name, or part of one.")
    readonly_fields = ["date_joined", "last_login"]
    fieldsets = [
        (None, {"fields": ["username", "password", "is_active", *readonly_fields]}),
        (_("Permissions"), {"fields": ["is_staff", "is_superuser", "groups", "user_permissions"]}),
    ]

    def get_inlines(self, request: HttpRequest, obj: User | None) -> list[Any]:
        return [TokenInline] if obj and obj.tokens.exists() else []

    def matching(self, typed: str) -> Q:
        return Q(key__contains=name_key(typed))
