"""Puts the process together: settings, routes, commands and the server."""
