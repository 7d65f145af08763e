"""Watching matches in a browser. The page's own code is in `arena/web/static`."""

from arena.viewer.page import export_html
from arena.viewer.standalone import View, view

__all__ = ["View", "export_html", "view"]
