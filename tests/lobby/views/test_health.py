import pytest

from games.net.relay import local_relay
from lobby.views import health


@pytest.mark.django_db(transaction=True)
async def test_a_site_without_a_worker_is_not_healthy(async_client, monkeypatch):
    monkeypatch.setattr(health, "TIMEOUT_SECONDS", 0.5)
    response = await async_client.get("/healthz")
    local_relay().stop()
    assert (response.status_code, response.json()["worker"]) == (503, False)
