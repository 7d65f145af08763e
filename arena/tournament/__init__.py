"""Batches, pairings, ratings, SPRT, the store and executors."""
