import pytest

from lobby.views import pages


@pytest.mark.django_db
def test_a_failed_request_is_logged_without_the_rooms_code(client, monkeypatch, caplog):
    monkeypatch.setattr(pages, "find_room", lambda *arguments, **options: 1 / 0)
    client.raise_request_exception = False
    assert client.get("/rooms/SECRET/watch/").status_code == 500
    assert "/rooms/<str:code>/watch/ failed" in caplog.text
    assert "ZeroDivisionError" in caplog.text
    assert "SECRET" not in caplog.text
