"""The forms of the account pages."""

from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth_forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from lobby.accounts.logins import BANNED
from lobby.accounts.names import name_key, refuse_reserved, validate_name
from lobby.models import User
from lobby.models.users import NAME_TAKEN
from lobby.text import fill

PASSWORD_ADVICE = _("At least 8 characters. Not your name, and not a common password.")


class NameInput(forms.TextInput):
    def __init__(self, autocomplete: str = "username") -> None:
        super().__init__(
            {
                "autocapitalize": "none",
                "autocomplete": autocomplete,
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
        validators=[refuse_reserved],
    )

    class Meta:
        model = User
        fields = ["username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_ADVICE
        self.fields["password2"].label = _("Password again")
        self.fields["password2"].help_text = ""

    def new_user(self) -> User:
        return self.save(commit=False)


class GuestForm(forms.Form):
    nickname = forms.CharField(label=_("Nickname"), widget=NameInput("nickname"))

    def clean_nickname(self) -> str:
        nickname: str = self.cleaned_data["nickname"]
        validate_name(nickname)
        if User.objects.filter(username=nickname).exists():
            raise forms.ValidationError(NAME_TAKEN)
        refuse_reserved(nickname)
        User.objects.refuse_look_alike(nickname)
        return nickname

    def new_user(self) -> User:
        guest = User(username=self.cleaned_data["nickname"], is_guest=True)
        guest.set_unusable_password()
        return guest


class LoginForm(auth_forms.AuthenticationForm):
    username = auth_forms.UsernameField(widget=NameInput)

    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("That name and password do not match an account."),
        "inactive": BANNED,
    }

    def confirm_login_allowed(self, user: User) -> None:
        super().confirm_login_allowed(user)
        if user.key != name_key(self.cleaned_data["username"]):
            message = _("An administrator has changed your name. Log in as “%(name)s”.")
            raise forms.ValidationError(fill(message, name=user.username), "renamed")


class FirstPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].label = _("Password")
        self.fields["new_password1"].help_text = PASSWORD_ADVICE
        self.fields["new_password2"].label = _("Password again")
        self.fields["new_password2"].help_text = ""


class PasswordForm(auth_forms.PasswordChangeForm):
    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._request = request
        self.fields["new_password1"].help_text = PASSWORD_ADVICE
        self.fields["new_password2"].label = _("New password again")
        self.fields["new_password2"].help_text = ""

    def clean_old_password(self) -> str:
        return _own_password(self._request, self.cleaned_data["old_password"])


class TokenForm(forms.Form):
    label = forms.CharField(
        label=_("What is the token for?"),
        max_length=50,
        widget=forms.TextInput({"autocomplete": "off", "dir": "auto"}),
    )


class DeletionForm(forms.Form):
    """Asks for the password, or for the name if there is none."""

    password = forms.CharField(
        label=_("Password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password", "autofocus": True}),
    )
    name = forms.CharField(label=_("Type your name to confirm"), widget=NameInput("off"))

    def __init__(self, request: HttpRequest, user: User, data: QueryDict | None) -> None:
        super().__init__(data)
        self._request, self._user = request, user
        del self.fields["name" if user.has_usable_password() else "password"]

    def clean_password(self) -> str:
        return _own_password(self._request, self.cleaned_data["password"])

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name_key(name) != self._user.key:
            raise forms.ValidationError(_("That is not your name."))
        return name


def _own_password(request: HttpRequest, password: str) -> str:
    """Check it like a login, so that guessing at somebody's open browser is throttled too."""
    if not authenticate(request, username=request.user.get_username(), password=password):
        raise forms.ValidationError(_("That is not your password."))
    return password
