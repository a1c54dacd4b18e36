"""Django's SQLite backend, extended to look after the database's files."""
