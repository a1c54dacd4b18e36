"""Replaces the `serve` command in the process that the supervisor starts."""

from config.management.commands import serve
from config.tools.dev import rehearsals


class Command(serve.Command):
    def prepare(self, urls: list[str]) -> str:
        rehearsals.replay_under_edited_rules()
        return (
            f"Playhall is open at {urls[0]}/ for development (Ctrl+C stops it)\n"
            f"Play every seat at {urls[0]}/dev/"
        )
