"""Additions to the index. Each can be applied twice, so a commit and a rebuild may overlap."""

from trapper.store import codec, layout
from trapper.store.database import Database, Row
from trapper.store.records import Check, Record, Source
from trapper.store.words import fold

_SOURCE = """INSERT INTO sources (folder, source, tracked, collections) VALUES (?, ?, ?, ?)
    ON CONFLICT (folder) DO UPDATE
    SET source = excluded.source, tracked = excluded.tracked, collections = excluded.collections"""
_CURRENT = "UPDATE sources SET version = ?, summary = ? WHERE folder = ? AND version < ?"
_NUMBERED = "UPDATE sources SET numbered = ? WHERE folder = ? AND numbered < ? AND version < ?"
_CHECK = """UPDATE sources SET last_check = ?, failures = ?, checked_at = ?, place = ?,
    good_checks = ? + CASE COALESCE(?, good_version) WHEN good_version THEN good_checks ELSE 0 END,
    good_version = COALESCE(?, good_version), last_good = COALESCE(?, last_good)
    WHERE folder = ? AND place < ?"""
_EVENT = "INSERT INTO events VALUES (?, ?, ?) ON CONFLICT DO NOTHING"


def json_text(value: object) -> str:
    return codec.dump(value).decode()


def collection_mark(name: str) -> str:
    """How a name stands in the `collections` column, where no other can contain it."""
    return f"\n{json_text(name)}\n"


class Changes:
    def __init__(self) -> None:
        self._rows: dict[str, list[Row]] = {
            sql: [] for sql in (_SOURCE, _CURRENT, _NUMBERED, _CHECK, _EVENT)
        }
        self._versions: list[tuple[str, int, str, bytes]] = []

    def source(self, folder: str, source: Source) -> None:
        collections = "".join(map(collection_mark, source.collections))
        self._rows[_SOURCE].append((folder, json_text(source), int(source.tracked), collections))

    def version(self, folder: str, record: Record, text: str) -> None:
        title, accessed_on = record.metadata.get("title", ""), record.exchange.accessed_on
        summary = {
            "content_hash": record.content_hash,
            "extractor": record.extractor,
            "scope": record.scope,
            "title": title,
            "kind": record.kind,
            "first_saved": record.first_saved,
            "accessed_on": accessed_on,
            "rendered": layout.RENDERED in record.files,
            "missing_images": [image.url for image in record.images if not image.filename],
        }
        self._rows[_CURRENT].append((record.version, json_text(summary), folder, record.version))
        self._versions.append((folder, record.version, accessed_on, fold(f"{title}\n{text}")))

    def number_used(self, folder: str, number: int) -> None:
        """A version had this number, though its record may be damaged or lost."""
        self._rows[_NUMBERED].append((number, folder, number, number))

    def check(self, folder: str, check: Check, run_id: str, number: int) -> None:
        line, place = json_text(check), f"{run_id[:22]}/{number:010}"
        if check.good:
            failures, tries, seen, good = 0, 1, check.version or 0, line
        else:
            failures, tries, seen, good = check.failures_before + 1, 0, None, None
        self._rows[_CHECK].append(
            (line, failures, check.at, place, tries, seen, seen, good, folder, place)
        )
        if check.outcome != "unchanged" or check.failures_before or check.capture:
            self._rows[_EVENT].append((folder, place, line))

    def apply(self, database: Database) -> None:
        database.add_versions(self._versions)
        for sql, rows in self._rows.items():
            if rows:
                database.write(sql, rows)
