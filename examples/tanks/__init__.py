"""The example game Tanks."""
