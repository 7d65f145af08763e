"""Built-in opponents, one package a game."""
