"""The site's HTTP routes."""

from django.contrib import admin
from django.urls import include, path

from lobby.views.health import healthz
from lobby.views.wording import Catalogue

urlpatterns = [
    path("", include("lobby.views.matches")),
    path("", include("lobby.views.pages")),
    path("", include("lobby.views.players")),
    path("accounts/", include("lobby.views.accounts")),
    path("accounts/", include("lobby.views.own_account")),
    path("api/", include("lobby.views.api")),
    path("admin/", admin.site.urls),
    path("healthz", healthz),
    path("catalogue.js", Catalogue.as_view(), name="catalogue"),
    path("", include("lobby.views.pasted_links")),  # It takes only what no other route does.
]
