"""Graphwar's built-in opponents."""
