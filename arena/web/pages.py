"""Pages that a server fills in from templates, and the static files that go with them."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

import jinja2
from starlette.responses import Response

from arena.web import charts

_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def templates(package: str) -> jinja2.Environment:
    """A package's `templates` folder, with the shared macros in `results.html`. Every value is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader("arena.web")]),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["interval_scale"] = charts.interval_scale
    environment.filters["short"] = charts.short
    return environment


@cache
def static_files(*packages: str) -> dict[str, Traversable]:
    """By name, the shared static files and those in the `static` folders of these packages."""
    folders = [files(package) / "static" for package in ("arena.web", *packages)]
    return {file.name: file for folder in folders for file in folder.iterdir() if file.is_file()}


def static_response(name: str, *packages: str) -> Response | None:
    """One of `static_files`, or None if there is no such file."""
    file, media_type = static_files(*packages).get(name), _MEDIA_TYPES.get(name.rpartition(".")[2])
    if file is None or media_type is None:
        return None
    return Response(file.read_bytes(), media_type=media_type, headers={"Cache-Control": "max-age=300"})
