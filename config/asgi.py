"""The ASGI application: pages and sockets, without a worker."""

import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

from config.proxy import BehindProxy

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
pages = get_asgi_application()

from lobby.sockets.admission import admit  # noqa: E402 - Django must be set up first
from lobby.submissions import FinishPosts  # noqa: E402

application = BehindProxy(ProtocolTypeRouter({"http": FinishPosts(pages), "websocket": admit}))
