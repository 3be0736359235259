"""Calling a platform: only at its own addresses, and within limits of time and size."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any

import requests
import urllib3

from bayesquiz.lti import errors
from bayesquiz.lti.addresses import origin
from bayesquiz.lti.errors import CallError
from bayesquiz.lti.messages import tidy
from problems.decoding import decoded
from problems.messages import Message

TIMEOUT_SECONDS = 10
MAX_REPLY_BYTES = 20 * 1024 * 1024
_REASONS = ("message", "error_description", "reason", "error", "errors")


class PlatformSession(requests.Session):
    """Reaches these origins only, waits only so long, and takes a redirect as a failure."""

    def __init__(self, origins: list[str]) -> None:
        super().__init__()
        self.origins = origins
        self.headers["User-Agent"] = "bayesquiz"

    def resolve_redirects(self, *args: Any, **kwargs: Any) -> Any:
        return iter(())

    def send(self, request: requests.PreparedRequest, **kwargs: Any) -> requests.Response:
        where = origin(request.url or "")
        if where not in self.origins:
            raise CallError(not_registered(request.url or ""))
        deadline, body = time.monotonic() + TIMEOUT_SECONDS, bytearray()
        try:
            options: dict[str, Any] = kwargs | {"timeout": TIMEOUT_SECONDS, "stream": True}
            with super().send(request, **options) as reply:
                while part := reply.raw.read1(65536, decode_content=True):
                    body += part
                    if len(body) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                        raise CallError(errors.TOO_LONG(origin=where))
        except requests.exceptions.SSLError:
            raise CallError(errors.INSECURE(origin=where)) from None
        except (requests.RequestException, urllib3.exceptions.HTTPError):
            raise CallError(errors.NO_ANSWER(origin=where)) from None
        reply.raw = BytesIO(body)
        if reply.status_code >= 300:
            raise CallError(_complaint(reply), reply.status_code)
        return reply


def _complaint(reply: requests.Response) -> Message:
    """Quote the sentence in an error's JSON, at whatever depth, and leave out the JSON."""
    text, fields = decoded(reply.content[:5000]).text, dict[str, Any]()
    with suppress(ValueError, RecursionError):
        json.loads(text, object_hook=fields.update)
    is_page = "html" in reply.headers.get("Content-Type", "") and "<" in text
    found = (fields[name] for name in _REASONS if isinstance(fields.get(name), str))
    if said := tidy(next(found, "" if is_page else text), 200).rstrip("."):
        return errors.COMPLAINT(said=said, status=reply.status_code)
    return errors.STATUS(status=f"{reply.status_code} {tidy(reply.reason or '')}".rstrip())


def not_registered(url: str) -> Message:
    return errors.NOT_REGISTERED(origin=origin(url) or tidy(url, 60))


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise CallError(errors.UNREADABLE()) from None
