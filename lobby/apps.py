"""Connects the signals and compiles the catalogues when Django starts."""

from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lobby.languages.compiling import compile_catalogues


class LobbyConfig(AppConfig):
    name = "lobby"
    verbose_name = _("Lobby")

    def ready(self) -> None:
        import_module("lobby.accounts.signals")
        import_module("lobby.matchmaking.tickets")
        import_module("lobby.roster.signals")
        compile_catalogues()
