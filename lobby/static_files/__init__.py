"""Static files: their addresses, how they are joined into fewer requests, and their server."""
