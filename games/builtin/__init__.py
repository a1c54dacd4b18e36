"""The games that come with Playhall. Each folder is laid out like a game from outside."""
