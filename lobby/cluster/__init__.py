"""What the processes of one site do together: heartbeats, migrations and housekeeping."""
