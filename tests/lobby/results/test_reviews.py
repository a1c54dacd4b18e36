"""Asking for reviews, their queue, and the worker's processes that work them out."""

import asyncio
import io
import os
from datetime import timedelta
from itertools import count

import psutil
import pytest
from asgiref.sync import sync_to_async
from django.core.management import call_command
from django.db import connections
from django.utils import timezone

from games import Sight, folders
from games.core.match.journal import Acted, TookBack, write_page
from games.core.messages import Message
from games.core.room.effects import BotRequest
from games.review import ReviewedMove
from lobby.cluster import housekeeping
from lobby.models import Match, Replay, Review, ReviewJob
from lobby.results import reviews
from lobby.worker import reviewer
from lobby.worker.bots import BotPool
from tests.games.reviewed import coins, journal
from tests.lobby.people import users
from tests.lobby.worker.rig import Rig
from tests.site import eventually

MOVE = ReviewedMove(0, "f5", "f5", 0, 0, 0, 0)
serials = count()


def ended(game="reversi", entries=None, **fields):
    usual = {"version": 1, "ended_at": timezone.now(), "pages_written": 1}
    match = Match.objects.create(id=f"match{next(serials)}", game=game, **usual | fields)
    match.journal.create(entries=write_page(entries or journal("f5")))
    Replay.objects.create(match=match, format=1, data=b"")
    return match


def ask(client, match, address="192.0.2.1"):
    return client.get(f"/api/matches/{match.id}/review", REMOTE_ADDR=address)


def refusal(response):
    return response.status_code, response.json()["code"]


def let_leases_run_out():
    ReviewJob.objects.update(leased_until=timezone.now() - timedelta(minutes=1))


@pytest.mark.django_db
class TestAsking:
    def test_a_review_waits_shows_its_progress_and_is_then_stored(self, client):
        first, match = ended(), ended()
        ask(client, first)
        waiting = ask(client, match)
        assert (waiting.status_code, waiting["Retry-After"]) == (202, "1")
        assert waiting.json() == {"done": 0, "total": None, "ahead": 1}
        _, claim = reviews.claim(), reviews.claim()
        assert reviews.renew(claim.lease, 3, 9)
        assert ask(client, match).json() == {"done": 3, "total": 9, "ahead": 0}
        reviews.finish(claim.lease, [MOVE])
        assert ask(client, match).json()["moves"] == [
            {"seat": 0, "action": "f5", "best": "f5", "loss": 0, "value": 0, "turn": 0, "frame": 0}
        ]
        assert reviews.claim() is None

    @pytest.mark.parametrize(
        ("fields", "code"),
        [
            ({"ended_at": None}, "not_found"),
            ({"game": "duel"}, "no_review"),
            ({"game": "removed"}, "no_review"),
            ({"version": 2}, "no_review"),
            ({"pages_written": 2}, "no_review"),
        ],
        ids=["live", "no valuer", "removed game", "other rules", "lost page"],
    )
    def test_some_matches_have_none(self, client, fields, code):
        match = ended(**fields)
        assert refusal(ask(client, match)) == (404, code)
        assert not ReviewJob.objects.exists()
        assert "review-button" not in client.get(match.get_absolute_url()).text

    def test_a_stored_review_outlives_its_rules_but_not_pruning_or_its_match(self, client):
        pruned, deleted = ended(version=2), ended()
        for match in pruned, deleted:
            Review.objects.create(match=match, moves=[])
        assert ask(client, pruned).status_code == 200
        assert "review-button" in client.get(pruned.get_absolute_url()).text
        deleted.delete()
        call_command("prune", days=0, stdout=(printed := io.StringIO()))
        assert "Reviews deleted: 1" in printed.getvalue()
        assert refusal(ask(client, pruned)) == (404, "no_review")

    def test_a_match_that_is_pruned_while_it_waits_is_not_worked_on(self, client):
        ask(client, match := ended())
        call_command("prune", days=0, stdout=io.StringIO())
        assert reviews.claim() is None
        assert refusal(ask(client, match)) == (404, "no_review")

    def test_a_newcomer_goes_ahead_of_a_long_list_which_is_cut_short(self, client):
        many = [ended() for _ in range(reviews.MAX_JOBS_AN_ASKER)]
        assert {ask(client, match).status_code for match in many} == {202}
        assert refusal(ask(client, other := ended())) == (429, "rate_limited")
        assert ask(client, many[-1]).status_code == 202
        client.force_login(*users("ada"))  # An account behind the same router has its own share.
        assert ask(client, other).json()["ahead"] == 1
        assert [reviews.claim().setup.id for _ in range(3)] == [many[0].id, other.id, many[1].id]

    def test_a_crowded_queue_takes_one_from_each_until_it_is_full(self, client, monkeypatch):
        monkeypatch.setattr(reviews, "CROWDED_JOBS", 2)
        monkeypatch.setattr(reviews, "MAX_JOBS", 4)
        statuses = [ask(client, ended(), f"192.0.2.{n}").status_code for n in (1, 1, 1, 2, 2, 3, 4)]
        assert statuses == [202, 202, 429, 202, 429, 202, 429]

    def test_a_dead_workers_job_goes_to_another_and_its_late_answer_is_ignored(self, client):
        ask(client, match := ended())
        dead = reviews.claim()
        assert reviews.claim() is None
        let_leases_run_out()
        living = reviews.claim()
        assert not reviews.renew(dead.lease, 1, 1)
        reviews.finish(dead.lease, [])
        reviews.fail(dead.lease, Message.REVIEW_FAILED)
        assert ask(client, match).status_code == 202
        reviews.finish(living.lease, [MOVE])
        assert len(ask(client, match).json()["moves"]) == 1

    def test_a_job_that_outlasts_three_workers_fails_and_may_be_asked_for_later(self, client):
        ask(client, match := ended())
        for _ in range(3):
            assert reviews.claim()
            let_leases_run_out()
        assert reviews.claim() is None
        housekeeping.sweep()
        assert refusal(ask(client, match)) == (422, "review_failed")
        ReviewJob.objects.update(due_at=timezone.now() - timedelta(minutes=16))
        housekeeping.sweep()
        assert ask(client, match).status_code == 202


@pytest.fixture
async def site(transactional_db, settings, client, tmp_path, monkeypatch):
    """Workers for the game of coins, whose bot leaves a file for each process that it runs in."""
    monkeypatch.setattr(folders, "mounted", {})
    for name, value in {"PROCESSES": 1, "NICENESS": 1, "POLL_EVERY_SECONDS": 0.02}.items():
        monkeypatch.setattr(reviewer, name, value)

    class Site(Rig):
        def install(self, line="pass"):
            note = f"open(f'{tmp_path}/{{os.getpid()}}.pid', 'a').write('.')"
            settings.PLAYHALL_GAMES = [coins(tmp_path, first_line=f"{note}\n        {line}")]

        async def ask(self, entries=None):
            match = await sync_to_async(ended)("coins", entries or journal("first", "last"))
            assert (await sync_to_async(ask)(client, match)).status_code == 202
            return match

        async def answer(self, match):
            await sync_to_async(eventually)(lambda: ask(client, match).status_code != 202)
            return await sync_to_async(ask)(client, match)

        def calls(self):
            """Returns how many positions each process has valued, by its ID."""
            return {int(file.stem): len(file.read_text()) for file in tmp_path.glob("*.pid")}

    yield (site := Site())
    await site.close()
    await sync_to_async(connections.close_all)()
    await asyncio.to_thread(eventually, lambda: not any(map(psutil.pid_exists, site.calls())))


async def test_two_workers_judge_the_final_line_once_in_a_process_of_lower_priority(site):
    site.install()
    for _ in range(2):
        await site.add_worker()
    match = await site.ask([*journal("last", "last"), TookBack(0, 2, 3), Acted(0, 0, "first")])
    assert (await site.answer(match)).json()["moves"] == [
        {"seat": 0, "action": "first", "best": "last", "loss": 1, "value": 3, "turn": 0, "frame": 0}
    ]
    [(process, calls)] = site.calls().items()
    assert calls == 2
    assert psutil.Process(process).nice() > os.nice(0)


@pytest.mark.parametrize(
    ("line", "limit", "told"),
    [
        ("return float('nan')", None, "failed"),
        ("os._exit(1)", None, "failed"),
        ("re.match('(a+)+$', 'a' * 99 + 'b')", ("CPU_SECONDS_A_MOVE", 0.3), "too long"),
        ("pass", ("CPU_SECONDS_A_MATCH", 0.001), "too long"),
        ("time.sleep(3600)", ("DEADLINE_SECONDS", 1), "too long"),
    ],
    ids=["no number", "dies", "loops", "slow in all", "sleeps"],
)
async def test_a_faulty_bot_ends_in_an_error(site, monkeypatch, caplog, line, limit, told):
    site.install(line)
    if limit:
        monkeypatch.setattr(reviewer, *limit)
    await site.add_worker()
    response = await site.answer(await site.ask())
    assert refusal(response) == (422, "review_failed")
    assert told in response.json()["message"]
    assert "a match of coins" in caplog.text


async def test_a_stuck_review_holds_up_neither_a_bot_nor_a_stop_and_the_next_worker_ends_it(
    site, tmp_path
):
    site.install(f"while not os.path.exists('{tmp_path}/go'): time.sleep(0.01)")
    worker = await site.add_worker()
    matches = [await site.ask() for _ in range(5)]
    await asyncio.to_thread(eventually, site.calls)
    request = BotRequest("match", "easy", Sight(0, {}, 0, {}, None, ["first"]))
    pool = BotPool()
    assert await pool.answer("coins", request) == "first"
    pool.stop()

    await site.stop_worker(worker)
    assert not await ReviewJob.objects.exclude(lease="", tries=0).aexists()
    (tmp_path / "go").touch()
    await site.add_worker()
    assert [len((await site.answer(match)).json()["moves"]) for match in matches] == [2] * 5


@pytest.mark.django_db
def test_a_review_has_the_default_of_a_new_option_and_none_once_its_choice_is_gone(client):
    ask(client, ended(options={}))
    assert reviews.claim().setup.options == {"clock": "10+5"}
    answer = ask(client, ended(options={"clock": "hourglass"})).json()
    assert answer["message"] == Message.REVIEW_OF_OTHER_RULES.sentence
