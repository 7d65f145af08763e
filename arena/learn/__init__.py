"""Environments, datasets and training."""
