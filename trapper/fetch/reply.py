"""One answer from a server."""

from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import quote, urljoin

from scrapy.http import Response

from trapper.errors import RowFailure
from trapper.store.records import Exchange, Hop

REDIRECTS = frozenset({301, 302, 303, 307, 308})
PRINTABLE_ASCII = "".join(map(chr, range(0x20, 0x7F)))


@dataclass(slots=True)
class Reply:
    url: str  # as requested, without credentials
    response: Response
    hops: list[Hop] = field(default_factory=list)  # the redirects that led here
    _headers: dict[str, list[bytes]] = field(init=False, repr=False)  # by lower-case name

    def __post_init__(self) -> None:
        headers = dict.items(self.response.headers)
        self._headers = {name.decode("latin-1").lower(): values for name, values in headers}

    @property
    def status(self) -> int:
        return self.response.status

    @property
    def is_whole_page(self) -> bool:
        """Not 202, which bot checks answer with, nor 204 and 206."""
        return self.status in (200, 201, 203)

    @property
    def body(self) -> bytes:
        return self.response.body

    @property
    def content_type(self) -> str:
        return self.header("Content-Type")

    def header(self, name: str) -> str:
        values = self._headers.get(name.lower())
        return _text(values[-1]) if values else ""

    def header_values(self, name: str) -> list[str]:
        return [_text(value) for value in self._headers.get(name.lower(), ())]

    def header_time(self, name: str) -> float | None:
        try:
            parts = parsedate_tz(self.header(name))
            return mktime_tz(parts) if parts else None
        except ValueError, OverflowError:
            return None

    def public_headers(self) -> list[tuple[str, str]]:
        """The headers that may be stored: a cookie can be the user's session."""
        return [
            (_text(name), _text(value))
            for name, values in self.response.headers.items()
            if b"cookie" not in name.lower() and b"auth" not in name.lower()
            for value in values
        ]

    def exchange(self, accessed_on: str) -> Exchange:
        return Exchange(accessed_on, self.url, self.status, self.public_headers(), self.hops)

    def validators(self) -> tuple[str, str]:
        """ETag and Last-Modified, unless they could stand for a later edit too."""
        modified, served = self.header_time("Last-Modified"), self.header_time("Date")
        # Both count whole seconds on most servers, and this second is not over.
        if modified and served and modified >= served:
            return "", ""
        etag, last_modified = self.header("ETag"), self.header("Last-Modified")
        return (etag, last_modified) if (etag + last_modified).isprintable() else ("", "")

    def redirect(self) -> str:
        """Where an HTTP redirect leads, or ""."""
        return self.location() if self.status in REDIRECTS else ""

    def location(self) -> str:
        """The Location header as an absolute URL, whatever the status, or ""."""
        if not (raw := (self._headers.get("location") or [b""])[-1].strip()):
            return ""
        try:
            target = raw.decode()
        except UnicodeDecodeError:
            target = quote(raw, safe=PRINTABLE_ASCII)
        try:
            return (
                target if target.startswith(("http://", "https://")) else urljoin(self.url, target)
            )
        except ValueError:
            raise RowFailure("bad_redirect", f"cannot read the redirect to {target}") from None


def _text(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace")
