"""What the diffs and the site both need to know of a source."""

from dataclasses import dataclass, field

from trapper.reports.rendering import day
from trapper.store import layout
from trapper.store.errors import DamagedFile
from trapper.store.records import Record, SourceState
from trapper.store.store import Store
from trapper.store.text_file import clean_text


@dataclass(slots=True)
class Listed:
    """A row of an index page."""

    url: str
    state: str
    facts: str
    title: str = ""
    page: str = ""  # relative to the index
    collections: list[str] = field(default_factory=list)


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


def read_saved(store: Store, record: Record, name: str) -> str:
    """Raises DamagedFile unless the file is as it was saved: damage must not pass for an edit."""
    if name not in record.files:
        return ""
    path = store.path(record.url, record.version, name)
    return _whole(store, path, record.files[name]).decode(errors="replace")


def saved_text(store: Store, record: Record) -> str:
    return clean_text(read_saved(store, record, layout.TEXT))


def saved_image(store: Store, filename: str) -> bytes | None:
    try:
        return _whole(store, filename, layout.media_hash(filename))
    except DamagedFile:
        return None


def _whole(store: Store, path: str, promised_hash: str | None) -> bytes:
    content = store.read(path)
    if layout.file_hash(content) != promised_hash:
        raise DamagedFile(path, "not as it was saved")
    return content
