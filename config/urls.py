"""The site's HTTP routes."""

from django.contrib import admin
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog

from lobby.views.health import healthz

urlpatterns = [
    path("", include("lobby.views.matches")),
    path("", include("lobby.views.pages")),
    path("", include("lobby.views.players")),
    path("accounts/", include("lobby.views.accounts")),
    path("accounts/", include("lobby.views.own_account")),
    path("api/", include("lobby.views.api")),
    path("admin/", admin.site.urls),
    path("healthz", healthz),
    path("catalogue.js", JavaScriptCatalog.as_view(packages=["lobby"]), name="catalogue"),
]
