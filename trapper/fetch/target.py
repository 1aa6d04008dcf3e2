"""A URL made ready to send."""

from base64 import b64encode
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit

from w3lib.url import safe_url_string

from trapper.errors import RowFailure
from trapper.urls import page_url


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
    try:
        safe = safe_url_string(page_url(url))
        parts = urlsplit(safe)
        port = parts.port
    except ValueError:
        raise RowFailure("bad_url", "this is not a valid web address") from None
    credentials, at, place = parts.netloc.rpartition("@")
    authorization = ""
    if at:
        safe = parts._replace(netloc=place).geturl()
        pair = unquote_to_bytes(credentials if ":" in credentials else f"{credentials}:")
        authorization = f"Basic {b64encode(pair).decode()}"
    return Target(safe, parts.scheme, (parts.hostname or "").rstrip("."), port, authorization)
