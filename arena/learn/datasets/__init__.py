"""Datasets: a row for each decision of each game. docs/datasets.md describes every column."""

from arena.learn.datasets.dataset import FORMATS, Dataset
from arena.learn.datasets.rows import arrays

__all__ = ["FORMATS", "Dataset", "arrays"]
