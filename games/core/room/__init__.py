"""One room: its table, its seats and its policy."""
