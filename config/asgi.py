"""The ASGI application: pages and sockets, without a worker."""

import os

import django
from channels.routing import ProtocolTypeRouter

from config.proxy import BehindProxy

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from config.handler import PooledHandler  # noqa: E402 - Django must be set up first
from lobby.sockets.admission import admit  # noqa: E402
from lobby.static_files.server import StaticFiles  # noqa: E402

http = StaticFiles(PooledHandler())
application = BehindProxy(ProtocolTypeRouter({"http": http, "websocket": admit}))
