"""The store as a WARC 1.1 file that replay tools can open."""

import gzip
import mimetypes
import re
from collections.abc import Iterable
from http.client import responses
from io import BytesIO
from itertools import pairwise
from typing import Any, BinaryIO
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from w3lib.url import safe_url_string
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from trapper.reports.export import Exported
from trapper.reports.saved import images_of
from trapper.store import clock, codec
from trapper.store.errors import DamagedFile
from trapper.store.identity import without_credentials
from trapper.store.layout import RENDERED
from trapper.store.records import Record, SavedImage, Source
from trapper.store.store import Store
from trapper.tables.atomic import replacing
from trapper.version import VERSION

Headers = list[tuple[str, str]]

# A saved body is whole and decoded, so these would mislead a reader under their own names.
WIRE_HEADERS = ("content-encoding", "transfer-encoding", "content-length")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_NOT_IN_HEADER = re.compile(r"[^\t -~]+")
_ABOUT = {
    "software": f"trapper {VERSION}",
    "format": "WARC File Format 1.1",
    "description": "Made from a trapper store. Bodies are decoded, and cookies were never kept. "
    "The headers of redirects and images are reconstructed, and both carry their page's time.",
}


def write_warc(
    store: Store, records: Iterable[tuple[Source, Record, bool]], output: str
) -> Exported:
    with replacing(output) as file:
        warc = _Warc(store, file, compressed=output.lower().endswith(".gz"))
        for source, record, _ in records:
            warc.add_version(source, record)
    return Exported(warc.versions, list(warc.damage))


class _Warc:
    def __init__(self, store: Store, file: BinaryIO, *, compressed: bool) -> None:
        self.versions = 0
        self.damage: dict[str, None] = {}
        self._store, self._file, self._compressed = store, file, compressed
        self._buffer = BytesIO()
        self._writer = WARCWriter(self._buffer, gzip=False, warc_version="1.1")
        self._last_fetch: tuple[str, str] | None = None
        self._page_id = ""
        self._images: dict[tuple[str, str], tuple[str, str]] = {}  # URL, file: digest, time
        about = self._writer.create_warcinfo_record("", _ABOUT)
        for run in store.runs(1):  # dated as the store is, so that two exports have one hash
            for name, value in _fields("warcinfo", run.started or clock.now()).items():
                about.rec_headers.replace_header(name, value)
        self._write(about)

    def add_version(self, source: Source, record: Record) -> None:
        exchange = record.exchange
        url, at = _address(exchange.final_url), exchange.accessed_on
        label = f"{record.url} {record.version}"
        # A version that was read again from the same body is not another visit.
        if (record.url, at) != self._last_fetch or record.cause == "site":
            if (raw := self._read(record, record.raw_name)) is None:
                return
            self._last_fetch, self._page_id = (record.url, at), _record_id(f"{label} page", at)
            self._add_redirects(record, label)
            self._add_response(f"{label} page", url, at, exchange.status, exchange.headers, raw)
        about_page = {"WARC-Refers-To": self._page_id}
        if RENDERED in record.files and (dom := self._read(record, RENDERED)) is not None:
            kind = "text/html; charset=utf-8"
            self._add(f"{label} dom", "resource", f"urn:rendered:{url}", at, dom, kind)
        for image in images_of(source, record):
            if image.filename:
                self._add_image(f"{label} {image.url}", image, at)
        facts = codec.dump_record(record)
        address = f"urn:record:{url}"  # under the page's own, pywb would replay it as the page
        self._add(f"{label} record", "metadata", address, at, facts, "application/json", about_page)
        self.versions += 1

    def _add_redirects(self, record: Record, label: str) -> None:
        exchange = record.exchange
        addresses = [*(_address(hop.url) for hop in exchange.hops), _address(exchange.final_url)]
        last_visit = {address: number for number, address in enumerate(addresses)}
        for number, (address, target) in enumerate(pairwise(addresses)):
            if last_visit[address] == number:  # a detour that sets a cookie would replay as a loop
                status = exchange.hops[number].status
                status = status if 300 <= status < 400 else 302  # the page itself sent us on
                name, headers = f"{label} hop {number}", [("Location", target)]
                self._add_response(name, address, exchange.accessed_on, status, headers, b"")

    def _add_image(self, name: str, image: SavedImage, at: str) -> None:
        url = _address(image.url)
        kind = image.content_type or mimetypes.guess_type(image.filename)[0]
        headers = [("Content-Type", kind or "application/octet-stream")]
        if earlier := self._images.get((url, image.filename)):
            digest, first = earlier
            http, fields = _http(200, headers), _fields(name, at)
            self._write(self._writer.create_revisit_record(url, digest, url, first, http, fields))
            return
        try:
            body = self._store.image_file(image.filename)
        except DamagedFile as error:
            self.damage[error.path] = None
            return
        self._images[url, image.filename] = (
            self._add_response(name, url, at, 200, headers, body),
            at,
        )

    def _add_response(
        self, name: str, url: str, at: str, status: int, headers: Headers, body: bytes
    ) -> str:
        """Returns the digest of the body."""
        kept = [
            (f"X-Archive-Orig-{field}" if field.lower() in WIRE_HEADERS else field, value)
            for field, value in headers
        ]
        http = _http(status, [*kept, ("Content-Length", str(len(body)))])
        record = self._writer.create_warc_record(
            url, "response", BytesIO(body), len(body), "", _fields(name, at), http_headers=http
        )
        self._write(record)
        return str(record.rec_headers.get_header("WARC-Payload-Digest"))

    def _add(
        self,
        name: str,
        record_type: str,
        url: str,
        at: str,
        body: bytes,
        content_type: str,
        more: dict[str, str] | None = None,
    ) -> None:
        fields = _fields(name, at) | (more or {})
        create = self._writer.create_warc_record
        self._write(create(url, record_type, BytesIO(body), len(body), content_type, fields))

    def _read(self, record: Record, name: str) -> bytes | None:
        try:
            return self._store.version_file(record, name)
        except DamagedFile as error:
            self.damage[error.path] = None
            return None

    def _write(self, record: Any) -> None:
        """warcio's own compression is fixed at the slowest level."""
        self._buffer.seek(0)
        self._buffer.truncate()
        self._writer.write_record(record)
        content = self._buffer.getvalue()
        self._file.write(gzip.compress(content, 4, mtime=0) if self._compressed else content)


def _record_id(name: str, at: str) -> str:
    """The same in every export, so that a record can be cited."""
    return f"<{uuid5(NAMESPACE_URL, ascii((name, at))).urn}>"


def _fields(name: str, at: str) -> dict[str, str]:
    return {"WARC-Record-ID": _record_id(name, at), "WARC-Date": at}


def _http(status: int, headers: Headers) -> Any:
    lines = [(name, _ascii(value)) for name, value in headers if _HEADER_NAME.fullmatch(name)]
    return StatusAndHeaders(f"{status} {responses.get(status, 'Unknown')}", lines, "HTTP/1.1")


def _ascii(text: str) -> str:
    return _NOT_IN_HEADER.sub(lambda match: quote(match[0], errors="replace"), text)


def _address(url: str) -> str:
    """As a browser asks for it."""
    url = without_credentials(url).partition("#")[0]
    try:
        return safe_url_string(url)
    except ValueError:
        return _ascii(url).replace(" ", "%20")
