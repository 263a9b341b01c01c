"""Who may ask, and how much they may send. Every request passes here first."""

import hmac
import ipaddress
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stylome.errors import StylomeError
from stylome.web import limits

SESSION_COOKIE, SIGN_IN, SIGN_OUT = "stylome_session", "/sign-in", "/sign-out"
_SHORTEST_TOKEN = 16
RERUN = "/api/jobs/rerun"
_SIGN_IN_BYTES = 4096
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    """`host` is where the server listens, and `names` are further host names that it answers to."""

    host: str = "127.0.0.1"
    token: str | None = field(default=None, repr=False)
    names: Sequence[str] = ()
    # A browser sends its cookies to every port of a host, so the cookie is never the token itself.
    sessions: set[str] = field(default_factory=set, repr=False)

    def __post_init__(self) -> None:
        # A further name means a proxy, which brings the network to a loopback address.
        exposed = [name for name in (self.host, *self.names) if not is_loopback(name)]
        if exposed and self.token is None:
            raise StylomeError(
                f"On {exposed[0] or 'every address'}, others could read your texts. Set STYLOME_TOKEN "
                f"or --token to a secret of at least {_SHORTEST_TOKEN} characters, or stay on 127.0.0.1."
            )
        if self.token is not None and (len(self.token) < _SHORTEST_TOKEN or not self.token.isascii()):
            raise StylomeError(f"The token is unfit. Give at least {_SHORTEST_TOKEN} ASCII characters.")

    def answers_to(self, host_header: str) -> bool:
        """A stranger's name that has been pointed at this machine must not reach the server."""
        try:
            name = urlsplit(f"//{host_header}").hostname or ""
        except ValueError:
            return False
        if not name or any(mark in host_header for mark in "@/\\?#"):
            return False
        if is_loopback(name) or name in map(str.lower, (self.host, *self.names)):
            return True
        listening = _address(self.host)
        everywhere = listening is not None and listening.is_unspecified
        return everywhere and (_address(name) is not None or name == socket.gethostname().lower())

    def is_token(self, offered: str) -> bool:
        return self.token is not None and _same(offered, self.token)

    def new_session(self) -> str:
        self.sessions.add(session := secrets.token_urlsafe())
        return session

    def end_session(self, request: HTTPConnection) -> None:
        self.sessions.discard(request.cookies.get(SESSION_COOKIE, ""))

    def admits(self, request: HTTPConnection) -> bool:
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        return (
            self.token is None
            or (scheme.lower() == "bearer" and self.is_token(offered.strip()))
            or any(_same(request.cookies.get(SESSION_COOKIE, ""), one) for one in self.sessions.copy())
        )


def _same(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())


def error_response(status: int, message: str, field: str | None = None) -> Response:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(status)
    told = {"error": message, "field": field}
    body = {key: text.encode(errors="replace").decode() for key, text in told.items() if text is not None}
    return JSONResponse(body, status, headers)


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, received = HTTPConnection(scope), 0
        limit = _body_limit(scope["path"])
        too_large = f"The request is larger than the limit of {limit / limits.MB:.3g} MB. Send it in parts."

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(request)
        if not refusal and int(request.headers.get("content-length", 0)) > limit:
            refusal = error_response(413, too_large)
        return await (refusal or self.app)(scope, counting, with_headers)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "").lower()
        if not self.access.answers_to(host):
            return error_response(403, "This server does not answer to that Host. Add it with --allow-host.")
        is_link = request.scope.get("method") == "GET" and headers.get("sec-fetch-dest") == "document"
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}") or (
            headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
        ):
            return error_response(403, "Requests from other sites' pages are refused. Call from a server.")
        if self.access.admits(request) or path in (SIGN_IN, SIGN_OUT) or path.startswith("/static/"):
            return None
        if is_link or "text/html" in headers.get("accept", ""):
            query = request.scope["query_string"].decode("latin-1")
            asked = quote(path) + f"?{query}" * bool(query)
            return RedirectResponse(f"{SIGN_IN}?{urlencode({'next': asked})}", 303)
        return error_response(401, "The token is missing or wrong. Send “Authorization: Bearer TOKEN”.")


def _body_limit(path: str) -> int:
    if path == SIGN_IN:
        return _SIGN_IN_BYTES
    return limits.UPLOAD_BYTES if path.endswith("/files") or path == RERUN else limits.JSON_BYTES
