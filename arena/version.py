"""The release, apart from `arena/__init__.py`, which no module below it may import."""

__version__ = "0.2.0"
