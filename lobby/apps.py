"""Connects the signals and compiles the catalogues when Django starts."""

from importlib import import_module

from django.apps import AppConfig

from lobby.languages.compiling import compile_catalogues


class LobbyConfig(AppConfig):
    name = "lobby"

    def ready(self) -> None:
        import_module("lobby.accounts.signals")
        import_module("lobby.matchmaking.tickets")
        import_module("lobby.roster.signals")
        compile_catalogues()
