"""ServeStatic's middleware, made only when a test asks for a static file.

ServeStatic lists every static file when it is made, and each of Django's test clients makes its
own middleware. That would take longer than all the rest of a typical test of a page.
"""

from functools import cache

from django.conf import settings
from django.utils.decorators import async_only_middleware
from servestatic.middleware import ServeStaticMiddleware


@async_only_middleware
def middleware(get_response):
    serve_static = cache(lambda: ServeStaticMiddleware(get_response))

    async def respond(request):
        is_static = request.path.startswith(settings.STATIC_URL)
        return await (serve_static() if is_static else get_response)(request)

    return respond
