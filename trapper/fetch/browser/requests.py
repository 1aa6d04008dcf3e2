"""One request of a page, and whether it is worth sending."""

import re
from base64 import b64decode
from dataclasses import dataclass
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from trapper.urls import host_of

Kind = Literal["page", "frame", "script", "style", "data", "image", "needless"]

KINDS: dict[str, Kind] = {
    "Document": "frame",
    "Script": "script",
    "Other": "script",  # a worker's
    "Stylesheet": "style",
    "XHR": "data",
    "Fetch": "data",
    "Preflight": "data",
    "Image": "image",
}
# They add nothing to read, count a visit that nobody made, and are often blocked.
COUNTERS_AND_ADVERTS = (
    "adnxs.com",
    "amazon-adsystem.com",
    "api.segment.io",
    "bat.bing.com",
    "chartbeat.net",
    "clarity.ms",
    "cloudflareinsights.com",
    "criteo.com",
    "doubleclick.net",
    "google-analytics.com",
    "analytics.google.com",
    "googleadservices.com",
    "googlesyndication.com",
    "googletagmanager.com",
    "hotjar.com",
    "ingest.sentry.io",
    "mc.yandex.ru",
    "nr-data.net",
    "outbrain.com",
    "quantserve.com",
    "scorecardresearch.com",
    "taboola.com",
)
CACHE_BUSTER = re.compile(rb"\b(?:1\d{9}|1\d{12}|0\.\d{6,})\b")  # the time, or a random fraction


@dataclass(frozen=True)
class PageRequest:
    id: str
    kind: Kind
    method: str
    url: str
    headers: dict[str, str]
    body: bytes

    @classmethod
    def from_event(cls, event: dict[str, Any], main_frame: str) -> Self:
        """From the DevTools protocol's `Fetch.requestPaused`."""
        request = event["request"]
        headers = {
            name.title(): value
            for name, value in request["headers"].items()
            # trapper describes itself here as it did when it asked for the page.
            if not name.lower().startswith(("accept-language", "sec-ch-ua"))
        }
        kind = KINDS.get(event["resourceType"], "needless")
        accept = headers.get("Accept", "")
        if accept == "text/event-stream" or "prefetch" in headers.get("Sec-Purpose", ""):
            kind = "needless"
        elif event["resourceType"] == "Other" and accept.startswith("image/"):
            kind = "image"  # the icon
        elif kind == "frame" and event["frameId"] == main_frame:
            kind = "page"
        parts = (part.get("bytes", "") for part in request.get("postDataEntries", ()))
        body = b"".join(map(b64decode, parts))
        return cls(event["requestId"], kind, request["method"], request["url"], headers, body)

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def place(self) -> str:
        """Without the query, which can hold a token."""
        return self.host + urlsplit(self.url).path

    @property
    def question(self) -> int:
        """Equal for requests that ask the same again."""
        address, _, query = self.url.partition("?")
        details = CACHE_BUSTER.sub(b"", b"%b %b" % (query.encode(), self.body))
        return hash((self.method, address, details))

    def is_among(self, places: tuple[str, ...]) -> bool:
        """Each is a host, which includes its subdomains, with or without the start of a path."""
        host, path = f".{self.host}", urlsplit(self.url).path
        return any(
            host.endswith(f".{name.lower()}") and path.startswith(slash + start)
            for name, slash, start in (place.partition("/") for place in places)
        )
