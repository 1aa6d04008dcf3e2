"""A URL made ready to send."""

import re
from base64 import b64encode
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes, urlsplit

from w3lib.url import safe_url_string

from trapper.errors import RowFailure
from trapper.urls import check_length, page_url, split_site

UNSEEN = re.compile(r"[\t\r\n]")
KEPT = "%/:?#[]@!$&'()*+,;="


class Target(NamedTuple):
    url: str  # percent-encoded, without credentials
    scheme: str
    host: str
    port: int | None
    authorization: str  # from `user:password@`

    @property
    def origin(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}" if self.port else f"{self.scheme}://{host}"


def target_of(url: str) -> Target:
    check_length(url)
    start, rest = split_site(UNSEEN.sub("", url))
    try:
        site = _site(start)
        return Target(site.url + quote(rest, safe=KEPT), *site[1:])
    except ValueError:
        raise RowFailure("bad_url", "this is not a valid web address") from None


@lru_cache(maxsize=4096)
def _site(start: str) -> Target:
    parts = urlsplit(safe_url_string(page_url(start)))
    credentials, at, place = parts.netloc.rpartition("@")
    authorization = ""
    if at:
        pair = unquote_to_bytes(credentials if ":" in credentials else f"{credentials}:")
        authorization = f"Basic {b64encode(pair).decode()}"
    host = (parts.hostname or "").rstrip(".")
    return Target(f"{parts.scheme}://{place}", parts.scheme, host, parts.port, authorization)
