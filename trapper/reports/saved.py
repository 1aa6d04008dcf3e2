"""What the reports need to know of a source, and its files checked against their hashes."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from trapper.reports.times import day
from trapper.store import layout
from trapper.store.records import Record, SavedImage, Source, SourceState
from trapper.store.store import Store
from trapper.store.text_file import clean_text, notes


@dataclass(slots=True)
class Listed:
    """A row of an index page."""

    url: str
    state: str
    facts: str
    title: str = ""
    page: str = ""  # relative to the index
    collections: list[str] = field(default_factory=list)


class SavedVersion(NamedTuple):
    record: Record
    text: str
    snippet: str
    notes: str = ""

    @property
    def watched_text(self) -> str:
        return f"{self.text}\n\n{self.notes}" if self.notes else self.text


def page_stem(state: SourceState) -> str:
    """Readable, safe on every system, and different for every source."""
    return state.folder.removeprefix(f"{layout.PAGES}/").replace("/", "-")


def title_of(record: Record) -> str:
    return record.metadata.get("title", "").strip() or record.url


def trouble(state: SourceState) -> tuple[str, str]:
    """`gone` or `failing`, and the same in words; both are empty if the last check was good."""
    check = state.last_check
    if not check or check.good or not state.source.tracked:
        return "", ""
    name = "gone" if check.outcome == "gone" else "failing"
    why = (check.detail or check.reason or name).rstrip(".")
    run = f"{state.failures:,} checks in a row, up to " if state.failures > 1 else ""
    return name, f"{why} ({run}{day(check.at)})"


def images_of(source: Source, record: Record) -> list[SavedImage]:
    """A record never changes, so an image that a later run saved is noted with the source."""
    return [
        replace(image, filename=late, reason="")
        if not image.filename and (late := source.late_images.get(image.url))
        else image
        for image in record.images
    ]


def saved_text(store: Store, record: Record) -> str:
    return clean_text(_text_file(store, record, layout.TEXT))


def saved_snippet(store: Store, record: Record) -> str:
    return _text_file(store, record, layout.SNIPPET)


def read_version(store: Store, record: Record) -> SavedVersion:
    content = _text_file(store, record, layout.TEXT)
    return SavedVersion(record, clean_text(content), saved_snippet(store, record), notes(content))


def _text_file(store: Store, record: Record, name: str) -> str:
    content = store.version_file(record, name) if name in record.files else b""
    return content.decode(errors="replace")
