"""The settings of the server that `serve --dev` runs, in a data folder made for it."""

from typing import Any, cast

from config.settings import *  # noqa: F403
from config.settings import INSTALLED_APPS, LOGGING, MIDDLEWARE, TEMPLATES

INSTALLED_APPS = ["config.tools.dev", *INSTALLED_APPS]  # It is first, so its `serve` is used.
MIDDLEWARE = [*MIDDLEWARE, "config.tools.dev.live.LiveMiddleware"]
ROOT_URLCONF = "config.tools.dev.views"
ASGI_APPLICATION = "config.tools.dev.asgi.application"

# Cookies ignore ports, so the usual names would log the developer out of a site on this machine.
SESSION_COOKIE_NAME = "dev-sessionid"
CSRF_COOKIE_NAME = "dev-csrftoken"

# Files are read afresh for each request.
STORAGES = {"staticfiles": {"BACKEND": "lobby.static_files.storage.LiveStorage"}}
_loaders = [f"django.template.loaders.{kind}.Loader" for kind in ("filesystem", "app_directories")]
cast(dict[str, Any], TEMPLATES[0]["OPTIONS"])["loaders"] = _loaders

_logging = cast(dict[str, Any], LOGGING)
_logging["handlers"]["page"] = {"class": "config.tools.dev.live.FaultHandler", "level": "ERROR"}
_logging["root"]["handlers"].append("page")

PLAYHALL_IDLE_MINUTES = 7 * 24 * 60  # A room must stay open while its game is being written.
PLAYHALL_MAX_ROOMS_PER_USER = 1000
