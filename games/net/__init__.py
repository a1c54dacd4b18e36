"""Carries messages between sockets and the tables that workers hold."""
