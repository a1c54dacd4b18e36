"""The `token` command, and what its tokens stand for."""

import pytest
from django.core.management import CommandError, call_command

from lobby.models import Token, User

pytestmark = pytest.mark.django_db


def holder(token):
    found = Token.objects.bearer(f"Bearer {token}")
    return found and found.user


def test_it_prints_only_a_token_for_each_name_in_order(capsys):
    User.objects.create_user("Émile", "seven green herons")
    call_command("token", "--create", " Bo  Li", "e\u0301MILE", "bo li")
    printed, complaints = capsys.readouterr()
    tokens = printed.splitlines()
    assert [holder(token).username for token in tokens] == ["Bo Li", "Émile", "Bo Li"]
    assert (len(set(tokens)), complaints) == (3, "")
    assert not holder(tokens[0]).has_usable_password()
    assert holder(tokens[1]).check_password("seven green herons")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["ada", "bo"], "'bo': No account has this name. Use --create"),
        (["--create", "ada", "bo", "ada\u3164"], "invisible"),
        (["--create", "bo", "a/b"], "cannot hold “/”"),
        (["--create", "bo", "a\udcff"], "unknown character"),
        (["--create", "bo", ""], "must start with a letter"),
        (["--create", "bo", "banned"], "inactive"),
    ],
)
def test_one_bad_name_makes_nothing(arguments, reason, capsys):
    User.objects.create_user("ada")
    User.objects.create_user("banned", is_active=False)
    with pytest.raises(CommandError, match=reason):
        call_command("token", *arguments)
    assert capsys.readouterr().out == ""
    assert (User.objects.count(), Token.objects.count()) == (2, 0)


def test_what_is_stored_does_not_work_as_a_token():
    token = Token.objects.issue(User.objects.create_user("ada"))
    assert token not in str(Token.objects.values().get())
    assert holder(Token.objects.get().digest) is None


def test_the_header_may_vary_in_case_and_spacing_but_not_in_scheme():
    ada = User.objects.create_user("ada")
    token = Token.objects.issue(ada)
    assert Token.objects.bearer(f" bearer \t{token} ").user == ada
    for header in ("", "Bearer", token, f"Basic {token}", f"Bearer {token} more"):
        assert Token.objects.bearer(header) is None
