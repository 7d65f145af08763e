"""Catan as arrays of numbers, for environments, datasets and trained players."""
