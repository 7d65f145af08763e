"""Catan for people: the viewer's scenes and renderer, and text for the terminal."""
