"""Opens the site's port, or says in one line why it cannot."""

import errno
import socket

from django.core.management import CommandError

BACKLOG = 2048  # Daphne's default of 50 turns people away when everyone reconnects at once.


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"There is no port {port}: ports run from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Links name an IPv4 address, so `::` has to take IPv4 connections as well.
    both = family == socket.AF_INET6 and not host.strip(":0")
    if both and not socket.has_dualstack_ipv6():
        raise CommandError("This machine cannot serve IPv6 beside IPv4. Use --host 0.0.0.0.")
    try:
        return socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=both
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use. Choose another with --port.") from None
        raise CommandError(f"Cannot listen on {host} port {port}: {error.strerror}.") from None
