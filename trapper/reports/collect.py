"""Copy current versions out of the store, into a folder for each collection."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from trapper.errors import UsageError
from trapper.extract.snippet import show_images
from trapper.reports.delivery import MANIFEST, Delivered, Delivery, folders_for, on_disk
from trapper.reports.page_folder import image_name
from trapper.reports.pictures import inert_picture
from trapper.reports.saved import images_of, saved_snippet
from trapper.store import layout
from trapper.store.errors import DamagedFile
from trapper.store.identity import key_parts, without_credentials
from trapper.store.records import Record, SourceState
from trapper.store.store import Store
from trapper.tables.names import safe_name
from trapper.tables.rows import STANDARD_INPUT
from trapper.tables.writer import check_place
from trapper.tracking.lookup import find_state
from trapper.tracking.places import is_within, keep_out_of, require_collection
from trapper.tracking.sources import collection_names

if TYPE_CHECKING:
    from trapper.tables.rows import Table

DEFAULT_FOLDER = "delivery"
NO_COLLECTION = "uncollected"
KEPT = "has been edited, so it was left alone"


@dataclass(frozen=True, slots=True)
class Choices:
    snippet: bool = False
    raw: bool = False
    overwrite: bool = False


class Collected(NamedTuple):
    """One file, or one URL for which there is none."""

    url: str
    collection: str
    outcome: str  # "delivered", "unchanged", "edited" or "failed"
    file: str = ""
    version: int | None = None
    reason: str = ""
    detail: str = ""


def collect(
    store: Store, table: Table | None, folder: str, choices: Choices, collection: str = ""
) -> list[Collected]:
    """Deliver the table's URLs, or every source.

    `collection` stands in for a table's blank cells. Without a table, it picks the sources.
    """
    root = Path(os.path.expanduser(folder))
    keep_out_of(store, root)
    if root.exists() and not root.is_dir():
        raise UsageError(f"{root} is a file; the texts need a folder")
    results: list[Collected] = []
    wanted: defaultdict[str, dict[str, SourceState]] = defaultdict(dict)
    for url, names, state in _requests(store, table, collection):
        if state and state.newest:
            for name in names or state.source.collections or [NO_COLLECTION]:
                wanted[name][state.folder] = state
        elif state:
            results.append(_failed(url, names, "no_version", f"{url} has no saved version yet"))
        else:
            results.append(_failed(url, names, "not_in_store", f"{url} is not in the store"))
    folders = folders_for(root, list(wanted))
    for name, path in folders.items():
        keep_out_of(store, path)
        _protect_inputs(path, wanted[name].values(), table)
    for name, states in wanted.items():
        with closing(Delivery(folders[name], name, overwrite=choices.overwrite)) as delivery:
            for state in states.values():
                results += _deliver(store, state, name, delivery, choices)
            if (result := delivery.write_manifest()) in ("edited", "withheld"):
                results.append(_row("", name, delivery.path(MANIFEST), None, result))
    return results


def _protect_inputs(folder: Path, states: Iterable[SourceState], table: Table | None) -> None:
    names = [source.name for source, _ in table.sources] if table else []
    inputs = ["-" if name == STANDARD_INPUT else name for name in names]
    check_place(folder / MANIFEST, inputs)
    inside = [Path(name).resolve() for name in inputs if is_within(name, folder)]
    stems = tuple(f"{on_disk(_stem(state))}." for state in states) if inside else ()
    for path in inside:
        if path.name.startswith(stems):
            check_place(folder / path.name, inputs)


def _requests(
    store: Store, table: Table | None, collection: str
) -> Iterator[tuple[str, list[str], SourceState | None]]:
    default = [collection] if collection else []
    if table is None:
        require_collection(store, collection)
        for state in store.states(collection=collection):
            yield state.source.url, default, state
        return
    table = table.headed("collection")
    column = table.column("collection", "collections")
    for row in table:
        if row.value:
            names = collection_names(row.cell(column)) or default
            yield without_credentials(row.value), names, find_state(store, row.value)


def _failed(url: str, collections: list[str], reason: str, detail: str) -> Collected:
    return Collected(url, ", ".join(collections), "failed", reason=reason, detail=detail)


def _row(
    url: str, collection: str, path: Path, version: int | None, result: Delivered
) -> Collected:
    row = Collected(url, collection, result, str(path), version)
    if result == "withheld":
        detail = f"{path} {KEPT}. To get the current one, move it or use --overwrite"
        return row._replace(outcome="failed", reason="edited", detail=detail)
    return row._replace(detail=f"{path} {KEPT}") if result == "edited" else row


def _deliver(
    store: Store, state: SourceState, collection: str, delivery: Delivery, choices: Choices
) -> Iterator[Collected]:
    url = state.source.url
    try:
        record = store.record(url, state.newest)
        for name, content, cited in _files(store, state, record, choices):
            result = delivery.put(name, content, _citation(url, record) if cited else None)
            if cited or result == "withheld":
                yield _row(url, collection, delivery.path(name), record.version, result)
    except DamagedFile as error:
        yield _failed(url, [collection], "damaged", f"{url}: {error}")


def _files(
    store: Store, state: SourceState, record: Record, choices: Choices
) -> Iterator[tuple[str, bytes, bool]]:
    """Each file's name and content, and whether the manifest lists it."""
    stem = _stem(state)
    text = store.version_file(record, layout.TEXT) if layout.TEXT in record.files else b""
    if text:
        yield f"{stem}.txt", text, True
    if choices.raw or record.no_text or not text:
        raw = record.raw_name
        yield f"{stem}.{raw}", store.version_file(record, raw), True
    if choices.snippet and layout.SNIPPET in record.files:
        shown = {}
        for image in images_of(state.source, record):
            name = image.filename
            if name and (picture := inert_picture(name, store.image_file(name))):
                shown[image.url] = image_name(name)
                yield shown[image.url], picture.content, False
        yield f"{stem}.html", show_images(saved_snippet(store, record), shown).encode(), True


def _stem(state: SourceState) -> str:
    """From the URL, so that a page keeps its file when its title changes."""
    _, host, _, rest = key_parts(state.source.url)
    words = safe_name(unquote(rest).replace(".", "-"), 60) if rest != "/" else "home"
    return f"{safe_name(host.removeprefix('www.') + '-' + words, 90)}-{state.folder[-10:]}"


def _citation(url: str, record: Record) -> dict[str, object]:
    return {
        "url": url,
        **{name: record.metadata.get(name, "") for name in ("title", "author", "pubdate")},
        "saved": record.exchange.accessed_on,
        "version": record.version,
        "text_hash": record.content_hash,
    }
