"""The Content-Security-Policy of every page."""

from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port
from django.utils.deprecation import MiddlewareMixin

from lobby.branding.cache import branding_cache
from lobby.static_files.inline_scripts import policy_sources


def content_security_policy(request: HttpRequest, frame_ancestors: str = "'none'") -> str:
    return "; ".join(
        [
            "default-src 'self'",
            f"script-src 'self' {policy_sources()}",
            f"style-src 'self' {branding_cache.style_sources()}",
            f"connect-src 'self' {_socket_source(request)}",
            "img-src 'self' data:",
            "object-src 'none'",
            "base-uri 'none'",
            "form-action 'self'",
            f"frame-ancestors {frame_ancestors}",
        ]
    )


def _socket_source(request: HttpRequest) -> str:
    """Name the site's own WebSockets, which Safari 15 does not count as 'self'."""
    try:
        host = request.get_host()
    except DisallowedHost:
        return ""
    if host.startswith("["):  # A policy cannot name an IPv6 address.
        return "ws: wss:"
    domain, _ = split_domain_port(host)
    is_public = domain == urlsplit(settings.PLAYHALL_URL).hostname  # A proxy may drop the port.
    origin = settings.PLAYHALL_URL if is_public else f"http://{host}"
    return origin.replace("http", "ws", 1)


class ContentSecurityPolicyMiddleware(MiddlewareMixin):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        response.headers.setdefault("Content-Security-Policy", content_security_policy(request))
        return response
