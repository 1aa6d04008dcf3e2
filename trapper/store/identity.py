"""One URL, one source. Stores depend on these answers, so they never change within a format."""

import re
from hashlib import sha256
from math import gcd

from trapper.urls import without_passwords

Shard = tuple[int, int]  # which one, from 1, and of how many

_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*://)([^/?#]*)([^#]*)(.*)", re.DOTALL)
_DEFAULT_PORTS = {"http://": "80", "https://": "443"}


def without_credentials(url: str) -> str:
    url = without_passwords(url)
    if "@" not in url or not (match := _URL.match(url)):
        return url
    scheme, authority, path, fragment = match.groups()
    return scheme + authority.rpartition("@")[2] + path + fragment


def key_parts(url: str) -> tuple[str, str, str, str]:
    """The source key in pieces: `https://`, host, `:port` and the rest."""
    url = url.strip()
    if not (match := _URL.match(url)):
        return "", "", "", url
    scheme, authority, path, fragment = match.groups()
    scheme = scheme.lower()
    address = authority.rpartition("@")[2].lower()
    host, colon, port = address.rpartition(":")
    if not colon or address.endswith("]"):
        host, port = address, ""
    port = port.lstrip("0") or port[:1]
    port = "" if port in ("", _DEFAULT_PORTS.get(scheme)) else ":" + port
    path = path if path.startswith("/") else "/" + path
    route = fragment if fragment.startswith(("#/", "#!")) else ""
    return scheme, host, port, path + route


def source_key(url: str) -> str:
    """The URL with a lower-case host and no default port, credentials or fragment (routes stay)."""
    return "".join(key_parts(url))


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def shard_of(host: str, count: int) -> int:
    """Which of `count` shards, from 1, has this host: the same on every machine."""
    return int(digest(host.lower())[:16], 16) % count + 1


def shards_overlap(one: Shard | None, other: Shard | None) -> bool:
    """Whether some host belongs to both. None is the whole store."""
    if one is None or other is None:
        return True
    return (one[0] - other[0]) % gcd(one[1], other[1]) == 0
