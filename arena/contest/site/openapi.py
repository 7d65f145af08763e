"""The OpenAPI description, made from the operations' own types and docstrings."""

import inspect
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

import arena
from arena.contest.models import ErrorBody
from arena.contest.site.routing import JSON, Operation

_REFERENCE = "#/components/schemas/{name}"
_AUDIENCES = {
    "anyone": "Open to anyone.",
    "entrant": "Needs an entrant's token or the organiser's.",
    "organiser": "Needs the organiser's token.",
}


def describe(operations: Sequence[Operation]) -> dict[str, Any]:
    components: dict[str, Any] = {}
    paths: dict[str, dict[str, Any]] = defaultdict(dict)
    for operation in operations:
        paths[operation.path][operation.method.lower()] = _operation(operation, components)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Arena contest", "version": arena.__version__},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(operation: Operation, components: dict[str, Any]) -> dict[str, Any]:
    def schema(annotation: Any) -> dict[str, Any]:
        (found,), named = msgspec.json.schema_components([annotation], ref_template=_REFERENCE)
        components.update(named)
        return found

    def content(media_type: str, annotation: Any) -> dict[str, Any]:
        return {media_type: {"schema": schema(annotation) if media_type == JSON else _plain(media_type)}}

    summary, _, more = (inspect.getdoc(operation.handler) or "").partition("\n\n")
    returned = operation.signature.return_annotation
    answer = {} if operation.status == 204 else {"content": content(operation.gives, returned)}
    described: dict[str, Any] = {
        "operationId": operation.handler.__name__,
        "summary": summary,
        "description": f"{more} {_AUDIENCES[operation.audience]}".strip(),
        "security": [{"token": []}, *([{}] if operation.audience == "anyone" else [])],
        "parameters": [
            {
                "name": each.name,
                "in": "path" if f"{{{each.name}}}" in operation.path else "query",
                "required": each.default is each.empty,
                "schema": _without_null(schema(each.annotation)),
            }
            for each in operation.parameters
        ],
        "responses": {
            str(operation.status): {"description": "Done", **answer},
            "4XX": {"description": "Refused, with the reason", "content": content(JSON, ErrorBody)},
            "503": {
                "description": "The server's disk is full or failing",
                "content": content(JSON, ErrorBody),
            },
        },
    }
    if operation.body or operation.takes:
        described["requestBody"] = {
            "required": True,
            "content": content(operation.takes or JSON, operation.body),
        }
    return described


def _plain(media_type: str) -> dict[str, Any]:
    text = {"type": "string"}
    if media_type == "text/event-stream":
        return {"type": "object", "properties": {"id": text, "event": text, "data": text}}
    return text if media_type.startswith("text/") else {**text, "format": "binary"}


def _without_null(schema: dict[str, Any]) -> dict[str, Any]:
    """In a query, None stands for a parameter that is left out."""
    choices: list[dict[str, Any]] = schema.get("anyOf", [schema])
    return next(choice for choice in choices if choice.get("type") != "null")
