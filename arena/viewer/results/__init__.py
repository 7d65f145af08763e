"""The pages of a stored run: its answer, each bot's troubles and its matches, served or as one file."""

from arena.web.pages import templates

TEMPLATES = templates(__name__)
