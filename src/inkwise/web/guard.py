"""Keeps other sites' pages, and bodies past the limit, away from the service."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from inkwise.errors import InkError

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_USUAL_PORTS = {"http": 80, "https": 443}
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'"  # then the allowed origins


def as_origin(text: str) -> str:
    """The origin as a browser sends it. Raises InkError unless the text names exactly one."""
    try:
        parts = urlsplit(text.strip().lower())
        usual = f":{parts.port}" if parts.port == _USUAL_PORTS.get(parts.scheme) else ""
        if (
            parts.scheme
            and parts.hostname
            and parts.path in ("", "/")
            and not set("*@?#; ") & set(text.strip())
        ):
            return f"{parts.scheme}://{parts.netloc.removesuffix(usual)}"
    except ValueError:
        pass
    raise InkError(
        f"an origin is a scheme, a host and perhaps a port, such as http://localhost:3000, not {text!r}"
    )


class Guard:
    """Host must be loopback or an allowed origin's, against DNS rebinding; Origin, our own or allowed."""

    def __init__(self, app: ASGIApp, origins: Iterable[str], max_bytes: int) -> None:
        self._app, self._origins, self._max_bytes = app, sorted(origins), max_bytes
        self._hosts = {*LOOPBACK, *(urlsplit(origin).hostname for origin in self._origins)}
        self._policy = " ".join([_POLICY, *self._origins])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if stranger := self._stranger(headers):
            detail = f"refused; to allow it, start the service with --allow-origin {stranger}"
            refusal = JSONResponse({"detail": detail}, 403) if scope["type"] == "http" else WebSocketClose()
            return await refusal(scope, receive, send)
        declared, received = headers.get("content-length", ""), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            self._check_size(int(declared) if declared.isdecimal() else 0)
            message = await receive()
            received += len(message.get("body", b""))
            self._check_size(received)
            return message

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Without no-cache a browser could mix the modules of two releases.
                MutableHeaders(scope=message).update(
                    {"Content-Security-Policy": self._policy, "Cache-Control": "no-cache"}
                )
            await send(message)

        return await self._app(scope, receive_within_limit, send_with_policy)

    def _stranger(self, headers: Headers) -> str | None:
        """The origin that would have to be allowed, if the request is not."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name not in self._hosts:
            return f"http://{host}"
        return None if origin in (f"http://{host}", f"https://{host}", *self._origins) else origin

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise HTTPException(413, f"too large: the limit is {self._max_bytes:,} bytes a request")
