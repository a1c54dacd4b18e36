"""The admin site's forms."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import forms as auth_forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lobby.accounts.forms import NameInput
from lobby.admin.editing import EditForm
from lobby.form_fields import OneLineField
from lobby.models import Notice, Room, User
from lobby.models.matches import DELETED_NAME
from lobby.text import shown_name

WEEK_MINUTES = 7 * 24 * 60


class AdminLoginForm(AdminAuthenticationForm):
    error_messages = {
        **AdminAuthenticationForm.error_messages,
        "invalid_login": _("That name and password do not match a staff account."),
    }


def name_field(help_text: Any = "") -> forms.CharField:
    """Django's own field would respell Thai and full-width names."""
    widget = NameInput(autocomplete="off")  # Browsers would offer the administrator's own name.
    return forms.CharField(label=_("Name"), widget=widget, help_text=help_text)


class AddForm(auth_forms.BaseUserCreationForm[User]):
    username = name_field()


class ChangeForm(EditForm, auth_forms.UserChangeForm[User]):
    username = name_field()
    password = None  # type: ignore[assignment]


class PasswordForm(auth_forms.AdminPasswordChangeForm):  # type: ignore[type-arg]
    """Always sets a password, as Playhall has no single sign-on to take its place."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.pop("usable_password", None)

    def save(self, commit: bool = True) -> Any:
        user = super().save(commit=False)
        user.save(update_fields=["password"])  # They may have been banned while it was hashed.
        return user


class TokenFormSet(forms.BaseInlineFormSet[Any, Any, Any]):
    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        # Django would refuse the whole page if one of its tokens had been revoked meanwhile.
        form.fields["id"] = forms.IntegerField(initial=form.instance.pk, widget=forms.HiddenInput)


class RenameForm(forms.ModelForm[User]):
    username = name_field(_("They log in with the new name from now on, so tell them."))

    class Meta:
        model = User
        fields = ["username"]


class CloseForm(forms.Form):
    # "The whole list" is a query, which must not take in rooms that opened after the question.
    newest = forms.IntegerField(required=False, widget=forms.HiddenInput)


class RemoveForm(forms.Form):
    name = name_field(
        _("A player, or a spectator who is logged in. They stay out until you lift the bar.")
    )

    def __init__(self, data: Any, room: Room) -> None:
        super().__init__(data)
        seated = room.seats.exclude(user=None).values_list("user", flat=True)
        self.present = User.objects.filter(pk__in=[*seated, *room.watchers]).order_by("key")
        self.fields["name"].widget.attrs["list"] = "suggestions"

    def clean_name(self) -> User:
        name = self.cleaned_data["name"]
        if user := self.present.filter(username=name).first():
            return user
        if User.objects.filter(username=name).exists():
            raise forms.ValidationError(_("They are not in this room, so nobody was removed."))
        raise forms.ValidationError(_("Nobody has that name."))


def barred_from(room: Room) -> dict[int, str]:
    """A guest's account may be gone while their browser is still barred."""
    browsers = dict.fromkeys(room.access.get("barred_browsers", {}).values(), DELETED_NAME)
    return browsers | dict(room.barred.order_by("key").values_list("pk", "username"))


class UnbarForm(forms.Form):
    def __init__(self, data: Any, barred: dict[int, str]) -> None:
        super().__init__(data)
        self.fields["user"] = forms.TypedChoiceField(
            label=_("Who may come back"),
            choices={user: shown_name(name) for user, name in barred.items()},
            coerce=int,
            widget=forms.RadioSelect,
        )


class NoticeForm(forms.ModelForm[Notice]):
    minutes = forms.IntegerField(
        label=_("Minutes"), initial=10, min_value=1, max_value=WEEK_MINUTES
    )

    class Meta:
        model = Notice
        fields = ["text"]
        field_classes = {"text": OneLineField}
        help_texts = {"text": _("Everybody on the site sees it, in place of any earlier notice.")}
        widgets = {"text": forms.TextInput({"dir": "auto", "size": 80, "autofocus": True})}

    def save(self, commit: bool = True) -> Notice:
        self.instance.shown_until = timezone.now() + timedelta(minutes=self.cleaned_data["minutes"])
        return super().save(commit)
