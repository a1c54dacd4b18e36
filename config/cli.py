"""The `playhall` command."""

import os
import sys
from io import TextIOWrapper

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from lobby.cluster.migration_lock import migrated

MAY_COME_FIRST = {"token", "createsuperuser"}  # people run these before they ever run `serve`


def main() -> None:
    # Not setdefault: another Django project's variable may be left in the shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # names and QR codes, even in a Windows pipe
    try:
        django.setup()  # left to Django, a wrong setting would show as "Unknown command"
        if MAY_COME_FIRST.intersection(sys.argv[1:2]):
            with migrated():
                pass
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database does not answer: {' '.join(str(error).split())}")
