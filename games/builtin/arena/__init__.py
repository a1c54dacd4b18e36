"""The arena: race the others to the pickups."""
