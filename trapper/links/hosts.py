"""Host names: their one spelling, and their registrable domain."""

import re
from functools import cache
from urllib.parse import unquote

from trapper.links.bundled import bundled_text

NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
IPV4 = re.compile(r"(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)")
AUTHORITY = re.compile(r"(\[[0-9a-fA-F:.]+\]|[^:]*)(?::\d{0,5})?")
MAX_HOST_LENGTH = 253


def canonical_host(authority: str) -> str:
    """The host in lower case and punycode, without `www.`, port or final dot. Empty if invalid."""
    match = AUTHORITY.fullmatch(authority)
    if not match or len(match[1]) > 4 * MAX_HOST_LENGTH:
        return ""
    host = unquote(match[1]).lower()
    if match[1].startswith("["):
        return host
    if not host.isascii():
        host = _punycode(host)
    host = host.removesuffix(".")
    if len(host) > MAX_HOST_LENGTH or not NAME.fullmatch(host):
        return ""
    while host.startswith("www.") and "." in host[4:]:
        host = host[4:]
    return host


def _punycode(host: str) -> str:
    import idna

    try:
        # Label by label: strict IDNA refuses the emoji and underscores that browsers accept.
        labels = idna.uts46_remap(host, std3_rules=False).split(".")
    except UnicodeError:
        return ""
    return ".".join(s if s.isascii() else f"xn--{s.encode('punycode').decode()}" for s in labels)


def is_address(host: str) -> bool:
    return host.startswith("[") or IPV4.fullmatch(host) is not None


def is_dotted(host: str) -> bool:
    """Whether this could be a host on the internet, whatever its suffix."""
    name, _, ending = host.rpartition(".")
    return bool(name and ending[:1].isalpha()) or is_address(host)


def has_public_suffix(host: str) -> bool:
    name, _, ending = host.rpartition(".")
    rules = _suffix_rules()
    known = _unicode(ending) in rules or f"*.{ending}" in rules or _suffix_length(host) > 1
    return bool(name) and known and "_" not in registrable_domain(host)


def registrable_domain(host: str) -> str:
    """`bbc.co.uk` for `news.bbc.co.uk`. An address, or a bare suffix, is its own domain."""
    if is_address(host):
        return host
    return ".".join(host.split(".")[-_suffix_length(host) - 1 :])


def _suffix_length(host: str) -> int:
    rules = _suffix_rules()
    labels = _unicode(host).split(".")
    for start in range(len(labels) - 1):
        suffix = ".".join(labels[start:])
        if f"!{suffix}" in rules:
            return len(labels) - start - 1
        if suffix in rules or f"*.{suffix.partition('.')[2]}" in rules:
            return len(labels) - start
    return 1


def _unicode(host: str) -> str:
    try:
        return host.encode().decode("idna") if "xn--" in host else host
    except UnicodeError:
        return host


@cache
def _suffix_rules() -> frozenset[str]:
    """The ICANN part of tldextract's copy of the Public Suffix List.

    It is read as a file because importing tldextract loads `requests`, which takes longer than
    the whole of a small offline run.
    """
    text = bundled_text("tldextract", ".tld_set_snapshot")
    icann = text.partition("// ===END ICANN DOMAINS===")[0]
    return frozenset(line for line in icann.splitlines() if line and line[0] != "/")
