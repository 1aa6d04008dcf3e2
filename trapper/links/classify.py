"""All that a line says without the network."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from trapper.errors import UsageError
from trapper.links import hosts
from trapper.links.link import SHORT, Link
from trapper.links.platform import Account, Platform, Post, Short, Site, Wrapped
from trapper.links.platforms import PLATFORMS
from trapper.links.shorteners import known_shorteners
from trapper.links.tidy import tidy
from trapper.links.url import Url
from trapper.links.wrappers import WRAPPERS
from trapper.urls import MAX_URL_LENGTH, without_passwords

MAX_WRAPPERS = 10

# A backslash ends the authority, as it does in a browser.
LINK = re.compile(r"(?:(https?|ftps?)(?::/+|//)|(//))?([^/?#\\]*)(.*)", re.IGNORECASE | re.DOTALL)
EMAIL = re.compile(r"[\w.%+'=-]+@([^@/\s:?]+)(?:\?\S*)?")
READERS = (*PLATFORMS.values(), *WRAPPERS)
BY_HOST = {host: reader for reader in READERS for host in reader.hosts}
BY_PATTERN = [(re.compile(r.host_pattern), r) for r in READERS if r.host_pattern]
BY_SCHEME = {reader.scheme: reader for reader in READERS if reader.scheme}

NOT_URL = Link("not_url")
IS_EMAIL = Link("email")


class Host(NamedTuple):
    name: str
    domain: str
    shortens: bool = False
    reader: Platform | None = None
    sub: str = ""
    site: str = ""


class Classifier:
    """`shorteners` adds hosts to the known ones, and a line that matches `junk` is `not_url`.

    `any_host` also accepts hosts without a dot, such as `localhost`.
    """

    def __init__(
        self, shorteners: Iterable[str] = (), junk: Iterable[str] = (), any_host: bool = False
    ) -> None:
        self.own_shorteners = frozenset(map(_shortener_host, shorteners))
        self._junk = [_junk_pattern(pattern) for pattern in junk]
        self._any_host = any_host
        self._host = lru_cache(maxsize=65_536)(self._read_host)

    def classify(self, line: str) -> Link:
        """`line` has been through `without_passwords`, as it has to be for the output too."""
        if len(line) > MAX_URL_LENGTH:
            detail = f"a link has at most {MAX_URL_LENGTH:,} characters"
            return Link("not_url", reason="too_long", detail=detail)
        for pattern in self._junk:
            if pattern.search(line.strip()):
                return Link("not_url", reason="junk", detail=f"it matches {pattern.pattern}")
        return self.read(tidy(line))

    def read(self, text: str, wrappers: int = 0) -> Link:
        """Classify an address exactly as it is written."""
        place = self._locate(text)
        if place is None:
            return IS_EMAIL if _is_email(text) else NOT_URL
        host, address, rest = place
        reader = host.reader
        if reader is None:
            if host.shortens and rest.partition("?")[0].partition("#")[0].strip("/"):
                return Link("needs_fetch", "", "", host.domain, address, kind=SHORT, was_short=True)
            return Link("domain", "", host.name, host.domain, address)

        found = reader.read_url(Url(host.sub, host.site, rest))
        platform, domain = reader.name, host.domain
        if type(found) is Account:
            name, post, id = found
            return Link("account", platform, name, domain, address, (), "", "", id, post)
        if type(found) is Post:
            kind, post = found
            return Link("needs_fetch", platform, "", domain, address, (), "", "", "", post, kind)
        if type(found) is Short:
            platform = "" if found.anywhere else platform
            return Link("needs_fetch", platform, "", domain, address, kind=SHORT, was_short=True)
        if type(found) is Wrapped and wrappers < MAX_WRAPPERS:
            inner = self.read(found.target.strip(), wrappers + 1)
            if inner.final_url:
                return inner._replace(hops=(address, *inner.trail))
        if type(found) is Site or not platform:
            return Link("domain", "", host.name, domain, address)
        return Link("no_account", platform, "", domain, address)

    def read_target(self, address: str) -> Link:
        """Where a hop leads. A platform's link is tidied, as it would be had it been shared."""
        link = self.read(address)
        return self.read(tidy(address)) if link.platform else link

    def split(self, address: str) -> tuple[Host, Url]:
        """An address as its platform's module sees it. Both are blank if it is no address."""
        host, _, rest = self._locate(address) or (Host("", ""), "", "")
        return host, Url(host.sub, host.site, rest)

    def _locate(self, text: str) -> tuple[Host, str, str] | None:
        """The host, the address with a scheme, and what follows the host."""
        scheme, slashes, authority, rest = LINK.match(text).groups()  # type: ignore[union-attr]
        if rest[:1] == "\\":
            rest = rest.replace("\\", "/")
        if scheme:
            if "@" in authority:  # credentials are neither sent nor kept
                authority = authority.rpartition("@")[2]
            host = self._host(authority, True)
            return host and (host, f"{scheme.lower()}://{authority}{rest}", rest)
        app, colon, target = text.partition(":")
        if colon and (reader := BY_SCHEME.get(app.lower())):
            return Host("", "", False, reader, "", reader.scheme), text, f"/{target.lstrip('/')}"
        if "@" in authority or " " in rest:
            return None
        host = self._host(authority, bool(slashes))
        return host and (host, f"https://{authority}{rest}", rest)

    def _read_host(self, authority: str, has_scheme: bool) -> Host | None:
        name = hosts.canonical_host(authority)
        if not name:
            return None
        domain = hosts.registrable_domain(name)
        if name in self.own_shorteners and name not in BY_HOST:
            return Host(name, domain, shortens=True)
        if not has_scheme:
            if not hosts.has_public_suffix(name):
                return None
        elif not (self._any_host or hosts.is_dotted(name)):
            return None
        site = name
        while site:
            if reader := BY_HOST.get(site):
                return Host(name, domain, False, reader, name[: -len(site)].rstrip("."), site)
            site = site.partition(".")[2]
        for pattern, reader in BY_PATTERN:
            if match := pattern.fullmatch(name):
                return Host(name, domain, False, reader, match["sub"] or "", match["site"])
        return Host(name, domain, shortens=name in known_shorteners())


def _is_email(text: str) -> bool:
    if text[:7].lower() == "mailto:":
        return True
    match = EMAIL.fullmatch(text)
    host = hosts.canonical_host(match[1]) if match else ""
    # The suffix tells an address from an exported photo, whose name has an @ too.
    return host.endswith((".example", ".test")) or hosts.has_public_suffix(host)


def _shortener_host(text: str) -> str:
    host = hosts.canonical_host(text.strip().split("//")[-1].partition("/")[0])
    if not host:
        raise UsageError(f"--shortener takes a host name such as sho.rt, not {text!r}")
    return host


def _junk_pattern(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.IGNORECASE)
    except re.error as error:
        raise UsageError(
            f"the junk pattern {pattern!r} is no regular expression: {error}"
        ) from None


@cache
def _default() -> Classifier:
    return Classifier()


def classify(line: str | None) -> Link:
    """What one line is, judged offline: see `.status`, `.platform` and `.result`."""
    # An empty cell of a DataFrame is None or NaN.
    return _default().classify(without_passwords(line)) if isinstance(line, str) else NOT_URL
