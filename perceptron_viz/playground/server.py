"""Serves a playground to this machine alone, and only to a page that knows the token."""

import errno
import json
import logging
import secrets
import socket
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from waitress.server import create_server

from perceptron_viz import limits
from perceptron_viz.errors import PerceptronVizError
from perceptron_viz.playground.replies import Playground

LOOPBACK, USUAL_PORT = "127.0.0.1", 8765
_JSON, _HTML, _TEXT = "application/json", "text/html; charset=utf-8", "text/plain; charset=utf-8"
_HEADERS = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
]


class _Refusal(Exception):
    def __init__(self, status: HTTPStatus, why: str) -> None:
        super().__init__(why)
        self.status = status


class Server:
    def __init__(self, playground: Playground, port: int | None) -> None:
        """With no `port` it takes the usual one or, if that is busy, any."""
        self._playground, self._token = playground, secrets.token_urlsafe(24)
        listener = _listening(port)
        port = listener.getsockname()[1]
        self.address = f"http://{LOOPBACK}:{port}/{self._token}/"
        # A browser leaves out port 80.
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
        self._actions: dict[str, tuple[Any, str]] = {
            "edit": (playground.edit, _JSON),
            "steps": (playground.steps, _JSON),
            "table": (playground.table, "text/csv"),
            "film": (playground.film, "image/gif"),
            "inspector": (playground.inspector, _HTML),
        }
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a wait is no fault
        self._server = create_server(
            self._application, sockets=[listener], max_request_body_size=limits.PLAYGROUND_REQUEST
        )

    def run(self) -> None:
        """Until Ctrl-C."""
        self._server.run()

    def _application(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        try:
            with self._playground.style.applied():
                status, (kind, content) = HTTPStatus.OK, self._reply(environ)
        except (_Refusal, PerceptronVizError) as error:
            status = getattr(error, "status", HTTPStatus.BAD_REQUEST)
            kind, content = _TEXT, str(error).encode(errors="backslashreplace")
        start(f"{status.value} {status.phrase}", [("Content-Type", kind), *_HEADERS])
        return [content]

    def _reply(self, environ: WSGIEnvironment) -> tuple[str, bytes]:
        action, method = self._permitted_action(environ), environ["REQUEST_METHOD"]
        if action and action not in self._actions:
            raise _Refusal(HTTPStatus.NOT_FOUND, "The playground has no such page.")
        if method != ("POST" if action else "GET"):
            raise _Refusal(HTTPStatus.METHOD_NOT_ALLOWED, f"That address does not take {method}.")
        if not action:
            return _HTML, self._playground.page().encode()
        act, kind = self._actions[action]
        content = act(_request(environ))
        return kind, json.dumps(content).encode() if kind == _JSON else content

    def _permitted_action(self, environ: WSGIEnvironment) -> str:
        """Host and Origin keep out other sites, and the token keeps out other users."""
        host = environ.get("HTTP_HOST", "").lower()
        if (
            host not in self._hosts
            or environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}"
        ):
            raise _Refusal(HTTPStatus.FORBIDDEN, "The playground answers only its own page.")
        token, slash, action = environ["PATH_INFO"].removeprefix("/").partition("/")
        if not (secrets.compare_digest(token.encode(), self._token.encode()) and slash):
            raise _Refusal(
                HTTPStatus.FORBIDDEN,
                "Open the whole address that perceptron-viz play printed. It is new at each start.",
            )
        return str(action)


def _request(environ: WSGIEnvironment) -> dict[str, Any]:
    try:
        request = json.loads(environ["wsgi.input"].read())
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise PerceptronVizError("The request must be a JSON object.")
    return request


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise PerceptronVizError(
            f"Cannot listen on port {port}: {cause}. Choose another with --port, or leave it out."
        ) from None
