"""Requests share a few kept threads, and slow ones hold up only their own kind."""

import asyncio
import threading

import pytest
from django.db import connection
from django.db.backends.signals import connection_created
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import re_path, reverse
from django.utils import timezone, translation

from config.thread_pools import POOLS, pool_for
from lobby.templatetags import cached_parts
from tests.lobby.asgi import Request
from tests.site import PATIENCE

pytestmark = pytest.mark.django_db(transaction=True)

PAGE_THREADS = POOLS["pages"][0]
SLOW = ["/accounts/login/", "/admin/lobby/user/", "/api/imports", "/matches/m/play-on/"]
urlpatterns = []


@pytest.fixture
def serve(settings):
    """Has one view answer every request."""

    def serve(view):
        view.csrf_exempt = True
        urlpatterns[:] = [re_path("", view)]
        settings.ROOT_URLCONF = __name__

    return serve


@pytest.fixture
def held(serve):
    """Requests with the field or cookie `hold` wait for `release`. `paths` lists all that ran."""

    def view(request):
        view.paths.append(request.path)
        if "hold" in request.POST or "hold" in request.COOKIES:
            assert released.wait(PATIENCE)
        return HttpResponse()

    async def running(count):
        async with asyncio.timeout(PATIENCE):
            while len(view.paths) < count:  # noqa: ASYNC110
                await asyncio.sleep(0.005)

    released = threading.Event()
    view.paths, view.release, view.running = [], released.set, running
    serve(view)
    yield view
    released.set()


async def test_a_crowd_shares_a_few_threads_and_connections():
    opened = []

    def note(connection, **rest):
        opened.append(threading.current_thread())

    before = threading.active_count()
    connection_created.connect(note)
    assert await asyncio.gather(*(Request("/api/rooms") for _ in range(60))) == [200] * 60
    assert threading.active_count() - before <= PAGE_THREADS
    # PostgreSQL's connections are taken from a pool for each request.
    assert len(opened if connection.vendor == "sqlite" else set(opened)) <= PAGE_THREADS


async def test_slow_requests_hold_up_no_page_form_or_health_check(held):
    slow = [Request(path, {"hold": ""}) for path in SLOW for _ in range(10)]
    running = sum(POOLS[name][0] for name in ["passwords", "admin", "imports", "journals"])
    await held.running(running)
    quick = [Request("/"), Request("/accounts/guest/", {}), Request("/healthz")]
    assert await asyncio.gather(*quick) == [200] * 3
    assert len(held.paths) == running + 3
    held.release()
    assert set(await asyncio.gather(*slow)) == {200}


@pytest.mark.parametrize(
    ("like", "routes"),
    [
        ("/accounts/login/", ["login", "signup", "password_change", "delete_account"]),
        ("/accounts/login/", ["admin:login", "setup"]),
        ("/api/imports", ["import_record", "delete_imports"]),
        ("/matches/m/play-on/", ["play_on m", "record m", "replay m"]),
    ],
)
def test_the_pools_know_the_sites_slow_routes(like, routes):
    paths = [reverse(name, args=args) for name, *args in map(str.split, routes)]
    assert {pool_for("POST", path) for path in paths} == {pool_for("POST", like)}
    assert pool_for("POST", like) is not pool_for("POST", reverse("guest"))


async def test_a_waiting_request_whose_client_left_runs_only_if_it_is_a_post(held):
    ahead = [Request("/ahead", cookies="hold=1") for _ in range(PAGE_THREADS)]
    ahead += [Request("/ahead", {"hold": ""}) for _ in range(POOLS["posts"][0])]
    await held.running(len(ahead))
    for request in Request("/page"), Request("/form", {}):
        await request.leave()
    held.release()
    await asyncio.gather(*ahead, Request("/later"), Request("/later", {}))
    await held.running(len(ahead) + 3)
    assert set(held.paths) == {"/ahead", "/form", "/later"}


async def test_only_so_many_posts_whose_clients_left_stay_in_the_queue(held, monkeypatch):
    monkeypatch.setattr("config.handler.MAX_ABANDONED_POSTS", 2)
    ahead = [Request("/ahead", {"hold": ""}) for _ in range(POOLS["posts"][0])]
    await held.running(len(ahead))
    for _ in range(20):
        await Request("/form", {}).leave()
    await Request("/page")  # Meanwhile the last one is cancelled.
    held.release()
    await asyncio.gather(*ahead, Request("/later", {}))
    await held.running(len(ahead) + 4)
    assert held.paths.count("/form") == 2


async def test_no_request_inherits_a_language_or_time_zone(serve):
    def view(request):
        found = f"{translation.get_language()} {timezone.get_current_timezone_name()}"
        translation.activate("de")
        timezone.activate("Asia/Tokyo")
        return HttpResponse(found)

    serve(view)
    requests = [Request("/") for _ in range(3 * PAGE_THREADS)]
    await asyncio.gather(*requests)
    assert {request.body for request in requests} == {b"en UTC"}


async def test_a_clients_root_path_reaches_no_link_that_is_remembered_for_others():
    """Daphne takes it from the request's `Daphne-Root-Path` header."""
    cached_parts._render.cache_clear()
    assert await Request("/", root_path="/elsewhere") == 200
    assert await (later := Request("/")) == 200
    assert b"/elsewhere" not in later.body


async def test_a_stream_holds_no_thread_and_ends_when_its_client_leaves(serve):
    started, ended = asyncio.Queue(), asyncio.Queue()

    async def endless():
        try:
            yield b"first"
            await started.put(None)
            await asyncio.Future()
        finally:
            ended.put_nowait(None)

    serve(lambda request: StreamingHttpResponse(endless()))
    async with asyncio.timeout(PATIENCE):
        streams = [Request("/") for _ in range(2 * PAGE_THREADS)]
        for _ in streams:
            await started.get()
        for stream in streams:
            await stream.leave()
            await ended.get()
    assert {stream.body for stream in streams} == {b"first"}
