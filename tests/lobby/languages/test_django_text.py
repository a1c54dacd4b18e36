"""Django's own text is translated where Django's catalogues have gaps."""

import json
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from lobby.models import User

pytestmark = pytest.mark.django_db

LANGUAGES = ["en", "ar", "zh-hans", "zh-hant"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_short_password_is_refused_in_the_readers_language(client, language):
    form = {"username": "王", "password1": "q7!x", "password2": "q7!x"}
    page = client.post("/accounts/signup/", form, headers={"Accept-Language": language})
    [error] = page.context["form"].errors["password2"]
    assert "8" in error
    assert ("too short" in error) == (language == "en")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_admin_site_has_none_of_djangos_english(client, language):
    admin = User.objects.create_superuser("admin")
    client.force_login(admin)
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    pages = [
        client.post("/admin/lobby/user/add/"),
        client.get(f"/admin/lobby/user/{admin.pk}/password/"),
        client.get("/admin/auth/group/add/"),
    ]
    text = "".join(page.text for page in pages)
    for english in ("Error:", "Set password:", "created a user", "Model name", "access log"):
        assert (english in text) == (language == "en"), english


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_the_widget_for_permissions_has_all_of_its_text(client, language):
    client.force_login(User.objects.create_superuser("admin"))
    widget = Path(finders.find("admin/js/SelectFilter2.js")).read_text()
    script = client.get("/admin/jsi18n/", headers={"Accept-Language": language}).text
    catalogue = json.loads(re.search(r"newcatalog = (\{.*?\n *\});", script, re.DOTALL)[1])
    used = {text for _, text in re.findall(r"""gettext\(\s*(['"])(.+?)\1""", widget)}
    assert len(used) > 10
    assert used - catalogue.keys() == set()
