"""Catan over the wire: the match that the referee runs, its frames, and a `Player` served as a bot."""
