"""Mends a link to which a chat program has added the punctuation that followed it."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path, re_path
from django.utils.encoding import escape_uri_path
from django.views.decorators.http import require_safe


@require_safe
def without_punctuation(request: HttpRequest, path: str) -> HttpResponse:
    if not is_valid_path(f"/{path}"):
        raise Http404
    return HttpResponseRedirect(escape_uri_path(f"/{path}"))


urlpatterns = [re_path(r"^(?P<path>(?:[^/]+/)*)(?:[^\w/]|_)+$", without_punctuation)]
