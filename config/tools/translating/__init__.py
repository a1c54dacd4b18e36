"""`playhall translate`: finds the marked text, and keeps the .po files in step with it."""
