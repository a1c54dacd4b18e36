"""The forms for signing up, logging in and changing a password."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.utils.translation import gettext_lazy as _

from lobby.models import User

PASSWORD_ADVICE = _("At least 8 characters. Not your name, and not a common password.")


class NameInput(forms.TextInput):
    def __init__(self) -> None:
        super().__init__(
            {
                "autocapitalize": "none",
                "autocomplete": "username",
                "autocorrect": "off",
                "autofocus": True,
                "dir": "auto",
                "spellcheck": "false",
            }
        )


class SignupForm(auth_forms.BaseUserCreationForm[User]):
    username = forms.CharField(
        label=_("Name"),
        widget=NameInput,
        help_text=_("What other players see, in any script."),
    )

    class Meta:
        model = User
        fields = ["username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_ADVICE
        self.fields["password2"].label = _("Password again")
        self.fields["password2"].help_text = ""


class LoginForm(auth_forms.AuthenticationForm):
    username = auth_forms.UsernameField(widget=NameInput)

    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("That name and password do not match an account."),
    }


class PasswordForm(auth_forms.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_ADVICE
        self.fields["new_password2"].label = _("New password again")
        self.fields["new_password2"].help_text = ""
