"""The `halite` command: the official engine's flags, output and files."""
