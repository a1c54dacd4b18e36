"""The queues, which find rivals for people who want to play now."""
