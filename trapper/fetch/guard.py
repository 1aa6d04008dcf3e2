"""Refuse addresses that are not public: links come from strangers."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

from trapper.errors import RowFailure

NAT64 = ip_network("64:ff9b::/96")
GLOBAL_UNICAST = ip_network("2000::/3")


class _SocketRefusal(RowFailure, RuntimeError):
    """When a name has several addresses, aiohttp passes on only a RuntimeError or an OSError,
    and only if each address gave the same words.
    """


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        embedded = address.ipv4_mapped or address.sixtofour
        if address in NAT64:
            embedded = IPv4Address(address.packed[-4:])
        if embedded:
            return is_public(embedded)
        if address not in GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast


def guarded_socket(address_info: tuple[Any, ...]) -> socket.socket:
    """Runs after name resolution and before connecting, so no spelling or DNS trick gets by."""
    family, kind, protocol, _, (address, *_) = address_info
    if not is_public(ip_address(address)):
        raise _SocketRefusal(*_refusal("the host's address").args)
    return socket.socket(family, kind, protocol)


def check_host_name(host: str) -> None:
    """What can be refused from the name alone. Behind a proxy, the proxy resolves the rest."""
    if host == "localhost" or host.endswith(".localhost"):
        raise _refusal(host)
    try:
        # inet_aton also reads the decimal, octal, hexadecimal and short spellings.
        address = ip_address(host if ":" in host else socket.inet_aton(host))
    except OSError, ValueError:
        return
    if not is_public(address):
        raise _refusal(host)


def _refusal(address: str) -> RowFailure:
    return RowFailure("private_address", f"{address} is not public; --allow-private permits it")
