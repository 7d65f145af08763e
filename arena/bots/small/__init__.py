"""The built-in opponents of every small game."""
