"""`playhall roster`, and what each name in a list leads to."""

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import Group, Permission
from django.core.management import CommandError, call_command
from django.test import Client

from lobby.models import LoginCard, User
from lobby.roster.plan import make_plan

pytestmark = pytest.mark.django_db


@pytest.fixture
def roster(tmp_path, capsys):
    def run(text, *options):
        (file := tmp_path / "list.csv").write_text(text, "utf-8")
        try:
            call_command("roster", file, *options)
        finally:
            run.out, run.err = capsys.readouterr()
        return dict(line.partition("\t")[::2] for line in run.out.splitlines())

    return run


def holder(code):
    (client := Client()).post("/card/", {"code": code})
    return get_user(client).get_username()


def members(group):
    return sorted(User.objects.filter(groups__name=group).values_list("username", flat=True))


def test_a_dry_run_prints_only_the_names_and_makes_nothing(roster):
    roster("Class 7b\nLast,First\nLee,Bo\nLee,Bo\nX,<b>", "--dry-run", "--group", "7b")
    assert roster.out == "Bo Lee\nBo Lee\n<b> X\n"
    assert "Line 1 was not read" in roster.err
    assert "The list also has “Bo Lee”" in roster.err
    assert not User.objects.exists()
    assert not Group.objects.exists()


def test_each_pupil_gets_a_full_account_and_a_code(roster):
    codes = roster("Ada\n张伟", "--group", "7b")
    assert [holder(code) for code in codes.values()] == list(codes) == members("7b")
    assert not any(user.is_guest or user.has_usable_password() for user in User.objects.all())
    assert User.objects.get(username="ADA").skeleton


@pytest.mark.parametrize("options", [["--group", "7b"], []])
def test_a_second_import_makes_only_what_is_missing(roster, options):
    User.objects.create_user("Cy")
    text = "Bo Lee\nBo Lee\nCy\nMaría de los Ángeles Fernández de la Torre\n"
    first = roster(text, "--mend", *options)
    assert list(first) == ["Bo Lee", "Bo Lee 2", "Cy 2", "María de los Ángeles Torre"]
    renamed = User.objects.get(username="Cy 2")
    renamed.username = "Cyril"
    renamed.save()
    options = [each.replace("7b", "7B") for each in options]
    assert roster(text, *options) == {}
    assert list(roster(f"Di\n{text.upper()}Bo Lee", "--mend", *options)) == ["Di", "Bo Lee 3"]
    assert holder(first["Bo Lee"]) == "Bo Lee"


def test_a_taken_name_gets_no_card_and_the_rest_are_made(roster):
    User.objects.create_superuser("Ada")
    with pytest.raises(CommandError, match="Left out: 1"):
        roster("ada\nBo", "--group", "7b", "--renew", "--join")
    assert "ada: That name is taken. Suggestion: “ada 2”." in roster.err
    assert members("7b") == [str(card) for card in LoginCard.objects.all()] == ["Bo"]


def test_a_member_with_an_account_of_their_own_gets_no_card(roster):
    Group.objects.create(name="7b").user_set.add(User.objects.create_user("Ada", "secret"))
    assert roster("Ada", "--group", "7b", "--renew") == {}
    assert User.objects.get().check_password("secret")


def test_a_pupil_from_another_list_joins_only_when_asked_to(roster):
    code = roster("Ada", "--group", "7b")["Ada"]
    with pytest.raises(CommandError):
        roster("Ada", "--group", "Chess")
    assert roster("Ada", "--group", "Chess", "--join") == {}
    assert members("Chess") == members("7b") == [holder(code)]


def test_renewing_replaces_the_cards_of_the_listed_pupils(roster):
    old = roster("Ada\nBo", "--group", "7b")
    new = roster("Ada", "--group", "7b", "--renew")
    assert [holder(code) for code in (old["Ada"], new["Ada"], old["Bo"])] == ["", "Ada", "Bo"]


@pytest.mark.parametrize(
    ("listed", "names"),
    [
        (["Ada", "Ada", "Ada 2"], ["Ada", "Ada 3", "Ada 2"]),
        (["Torn", "AIice", "Alice"], ["Torn 2", "AIice", "Alice 2"]),
        (
            ["Bo (Robert) Lee*", "Seán O`Brien", "Anne\u2013Marie"],
            ["Bo Lee", "Seán O'Brien", "Anne-Marie"],
        ),
        (["Maximiliane Wolfeschlegelsteinhausen"], ["Maximiliane W."]),
        (["x" * 31] * 2, ["x" * 30, "x" * 28 + " 2"]),
        (["Se\ufffdn", "Дима Smith", "=cmd"], ["", "", "cmd"]),
    ],
)
def test_a_name_that_cannot_be_had_gets_a_suggestion(listed, names):
    User.objects.create_user("Tom")
    assert [entry.name for entry in make_plan(listed, None)] == names


def test_a_group_with_permissions_is_refused(roster):
    Group.objects.create(name="Moderators").permissions.add(Permission.objects.first())
    with pytest.raises(CommandError, match="has permissions"):
        roster("Ada", "--group", "moderators")
    assert not User.objects.exists()


def test_a_groups_name_loses_the_isolates_that_were_copied_with_it(roster):
    roster("Ada", "--group", "Class \u20687b\u2069")
    assert Group.objects.filter(user__username="Ada").get().name == "Class 7b"


def test_unclear_columns_must_be_named(roster):
    with pytest.raises(CommandError, match="--columns 1,2"):
        roster("Lee,Bo\nLovelace,Ada", "--dry-run")
    assert roster.out == ""
    assert list(roster("Lee,Bo\nLovelace,Ada", "--columns", "2,1")) == ["Bo Lee", "Ada Lovelace"]


def test_cards_go_to_a_new_file_that_needs_no_server(roster, tmp_path):
    options = ["--cards", str(file := tmp_path / "cards.html")]
    with pytest.raises(CommandError, match="--url"):
        roster("Ada", *options)
    options += ["--url", "http://192.0.2.7:8000/"]
    code = roster("Ada", *options)["Ada"]
    page = file.read_text("utf-8")
    assert all(part in page for part in (code, "http://192.0.2.7:8000/card<", "<svg", "@page"))
    assert "/static/" not in page
    with pytest.raises(CommandError, match="File exists"):
        roster("Bo", *options)
    assert (file.read_text("utf-8"), User.objects.count()) == (page, 1)
