"""The ASGI application: pages and sockets, without a worker."""

import os

import django
from channels.routing import ProtocolTypeRouter

from config.proxy import BehindProxy

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from config.handler import PooledHandler  # noqa: E402 - Django must be set up first
from lobby.sockets.admission import admit  # noqa: E402

application = BehindProxy(ProtocolTypeRouter({"http": PooledHandler(), "websocket": admit}))
