"""Keeps other users and other web sites out."""

import hmac

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from video_harness.web.backend import backend_of
from video_harness.web.responses import error_response

_SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        await (_refusal(HTTPConnection(scope)) or self._app)(scope, receive, send_safely)


def _refusal(connection: HTTPConnection) -> Response | None:
    backend, headers = backend_of(connection), connection.headers
    hosts = {f"127.0.0.1:{backend.port}", f"localhost:{backend.port}"}
    origins = {None, *(f"http://{host}" for host in hosts)}
    if headers.get("host", "").lower() not in hosts or headers.get("origin") not in origins:
        return error_response("forbidden", "The Host or Origin is not this daemon's. Use the http_url from `status`.")
    if not connection.scope["path"].startswith("/api/"):
        return None
    scheme, _, token = headers.get("authorization", "").partition(" ")
    given = token.strip() if scheme.lower() == "bearer" else connection.query_params.get("api_key", "")
    if hmac.compare_digest(given.encode(), backend.key.encode()):
        return None
    refusal = error_response("unauthorized", "The key is missing or wrong. `video-harness status --json` gives it.")
    refusal.headers["WWW-Authenticate"] = "Bearer"
    return refusal
