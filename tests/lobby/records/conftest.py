import pytest
from django.test import Client

from lobby.models import User


@pytest.fixture
def ada(db):
    return User.objects.create_user("Ada")


@pytest.fixture
def importer(ada):
    client = Client()
    client.force_login(ada)
    return client
