"""Importing records: the API's request, and the page on which people find their imports again."""

from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, re_path, reverse
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe
from msgspec import Struct

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.accounts.names import name_key
from lobby.languages.games import game_text, title_of
from lobby.models import Import, Result, User
from lobby.rate_limits import address_of
from lobby.records import MAX_REQUEST_BYTES, importing, reading
from lobby.rooms.links import shareable
from lobby.text_files import UNICODE, read_text_file
from lobby.views.endpoints import Endpoint, answer

IMPORTS_A_PAGE = 30
MAX_SEARCH_WORDS = 10
ENCODINGS = (*UNICODE, "cp1252")  # The last has all the letters of Latin-1, which PGN prescribes.


class ImportRequest(Struct, forbid_unknown_fields=True):
    game: str
    record: str
    skip_wrong: bool = False


class ImportsEndpoint(Endpoint):
    max_body_bytes = MAX_REQUEST_BYTES

    def post(self, request: HttpRequest) -> HttpResponse:
        owner, asked = self.user(), self._asked()
        matches, skipped = importing.import_record(
            owner,
            asked.game,
            asked.record,
            address=address_of(request),
            skip_wrong=asked.skip_wrong,
        )
        site = shareable(request, "/").removesuffix("/")
        links = [{"match": match.id, "url": site + match.get_absolute_url()} for match in matches]
        return answer(201, **links[0], matches=links, skipped=[each._asdict() for each in skipped])

    def _asked(self) -> ImportRequest:
        """If the query names the game, the body is the file itself."""
        query = self.request.GET
        if "game" not in query:
            return self.body(ImportRequest)
        if (text := read_text_file(self.body_bytes(), ENCODINGS)) is None:
            raise RefusedError(Message.RECORD_NOT_TEXT)
        return ImportRequest(query["game"], text, query.get("skip_wrong", "").lower() == "true")


@require_safe
@login_required
def imports(request: HttpRequest) -> HttpResponse:
    search = request.GET.get("q", "").strip()
    results = Prefetch("match__results", Result.objects.order_by("seat"))
    found = _found(request, search).select_related("match").prefetch_related(results)
    games = [
        {
            "slug": slug,
            "title": title_of(slug),
            "hint": game_text(game.notation.hint, slug),
        }
        for slug, game in importing.games_with_records().items()
        if game.notation
    ]
    context = {
        "games": games,
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
        "max_bytes": MAX_REQUEST_BYTES,
        "max_megabytes": MAX_REQUEST_BYTES // 1_000_000,
        "max_games": reading.MAX_GAMES,
        "search": search,
        "page": Paginator(found.order_by("-pk"), IMPORTS_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "imports/imports.html", context)


@require_POST
def delete(request: HttpRequest) -> HttpResponse:
    """Delete one match, or all that a search found. Those imported since it was made are kept."""
    search, newest = request.POST.get("q", ""), request.POST.get("newest", "")
    if request.user.is_authenticated:  # Otherwise the next page asks for a login.
        found = _found(request, search)
        if newest.isdecimal():
            found, search = found.filter(pk__lte=int(newest[:18])), ""
        else:
            found = found.filter(match=name_key(request.POST.get("match", "")))
        if count := importing.delete_imports(found):
            sentence = ngettext("%(count)d game is deleted.", "%(count)d games are deleted.", count)
            messages.success(request, sentence % {"count": count})
    query = {"q": search, "page": request.POST.get("page")}
    return redirect(reverse("imports", query={name: it for name, it in query.items() if it}))


def _found(request: HttpRequest, search: str) -> QuerySet[Import]:
    found = cast(User, request.user).imports.all()
    for word in search.split()[:MAX_SEARCH_WORDS]:
        found = found.filter(keywords__contains=name_key(word))
    return found


urlpatterns = [
    path("imports/", imports, name="imports"),
    path("imports/delete/", delete, name="delete_imports"),
    re_path(r"^api/imports/?$", ImportsEndpoint.as_view(), name="import_record"),
]
