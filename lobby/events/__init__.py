"""Events: parties and tournaments."""
