"""This machine's addresses, read from its interfaces. Nothing is sent."""

import socket
import sys
from contextlib import suppress
from ipaddress import IPv4Address

# Containers, virtual machines and VPNs, which no phone in the room can reach.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")

if sys.platform == "win32":

    def _interfaces() -> list[tuple[str, str]]:
        # Windows answers for its own name from its list of adapters.
        return [("", address) for address in socket.gethostbyname_ex(socket.gethostname())[2]]

else:
    import fcntl

    _SIOCGIFADDR = 0x8915 if sys.platform == "linux" else 0xC0206921

    def _interfaces() -> list[tuple[str, str]]:
        found = []
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # it has no IPv4 address
                    reply = fcntl.ioctl(handle, _SIOCGIFADDR, name.encode().ljust(256, b"\0"))
                    found.append((name, socket.inet_ntoa(reply[20:24])))
        return found


def classroom_addresses() -> list[str]:
    """Return the addresses that other machines might use, the likeliest first."""
    ranked = sorted(_interfaces(), key=lambda interface: interface[0].startswith(_VIRTUAL))
    addresses = [IPv4Address(address) for _, address in ranked]
    return [str(each) for each in addresses if not (each.is_loopback or each.is_link_local)]
