import pytest

from lobby.rooms.links import shareable


@pytest.mark.parametrize(
    ("public", "lan", "host", "link"),
    [
        ("", "", "localhost:8000", "http://localhost:8000/room/"),
        ("", "http://192.0.2.7:8000", "localhost:8000", "http://192.0.2.7:8000/room/"),
        ("", "http://192.0.2.7:8000", "127.0.0.1:8000", "http://192.0.2.7:8000/room/"),
        ("", "http://192.0.2.7:8000", "laptop.local:8000", "http://laptop.local:8000/room/"),
        ("https://play.example", "", "localhost:8000", "https://play.example/room/"),
    ],
)
def test_a_link_leads_another_device_to_the_site(rf, settings, public, lan, host, link):
    settings.PLAYHALL_URL, settings.PLAYHALL_LAN_URL, settings.ALLOWED_HOSTS = public, lan, ["*"]
    assert shareable(rf.get("/", headers={"Host": host}), "/room/") == link
