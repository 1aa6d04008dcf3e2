"""From a reading to the files and record of a version, and back to the body it was read from."""

from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256

from trapper.extract.body import Body, rendered_body
from trapper.extract.reading import EXTRACTOR_VERSION, Reading
from trapper.extract.snippet import show_images
from trapper.scope import Scope
from trapper.store import layout, text_file
from trapper.store.records import Cause, Entry, Exchange, Record, SavedImage, Source, SourceState
from trapper.store.store import Store

STORE_ROOT = "../../../../"  # from pages/<host>/<source>/<number>/
NOT_FETCHED = "not_fetched"


@dataclass(slots=True)
class Draft:
    """A version that is not saved yet."""

    cause: Cause
    exchange: Exchange
    raw: bytes
    rendered: bytes | None
    reading: Reading
    images: dict[str, SavedImage] = field(default_factory=dict)  # by URL
    raw_hash: str = ""  # if it is known

    def text_file(self) -> bytes:
        read = self.reading
        content = text_file.compose(read.text, read.links, read.images, read.media, read.notes)
        return content.encode(errors="replace")


@lru_cache(maxsize=256)
def basis_of(scope: Scope, extractor: int = EXTRACTOR_VERSION) -> str:
    """Two fingerprints can be compared when they have the same basis."""
    parts = (extractor, scope.opening, scope.middle, scope.closing, scope.selector)
    return sha256(ascii(parts).encode()).hexdigest()[:12]


def is_comparable(source: Source, state: SourceState) -> bool:
    """Whether the current version stands as today's phrases and extractor would read it."""
    basis = state.last_good.basis if state.last_good else basis_of(state.scope, state.extractor)
    return bool(state.version) and basis == basis_of(source.scope)


def body_of(exchange: Exchange, raw: bytes, rendered: bytes | None = None) -> Body:
    asked = exchange.hops[0].url if exchange.hops else exchange.final_url
    if rendered is not None:
        return rendered_body(rendered, asked, exchange.final_url)
    types = [value for name, value in exchange.headers if name.lower() == "content-type"]
    return Body(raw, types[-1] if types else "", asked, exchange.final_url)


@dataclass(slots=True)
class Saved:
    """A version as the store has it."""

    record: Record
    raw: bytes
    rendered: bytes | None
    text_file: bytes


def load_version(store: Store, url: str, number: int) -> Saved:
    """Raises DamagedFile."""
    record = store.record(url, number)

    def read(name: str) -> bytes | None:
        return store.version_file(record, name) if name in record.files else None

    raw, text = read(record.raw_name) or b"", read(layout.TEXT) or b""
    return Saved(record, raw, read(layout.RENDERED), text)


def version_entry(source: Source, state: SourceState, number: int, draft: Draft) -> Entry:
    reading = draft.reading
    images = [
        draft.images.get(url) or SavedImage(url, reason=NOT_FETCHED) for url in reading.images
    ]
    raw_name = f"raw.{reading.suffix}"
    files = {raw_name: draft.raw}
    if draft.rendered is not None:
        files[layout.RENDERED] = draft.rendered
    if reading.snippet:
        shown = {image.url: STORE_ROOT + image.filename for image in images if image.filename}
        files[layout.SNIPPET] = show_images(reading.snippet, shown).encode(errors="replace")
    if reading.kind != "file":
        files[layout.TEXT] = draft.text_file()
    files |= {f"table-{n}.csv": table for n, table in enumerate(reading.tables, 1)}
    record = Record(
        url=source.url,
        version=number,
        cause=draft.cause,
        first_saved=state.first_saved or draft.exchange.accessed_on,
        exchange=draft.exchange,
        kind=reading.kind,
        content_hash=reading.fingerprint,
        extractor=EXTRACTOR_VERSION,
        scope=source.scope,
        files={},
        metadata=reading.metadata,
        links=reading.links,
        images=images,
        media=reading.media,
        no_text=reading.no_text,
    )
    return Entry(source.url, record=record, files=files, hashes={raw_name: draft.raw_hash})
