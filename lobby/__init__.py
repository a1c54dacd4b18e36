"""People, rooms and results: the only code that uses the ORM."""
