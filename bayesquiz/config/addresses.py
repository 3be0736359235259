"""Where the site is reached, and which machine may speak for its visitors."""

import re
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]"]
_HOST = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*|\[[0-9a-f:]+\]")
_USUAL_PORT = {"http": 80, "https": 443}


def public_origin(url: str) -> tuple[str, str]:
    """Return the address as a browser spells it in `Origin`, and its host. Both may be empty."""
    if not url.strip():
        return "", ""
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        name = (parts.hostname or "").encode("idna").decode()
        host = f"[{name}]" if ":" in name else name
        extra = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
        if parts.scheme in _USUAL_PORT and _HOST.fullmatch(host) and not extra and parts.port != 0:
            port = "" if parts.port in (None, _USUAL_PORT[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{host}{port}", host
    raise ImproperlyConfigured(
        "BAYESQUIZ_PUBLIC_URL must be like https://quiz.example.org or http://192.168.1.20:8000: "
        "http:// or https://, a host and perhaps a port, with no path or password."
    )


def is_only_here(url: str) -> bool:
    """Return whether the address leads here from this machine alone."""
    return urlsplit(url).hostname in [host.strip("[]") for host in THIS_MACHINE]


def proxy_networks(addresses: list[str]) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(address.strip(), strict=False) for address in addresses]
    except ValueError:
        raise ImproperlyConfigured(
            "BAYESQUIZ_TRUSTED_PROXY must be IP addresses or networks, like 10.0.0.5,172.18.0.0/16."
        ) from None
