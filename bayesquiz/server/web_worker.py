"""Runs the site's pages, one whole request at a time, until the front has gone."""

import socket
import sys
from contextlib import suppress
from io import BytesIO
from pickle import UnpicklingError
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.db import DatabaseError, close_old_connections, connection
from django.utils import translation
from django.utils.translation import gettext as _

from bayesquiz.common import languages
from bayesquiz.common.gateway import ARRIVAL
from bayesquiz.server.body_limits import body_limit
from bayesquiz.server.messages import BodyLimit, Head, Reply, Request, packed, plain_reply, read


def answer(front: socket.socket, application: WSGIApplication) -> None:
    with suppress(DatabaseError):
        connection.ensure_connection()  # which also tells `restore` that the site is running
    with suppress(EOFError, UnpicklingError, ConnectionError), front.makefile("rb") as messages:
        front.sendall(packed(apologies()))
        while True:
            asked = read(messages)
            is_whole = isinstance(asked, Request)
            front.sendall(packed(_reply(application, asked) if is_whole else _limit(asked)))


def apologies() -> dict[str, str]:
    return {code: _apology(code) for code, _name in settings.LANGUAGES}


def _apology(language: str) -> str:
    with translation.override(language):
        return _("The server broke off. Try again. An answer that is sent twice counts only once.")


def _environ(head: Head, body: bytes) -> WSGIEnvironment:
    return head.environ | {
        "CONTENT_LENGTH": str(len(body)),
        "SCRIPT_NAME": "",
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "80",
        "wsgi.errors": sys.stderr,
        "wsgi.input": BytesIO(body),
        "wsgi.url_scheme": "http",
    }


def _reply(application: Any, request: Request) -> Reply:
    started: list[Any] = []
    environ = _environ(request.head, request.body) | {ARRIVAL: request.arrival}
    parts = application(environ, lambda *arguments: started.extend(arguments))
    body = b"".join(parts)
    if hasattr(parts, "close"):
        parts.close()
    status, headers = started
    return Reply(int(status[:3]), [(name, value.strip()) for name, value in headers], body)


def _limit(head: Head) -> BodyLimit:
    close_old_connections()
    request = WSGIRequest(_environ(head, b""))
    with languages.spoken_for(request):
        try:
            return body_limit(request)
        except DatabaseError:
            words = _("The site cannot save anything just now. Try again in a moment.")
            return BodyLimit(0, plain_reply(503, words))
