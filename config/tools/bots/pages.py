"""Writes a contest as a folder of plain pages, with the site's own replay page, and serves it."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import asdict

from config.tools.bots.contest import Contest, Outcome
from config.tools.bots.match import ContestMatch
from config.tools.bots.terminal import say
from games.core.match.replay import FORMAT, read_recording
from games.registry import Installed
from lobby.languages.scripts import CATALOGUE, catalogue_script
from lobby.static_files.storage import TYPES
from lobby.views.games import describe


class Pages:
    def __init__(self, folder: Path, game: Installed) -> None:
        self.folder = folder
        self._game = describe(game)
        (folder / "matches").mkdir(parents=True)
        sources = {"": settings.STATICFILES_DIRS[0], f"installed/{game.rules.slug}": game.static}
        for place, source in sources.items():
            if Path(source).is_dir():
                shutil.copytree(source, folder / "static" / place, ignore=_HIDDEN)
        (folder / "static" / CATALOGUE).write_bytes(catalogue_script(settings.LANGUAGE_CODE))

    def add_match(self, outcome: Outcome, played: ContestMatch) -> None:
        match, result = played.match, played.result
        players = [
            {"seat": seat, "name": player.name, "colour": match.colours[seat], "bot": False}
            for seat, player in enumerate(match.players)
        ]
        about = {"match": result.match, "options": match.setup.options, "players": players}
        recording = read_recording(match.recorder.finish())
        replay = {"format": FORMAT, **about, **recording._asdict()}
        (self.folder / f"matches/{outcome.number}.json").write_bytes(msgspec.json.encode(replay))
        left = {each.seat: _("forfeited") for each in result.left}
        self._write(
            f"matches/{outcome.number}.html",
            "contest/match.html",
            base="contest/base.html",
            outcome=outcome,
            match={**asdict(result), "options": match.setup.options, "ended_at": timezone.now()},
            standings=[
                {**asdict(each), "left": each.seat in left, "departure": left.get(each.seat)}
                for each in result.standings
            ],
            together=match.rules.team_count == 1,
            winners=list(dict.fromkeys(each.name for each in result.standings if each.rank == 1)),
            setup={
                "game": self._game,
                "replay": about,
                "parts": [{"url": f"{outcome.number}.json", "frames": len(recording.frames)}],
                "ownSeat": None,
                "departures": left,
            },
        )

    def add_index(self, contest: Contest) -> None:
        self._write("index.html", "contest/index.html", contest=contest)

    def serve(self) -> None:
        """Serve the folder to this machine alone, until Ctrl+C."""
        handler = partial(_Handler, directory=str(self.folder))
        with _Server(("127.0.0.1", 0), handler) as server:
            say(f"Watch the matches at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)")
            server.serve_forever()

    def _write(self, name: str, template: str, **context: Any) -> None:
        page = render_to_string(template, {"game": self._game, **context})
        (self.folder / name).write_text(page, encoding="utf-8")


_HIDDEN = shutil.ignore_patterns(".*")


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # A page asks for all its modules at once.


class _Handler(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, where other programs may have left wrong ones.
    extensions_map = TYPES

    def log_message(self, *arguments: Any, **more: Any) -> None:
        pass
