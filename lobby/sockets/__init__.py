"""The lobby side of sockets: who may enter where, and the hall."""
