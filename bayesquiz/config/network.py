"""This machine's addresses, read from its interfaces. Nothing is sent."""

from ipaddress import IPv4Address

import ifaddr

# Containers, virtual machines and VPNs, which no phone in the room can reach.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")


def _interfaces() -> list[tuple[str, str]]:
    """Return the name and address of each that has IPv4. An IPv6 address comes as a tuple."""
    return [
        (adapter.nice_name, address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if isinstance(address.ip, str)
    ]


def classroom_addresses() -> list[str]:
    """Return the addresses that other machines might use, the likeliest first."""
    ranked = sorted(_interfaces(), key=lambda interface: interface[0].startswith(_VIRTUAL))
    addresses = [IPv4Address(address) for _, address in ranked]
    return [str(each) for each in addresses if not (each.is_loopback or each.is_link_local)]
