"""Plays the matches that it is asked for, here or on a cluster. It does not know why they are wanted."""
