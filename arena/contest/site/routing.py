"""From a typed function to an HTTP operation: who may call it, its arguments, and its answer.

A handler takes a `Call`, then path and query parameters by name, and `body` for JSON. One that is not
async runs in one transaction: on the serving thread for a read, and on another for a change.

No framework does this for us, because the one that takes msgspec's types (Litestar) ignores their limits in
paths and queries, and their docstrings. Only the reading of arguments and `openapi` would go; tokens, rates
and transactions would stay.
"""

import inspect
import ipaddress
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

import msgspec
import trio
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from arena.contest import limits
from arena.contest.entries import people
from arena.contest.entries.people import Caller
from arena.contest.limits import Refusal, Throttle
from arena.contest.models import ErrorBody
from arena.contest.site.record_access import RecordAccess
from arena.contest.state.contest import Contest
from arena.contest.state.health import log
from arena.contest.wording import explain
from arena.errors import ArenaError, UsageError

COOKIE = "arena_token"
JSON = "application/json"

Audience = Literal["anyone", "entrant", "organiser"]
Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Service:
    """What every request is served with. If `proxied`, one from loopback may be a reverse proxy's."""

    reader: Contest
    writer: Contest
    organiser_token: str
    throttle: Throttle
    records: RecordAccess
    proxied: bool


@dataclass
class Call:
    """One request, with who sent it and the connection to the contest that it is to use."""

    service: Service
    request: Request
    contest: Contest
    caller: Caller = people.VISITOR
    token: str = ""

    @property
    def client(self) -> str:
        """The name that its rate is counted under."""
        if self.caller.is_known:
            return f"token {self.caller.person}"
        peer = self.request.client.host if self.request.client else "127.0.0.1"
        if self.service.proxied and ipaddress.ip_address(peer).is_loopback:
            # The last address is the proxy's own word; the client could have made up the others.
            return ",".join(self.request.headers.getlist("x-forwarded-for")).rpartition(",")[2].strip()[:64]
        return peer

    async def read_body(self, limit: int) -> bytes:
        size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        too_large, body = Refusal(413, f"the request is over the limit of {size}"), bytearray()
        if int(self.request.headers.get("content-length", 0)) > limit:
            raise too_large
        with trio.move_on_after(limits.BODY_SECONDS):
            async for chunk in self.request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
            return bytes(body)
        raise Refusal(408, f"the request did not arrive within {limits.BODY_SECONDS} s")


@dataclass(frozen=True)
class Operation:
    """One method on one path, with its handler.

    `takes` and `gives` are media types, for a handler that reads its own body or returns a `Response`.
    """

    method: str
    path: str
    handler: Callable[..., Any]
    audience: Audience = "anyone"
    status: int = 200
    takes: str | None = None
    gives: str = JSON

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.handler, eval_str=True)

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        """Those in the path and the query."""
        return [each for name, each in self.signature.parameters.items() if name not in ("call", "body")]

    @cached_property
    def body(self) -> Any:
        parameter = self.signature.parameters.get("body")
        return parameter and parameter.annotation


@dataclass
class Operations:
    """A decorator that lists the handlers that it is put on."""

    listed: list[Operation] = field(default_factory=list)

    def __call__(self, method: str, path: str, *args: Any, **keywords: Any) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.listed.append(Operation(method, path, handler, *args, **keywords))
            return handler

        return register


def json_error(call: Call, status: int, message: str) -> Response:
    return Response(msgspec.json.encode(ErrorBody(message)), status, media_type=JSON)


@dataclass(frozen=True)
class Endpoint:
    """The operations of one path, as an ASGI app."""

    service: Service
    by_method: dict[str, Operation]
    render_error: Callable[[Call, int, str], Response]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await WebSocketClose()(scope, receive, send)
        call = Call(self.service, Request(scope, receive), self.service.reader)
        try:
            operation = self._admit(call)
            with self.service.throttle.holding(call.client, "requests", limits.OPEN_REQUESTS_A_CLIENT):
                response = await _perform(call, operation)
                await response(scope, receive, send)
        except ClientDisconnect:
            pass
        except (ArenaError, OSError) as error:
            await self._refusal(call, error)(scope, receive, send)

    def _admit(self, call: Call) -> Operation:
        request, service = call.request, self.service
        bearer = request.headers.get("authorization")
        scheme, _, token = (bearer or f"bearer {request.cookies.get(COOKIE, '')}").partition(" ")
        if scheme.lower() == "bearer" and token:
            call.token = token.strip()
            call.caller = people.recognise(call.contest, call.token, service.organiser_token)
        if not call.caller.organiser:
            service.throttle.charge(call.client)
        operation = self.by_method.get("GET" if request.method == "HEAD" else request.method)
        if operation is None:
            raise (
                Refusal(405, "method not allowed")
                if self.by_method
                else Refusal(404, "there is no such page")
            )
        if not call.caller.is_known and (bearer or operation.audience != "anyone"):
            raise Refusal(401, "this token is unknown or revoked" if token else "this needs a token")
        if operation.audience == "organiser" and not call.caller.organiser:
            raise Refusal(403, "only the organiser may do this")
        if call.caller.disqualified and operation.audience == "entrant" and operation.method != "GET":
            raise Refusal(403, "you are disqualified")
        return operation

    def _refusal(self, call: Call, error: Exception) -> Response:
        if isinstance(error, UsageError):
            status, message = error.status if isinstance(error, Refusal) else 400, str(error)
        else:
            log.error("a request failed: %s", error)
            status, message = 503, "the server cannot store or read this now; its disk may be full"
        response = self.render_error(call, status, message.encode(errors="replace").decode())
        headers = {401: ("WWW-Authenticate", "Bearer"), 405: ("Allow", ", ".join(self.by_method))}
        if header := {**headers, 429: ("Retry-After", "1")}.get(status):
            response.headers.append(*header)
        return response


async def _perform(call: Call, operation: Operation) -> Response:
    arguments = await _arguments(call, operation)

    def in_transaction() -> Any:
        with call.contest.db.transaction():
            return operation.handler(call, **arguments)

    if inspect.iscoroutinefunction(operation.handler):
        answer = await operation.handler(call, **arguments)
    elif operation.method == "GET":
        answer = in_transaction()
    else:
        call.contest = call.service.writer
        try:
            answer = await trio.to_thread.run_sync(in_transaction)
        finally:
            call.contest = call.service.reader
    if isinstance(answer, Response):
        return answer
    if answer is None:
        return Response(status_code=operation.status)
    return Response(msgspec.json.encode(answer), operation.status, media_type=JSON)


async def _arguments(call: Call, operation: Operation) -> dict[str, Any]:
    given, arguments = {**call.request.query_params, **call.request.path_params}, {}
    for parameter in operation.parameters:
        if parameter.name in given:
            try:
                arguments[parameter.name] = msgspec.convert(
                    given[parameter.name], parameter.annotation, strict=False
                )
            except msgspec.ValidationError as error:
                raise UsageError(explain(error, parameter.name)) from None
    if operation.body:
        text = (await call.read_body(limits.JSON_BYTES)).removeprefix(b"\xef\xbb\xbf")
        try:
            arguments["body"] = msgspec.json.decode(text or b"{}", type=operation.body)
        except msgspec.ValidationError as error:
            raise UsageError(explain(error, "the request")) from None
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise UsageError(f"the request is not JSON: {error}") from None
    return arguments
