"""Halite for learners: a PettingZoo environment, and datasets."""
