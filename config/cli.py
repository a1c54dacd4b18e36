"""The `playhall` command."""

import os
import sys
from argparse import ArgumentParser
from io import TextIOWrapper

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, handle_default_options
from django.db import OperationalError

from config.open_files import allow_many_open_files
from lobby.cluster.migration_lock import migrated
from lobby.sqlite.database_file import DatabaseFileError

# People may run these before their first `serve`.
MIGRATE_FIRST = {"token", "createsuperuser", "roster"}
WITHOUT_A_SITE = {"contest", "connect", "translate"}


def main() -> None:
    # The variable is overwritten, because the shell may still have another Django project's.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    if WITHOUT_A_SITE.intersection(sys.argv[1:2]):
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.tools.settings"
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A Windows pipe would fail on names and QR codes.
    allow_many_open_files()
    try:
        _follow_settings_options()
        django.setup()  # Without this, a wrong setting would show as "Unknown command".
        if MIGRATE_FIRST.intersection(sys.argv[1:2]):
            with migrated():
                pass
        execute_from_command_line()
    except (ImproperlyConfigured, DatabaseFileError) as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database does not answer: {' '.join(str(error).split())}")


def _follow_settings_options() -> None:
    """Django reads these options only after `setup`, when the settings can no longer change."""
    parser = ArgumentParser(prog="playhall", add_help=False)
    parser.add_argument("--settings")
    parser.add_argument("--pythonpath")
    options, _others = parser.parse_known_args()
    handle_default_options(options)
    if not options.settings:
        return
    try:
        is_playhalls = hasattr(settings, "PLAYHALL_GAMES")
    except ImportError as error:
        sys.exit(f"--settings: {error}. Name a module, and give its folder with --pythonpath.")
    if not is_playhalls:
        sys.exit(f"--settings: {options.settings} must begin with `from config.settings import *`.")
