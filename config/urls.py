"""The site's HTTP routes."""

from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from lobby.languages.choice import choose_language
from lobby.views.health import healthz

handler400 = "lobby.views.refusals.bad_request"

# Django tries these in order, so the busiest come first.
urlpatterns = [
    path("", include("lobby.views.pages")),
    path("", include("lobby.views.imports")),  # It has a route under api/.
    path("api/", include("lobby.views.challenge_api")),
    path("api/", include("lobby.views.event_api")),
    path("api/", include("lobby.views.api")),  # It answers all that is left under api/.
    path("", include("lobby.views.branding")),
    path("", include("lobby.views.cards")),
    path("", include("lobby.views.challenges")),
    path("", include("lobby.views.matches")),
    path("", include("lobby.views.players")),
    path("", include("lobby.views.playing_on")),
    path("", include("lobby.views.setup")),
    path("events/", include("lobby.views.events")),
    path("events/", include("lobby.views.event_results")),
    path("events/", include("lobby.views.event_screen")),
    path("accounts/", include("lobby.views.accounts")),
    path("accounts/", include("lobby.views.own_account")),
    # The admin site's own form would end its user's matches and revoke their tokens.
    path("admin/password_change/", RedirectView.as_view(pattern_name="password_change")),
    path("admin/", admin.site.urls),
    path("language/", choose_language, name="language"),
    path("healthz", healthz),
    path("", include("lobby.views.pasted_links")),  # It takes only what no other route does.
]
