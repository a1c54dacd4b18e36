"""Long replays are stored in chunks, and read and sent a part at a time."""

import gzip
import json
import random
import tracemalloc
from importlib import import_module

import pytest
from asgiref.sync import async_to_sync
from django.apps import apps
from django.core.management import call_command
from django.db import transaction

from games.core.match.replay import FORMAT, Recorder
from games.core.protocol import RefusedError
from lobby.models import Replay, ReplayChunk
from lobby.results import replays
from tests.lobby.people import play, users
from tests.lobby.views.test_match_page import setup_of

pytestmark = pytest.mark.django_db


def record(match, count, secrets_at=()):
    """Stores frames of about 2 KB as a worker would, and returns them with their secrets."""
    dice, recorder = random.Random(0), Recorder()
    frames = [{"turn": turn, "view": "é\n" + dice.randbytes(1000).hex()} for turn in range(count)]
    secrets = [[{"card": turn}, None] if turn in secrets_at else None for turn in range(count)]
    for frame, secret in zip(frames, secrets, strict=True):
        recorder.add(json.dumps(frame, ensure_ascii=False), secret)
    chunks = recorder.take_chunks()
    ReplayChunk.objects.bulk_create(ReplayChunk(match=match, **each._asdict()) for each in chunks)
    Replay.objects.create(match=match, format=FORMAT, data=recorder.finish())
    return {"frames": frames, "secrets": secrets if any(secrets) else None}


def read(parts):
    return json.loads(gzip.decompress(b"".join(replays.gzipped_json(parts, {}))))


@pytest.fixture
def match():
    with transaction.atomic():  # Counting a match locks rows.
        return play(*users("ada", "bo"))


@pytest.mark.parametrize("count", [0, 1, 8, 9, 16, 17, 100])
@pytest.mark.parametrize("secrets_at", [(), (0,), (7, 99)])
def test_a_replay_of_any_length_reads_back_whole_and_by_parts(
    match, count, secrets_at, monkeypatch
):
    monkeypatch.setattr(replays, "PART_BYTES", 10_000)
    recorded = record(match, count, secrets_at)
    parts = replays.parts_of(match)
    assert read(parts) == recorded
    apart = [read([part])["frames"] for part in parts]
    assert [len(frames) for frames in apart] == [part.frames for part in parts]
    assert [frame for frames in apart for frame in frames] == recorded["frames"]
    assert replays.last_frame(match) == (recorded["frames"][-1] if count else None)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_cached_replay_follows_a_rename_and_a_prune(client, match, encoding):
    @async_to_sync
    async def body(response):
        data = b"".join([each async for each in response.streaming_content])
        return json.loads(gzip.decompress(data) if encoding == "gzip" else data)

    def get(address=f"/api/matches/{match.id}/replay"):
        return client.get(address, headers={"Accept-Encoding": encoding})

    recorded = record(match, 300, secrets_at=[299])
    response = get()
    assert response.get("Content-Encoding", "identity") == encoding
    assert response["Cache-Control"] == "private, no-cache"
    assert recorded.items() <= body(response).items()
    match.results.filter(seat=0).update(name="Émile")
    assert [each["name"] for each in body(get())["players"]] == ["Émile", "bo"]
    first, *_ = parts = setup_of(client.get(match.get_absolute_url()))["parts"]
    assert body(get(first["url"]))["frames"] == recorded["frames"][: first["frames"]]
    last = body(get(f"/api/matches/{match.id}/replay/last"))
    assert last["secrets"][-1] == recorded["secrets"][-1]
    assert get(f"/api/matches/{match.id}/replay/{len(parts)}").status_code == 404

    call_command("prune", days=0)
    assert (get().status_code, get(first["url"]).status_code) == (404, 404)
    assert not ReplayChunk.objects.exists()


def test_a_second_download_reads_no_frames_from_the_database(match, django_assert_num_queries):
    recorded = record(match, 300)
    read(replays.parts_of(match))
    with django_assert_num_queries(1):
        assert read(replays.parts_of(match)) == recorded


def test_a_replay_that_is_pruned_while_it_is_read_does_not_seem_whole(match):
    record(match, 300)
    parts = replays.parts_of(match)
    ReplayChunk.objects.filter(pk=parts[1].chunks[-1]).delete()
    with pytest.raises(RefusedError):
        read(parts)


LINE = gzip.compress(b'[{"turn":0},null]\n')
DAMAGED = {
    "not gzip": b"rubbish",
    "cut short": LINE[:-9],
    "not deflate": LINE[:10] + b"\xff" * 20,
    "not JSON": gzip.compress(b"rubbish\n"),
}


@pytest.mark.parametrize("data", DAMAGED.values(), ids=DAMAGED)
def test_a_damaged_replay_costs_a_match_only_its_replay(client, match, data, caplog):
    Replay.objects.create(match=match, format=FORMAT, data=data)
    page = client.get(match.get_absolute_url()).text
    assert "replay is damaged" in page
    assert "ada" in page
    for path in "replay", "replay/last":
        response = client.get(f"/api/matches/{match.id}/{path}")
        assert (response.status_code, response.json()["code"]) == (422, "replay_damaged")
    assert replays.last_frame(match) is None  # A worker must still load the match's room.
    assert f"The replay of match {match.id} is damaged" in caplog.text


def test_a_damaged_chunk_costs_only_its_part(client, match):
    record(match, 300)
    first, *_, last = replays.parts_of(match)
    ReplayChunk.objects.filter(pk=first.chunks[0]).update(data=b"rubbish")
    assert client.get(f"/api/matches/{match.id}/replay/0").status_code == 422
    assert len(read([last])["frames"]) == last.frames


def test_the_last_frame_is_found_without_reading_the_others(match):
    record(match, 1000)
    tracemalloc.start()
    frame = replays.last_frame(match)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert frame["turn"] == 999
    assert peak < 400_000  # The frames take 2 MB.


def test_the_migration_splits_a_long_replay_and_leaves_a_damaged_one(match):
    recorded = record(match, 400, secrets_at=[3])
    whole = b"".join(row.data for row in [*match.replay_chunks.order_by("pk"), match.replay])
    ReplayChunk.objects.all().delete()
    migrate = import_module("lobby.migrations.0015_split_long_replays").split_long_replays
    Replay.objects.update(data=whole[:-100])
    migrate(apps, None)
    assert (bytes(Replay.objects.get().data), ReplayChunk.objects.count()) == (whole[:-100], 0)
    Replay.objects.update(data=whole)
    migrate(apps, None)
    parts = replays.parts_of(match)
    assert len(parts) > 2
    assert read(parts) == recorded
    assert replays.last_frame(match) == recorded["frames"][-1]
