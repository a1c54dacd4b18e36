"""Snake: make the others run into you."""
