"""The admin site's forms."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import forms as auth_forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lobby.accounts.forms import NameInput
from lobby.models import Notice, User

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


class AddForm(auth_forms.AdminUserCreationForm):
    username = name_field()

    def clean_username(self) -> str:
        """The model knows which names are taken. Django's own check would blank a taken one."""
        return str(self.cleaned_data["username"])


class ChangeForm(auth_forms.UserChangeForm[User]):
    username = name_field()
    password = None  # type: ignore[assignment]


class RenameForm(forms.ModelForm[User]):
    username = name_field(_("They log in with the new name from now on, so tell them."))

    class Meta:
        model = User
        fields = ["username"]


class WhoForm(forms.Form):
    name = name_field(_("A player or a spectator. They cannot come back to this room."))

    def clean_name(self) -> User:
        if user := User.objects.filter(username=self.cleaned_data["name"]).first():
            return user
        raise forms.ValidationError(_("Nobody has that name."))


class NoticeForm(forms.ModelForm[Notice]):
    minutes = forms.IntegerField(
        label=_("Minutes"), initial=10, min_value=1, max_value=WEEK_MINUTES
    )

    class Meta:
        model = Notice
        fields = ["text"]
        help_texts = {"text": _("Everybody on the site sees it, in place of any earlier notice.")}
        widgets = {"text": forms.TextInput({"dir": "auto", "size": 80, "autofocus": True})}

    def save(self, commit: bool = True) -> Notice:
        self.instance.shown_until = timezone.now() + timedelta(minutes=self.cleaned_data["minutes"])
        return super().save(commit)
