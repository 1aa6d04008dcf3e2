"""URLs as users type them."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from trapper.errors import RowFailure

MAX_URL_LENGTH = 32_768
# "example.org:8080/x" has a port, not a scheme.
SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:[/?#]|$))")
SITE = re.compile(r"\A((?:(?:[^/?#:]*:)?//)?[^/?#]*)")


def with_scheme(url: str) -> str:
    return url if SCHEME.match(url) else f"https://{url.removeprefix('//')}"


def host_of(url: str) -> str:
    """The host in lower case and punycode, or "" when there is none."""
    return _host_in(split_site(url)[0])


def split_site(url: str) -> tuple[str, str]:
    """A URL up to the end of its host and port, and the rest."""
    _, site, rest = SITE.split(url.strip(), 1)
    return site, rest


@lru_cache(maxsize=4096)
def _host_in(site: str) -> str:
    try:
        host = (urlsplit(with_scheme(site)).hostname or "").rstrip(".")
        if host.isascii():
            return host
        # As it is sent: Python's own codec would turn faß.de into fass.de, another's domain.
        from w3lib.url import safe_url_string

        return urlsplit(safe_url_string(f"http://{host}")).hostname or ""
    except ValueError:
        return ""


def check_length(url: str) -> None:
    if len(url) > MAX_URL_LENGTH:
        raise RowFailure("url_too_long", f"the URL has more than {MAX_URL_LENGTH:,} characters")


def page_url(typed: str) -> str:
    """The address to fetch for what a user typed in a URL cell."""
    if not typed:
        raise RowFailure("no_url", "the row has no URL")
    check_length(typed)
    url = with_scheme(typed)
    if not url.lower().startswith(("http://", "https://")):
        raise RowFailure("unsupported_scheme", "only http and https addresses are fetched")
    host = host_of(url)
    guessed = url != typed and (("." not in host and host != "localhost") or _is_email(typed))
    if not re.fullmatch(r"[\w.:-]+", host) or guessed or not _has_valid_port(url):
        raise RowFailure("bad_url", "this is not a web address")
    return url


def _is_email(typed: str) -> bool:
    return "@" in typed and "/" not in typed


def _has_valid_port(url: str) -> bool:
    try:
        return urlsplit(url).port != 0
    except ValueError:
        return False
