"""The store's records as rows: one for each version."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from trapper.errors import UsageError
from trapper.reports.saved import images_of
from trapper.store import layout
from trapper.store.records import Record, Source
from trapper.store.store import Store
from trapper.tables.writer import SUFFIXES, check_output, check_place, open_writer
from trapper.tracking.places import keep_out_of, require_collection

WARC_SUFFIXES = (".warc", ".warc.gz")
METADATA = ("title", "author", "pubdate", "site_name")
COLUMNS = (
    *("url", "version", "current", "cause", "first_saved", "accessed_on"),
    *METADATA,
    *("collections", "tracked", "kind", "final_url", "http_status", "text_hash", "raw_hash"),
    *("filename_full", "filename_snippet", "filename_text", "filename_rendered", "filename_record"),
    *("images", "opening", "middle", "closing", "selector", "no_text", "metadata"),
)


@dataclass(slots=True)
class Exported:
    versions: int = 0
    damage: list[str] = field(default_factory=list)  # files of the store that were left out


def export(
    store: Store, output: str | None, *, current_only: bool = False, collection: str = ""
) -> Exported:
    """Write a table or a WARC, by the suffix of `output`. Without one, CSV is printed."""
    keep_out_of(store, output)
    require_collection(store, collection)
    records = store.records(current_only=current_only, collection=collection)
    exported = Exported()
    if output and output.lower().endswith(WARC_SUFFIXES):
        from trapper.reports.warc import write_warc

        check_place(output, [])
        exported = write_warc(store, records, output)
    else:
        if output and "." in output and not output.lower().endswith(SUFFIXES):
            endings = ", ".join(SUFFIXES + WARC_SUFFIXES)
            raise UsageError(f"{output}: the output's name must end in one of {endings}")
        check_output(output, [])
        with open_writer(output, COLUMNS) as writer:
            for version in records:
                writer.write(list(version_row(*version).values()))
                exported.versions += 1
    exported.damage += sorted(store.damaged)
    return exported


def export_rows(
    store: Store, *, current_only: bool = False, collection: str = ""
) -> Iterator[dict[str, object]]:
    require_collection(store, collection)
    for source, record, current in store.records(current_only=current_only, collection=collection):
        yield version_row(source, record, current)


def version_row(source: Source, record: Record, current: bool) -> dict[str, object]:
    """Its keys are `COLUMNS`, in that order."""
    folder = f"{layout.source_folder(source.url)}/{record.version}"
    raw, scope = record.raw_name, record.scope

    def path(name: str) -> str:
        return f"{folder}/{name}" if name in record.files else ""

    return {
        "url": source.url,
        "version": record.version,
        "current": current,
        "cause": record.cause,
        "first_saved": record.first_saved,
        "accessed_on": record.exchange.accessed_on,
        **{name: record.metadata.get(name, "") for name in METADATA},
        "collections": source.collections,
        "tracked": source.tracked,
        "kind": record.kind,
        "final_url": record.exchange.final_url,
        "http_status": record.exchange.status,
        "text_hash": record.content_hash,
        "raw_hash": record.files.get(raw, ""),
        "filename_full": path(raw),
        "filename_snippet": path(layout.SNIPPET),
        "filename_text": path(layout.TEXT),
        "filename_rendered": path(layout.RENDERED),
        "filename_record": f"{folder}/{layout.RECORD}",
        "images": [{"url": i.url, "filename": i.filename} for i in images_of(source, record)],
        "opening": scope.opening,
        "middle": scope.middle,
        "closing": scope.closing,
        "selector": scope.selector,
        "no_text": record.no_text,
        "metadata": record.metadata,
    }
