"""The `playhall` command."""

import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    # Not setdefault: another Django project's variable may be left in the shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    try:
        import_module("config.settings")  # Django would hide a wrong value behind "Unknown command"
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
