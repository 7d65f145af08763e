"""Watching matches in a browser. The match page's own code is in `static`."""

from arena.viewer.page import export_html
from arena.viewer.standalone import View, view

__all__ = ["View", "export_html", "view"]
