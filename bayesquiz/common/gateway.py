"""What is settled before Django sees a request: who sent it, how, and when it arrived."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings

_log = logging.getLogger("bayesquiz.security")
ARRIVAL = "bayesquiz.arrival"
"""The key under which the server notes when the whole request had arrived."""


@lru_cache(maxsize=1024)
def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _from_the_proxy(environ: WSGIEnvironment) -> bool:
    peer = parse_address(environ.get("REMOTE_ADDR", ""))
    return peer is not None and any(peer in network for network in settings.TRUSTED_PROXY)


def _believe_the_proxy(environ: WSGIEnvironment) -> None:
    """Only the last entry of each header is the proxy's own. A visitor can write the others."""
    scheme, visitor = (
        environ.get(name, "").rpartition(",")[2].strip().lower()
        for name in ("HTTP_X_FORWARDED_PROTO", "HTTP_X_FORWARDED_FOR")
    )
    if scheme == "https":
        environ["wsgi.url_scheme"] = scheme
    if address := parse_address(visitor[:60]):
        environ["REMOTE_ADDR"] = str(address)


def _refuse(start_response: StartResponse, status: str, words: str) -> list[bytes]:
    _log.warning("Refused a request: %s", words)
    headers = [("Content-Type", "text/plain; charset=utf-8"), ("X-Content-Type-Options", "nosniff")]
    start_response(status, headers)
    return [words.encode()]


def guarded(django: WSGIApplication) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ.get("PATH_INFO") == "/healthz":
            environ["HTTP_HOST"] = "localhost"  # a load balancer asks by IP address
        elif settings.TRUSTED_PROXY:
            if _from_the_proxy(environ):
                _believe_the_proxy(environ)
            elif "HTTP_X_FORWARDED_PROTO" in environ:  # a redirect to HTTPS would only come back
                words = "This came through a proxy that BAYESQUIZ_TRUSTED_PROXY does not name."
                return _refuse(start_response, "400 Bad Request", words)
        return django(environ, start_response)

    return application
