"""Imports through the API."""


def send(client, record, game="reversi", **more):
    return client.post("/api/imports", {"game": game, "record": record, **more}, "application/json")


def imported(client, record, **more):
    """Returns the ID of the record's first match."""
    response = send(client, record, **more)
    assert response.status_code == 201, response.text
    return response.json()["match"]


def refusal(response):
    return response.status_code, response.json()["code"], response.json()["message"]
