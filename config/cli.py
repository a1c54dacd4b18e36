"""The `playhall` command."""

import os
import sys
from io import TextIOWrapper

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from lobby.cluster.migration_lock import migrated
from lobby.sqlite.database_file import DatabaseFileError

# People may run these before their first `serve`.
MIGRATE_FIRST = {"token", "createsuperuser", "roster"}
WITHOUT_A_SITE = {"contest", "connect"}


def main() -> None:
    # The variable is overwritten, because the shell may still have another Django project's.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    if WITHOUT_A_SITE.intersection(sys.argv[1:2]):
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.tools.bots.settings"
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A Windows pipe would fail on names and QR codes.
    try:
        django.setup()  # Without this, a wrong setting would show as "Unknown command".
        if MIGRATE_FIRST.intersection(sys.argv[1:2]):
            with migrated():
                pass
        execute_from_command_line()
    except (ImproperlyConfigured, DatabaseFileError) as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database does not answer: {' '.join(str(error).split())}")
