"""The `playhall` command."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line

MAY_COME_FIRST = {"token", "createsuperuser"}  # people run these before they ever run `serve`


def main() -> None:
    # Not setdefault: another Django project's variable may be left in the shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    try:
        django.setup()  # left to Django, a wrong setting would show as "Unknown command"
        if MAY_COME_FIRST.intersection(sys.argv[1:2]):
            call_command("migrate", interactive=False, verbosity=0)
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
