"""Graphwar: an artillery game in which a shot is a formula."""
