"""Built-in Halite III opponents."""
