"""Watching matches in a browser. The page's own code is in `arena/web/static`."""

from arena.web.viewer.page import export_html

__all__ = ["export_html"]
