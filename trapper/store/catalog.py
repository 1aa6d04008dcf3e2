"""The index: made from the files, rebuilt when it is missing, damaged or out of date."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import batched
from threading import RLock
from typing import Any

import orjson

from trapper.store import codec, layout, pages, runs
from trapper.store.changes import Changes, collection_mark
from trapper.store.database import SCHEMA_VERSION, Database, Row
from trapper.store.errors import DamagedFile, DamagedIndex, StoreUnwritable
from trapper.store.files import Files
from trapper.store.records import Check, Record, Run, Source, SourceState
from trapper.store.sqlite import ScratchDatabase

PAGE = 500  # rows a query
_STATE = """SELECT folder, source, version, summary, numbered, last_check, last_good,
    good_version, good_checks, failures FROM sources"""
_RUN = "INSERT INTO runs VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET settled = excluded.settled"
IN_COLLECTION = "replace(sources.collections, ?, '') <> sources.collections"


class Catalog:
    def __init__(self, database: Database, files: Files, store_id: str) -> None:
        self.database = database
        self.unwritable: StoreUnwritable | None = None  # why this index is only a stand-in
        self._files = files
        self._identity = (store_id, SCHEMA_VERSION)
        self.store_id = store_id
        self._repairing = RLock()
        self._repairs = 0

    def read[T](self, sql: str, parameters: Row, convert: Callable[[Row], T]) -> list[T]:
        def attempt() -> list[T]:
            rows = self.database.rows(sql, parameters)
            try:
                return [convert(row) for row in rows]
            except (ValueError, TypeError) as error:
                raise DamagedIndex(f"The index is damaged ({error}).") from error

        return self._repairing_once(attempt)

    def write(self, work: Callable[[Database], None]) -> None:
        def attempt() -> None:
            with self.database.transaction():
                work(self.database)

        self._repairing_once(attempt)

    def check(self) -> None:
        """Look for damage everywhere, and rebuild if there is any."""
        self._repairing_once(lambda: self.database.check())

    def state(self, folder: str) -> SourceState | None:
        return next(iter(self.read(f"{_STATE} WHERE folder = ?", [folder], _state)), None)

    def states(
        self, collection: str = "", tracked_only: bool = False, checked_before: str = ""
    ) -> Iterator[SourceState]:
        filters: dict[str, Any] = {"folder > ?": ""}
        if collection:
            filters[IN_COLLECTION] = collection_mark(collection)
        if tracked_only:
            filters["tracked = ?"] = 1
        if checked_before:
            filters["checked_at < ?"] = checked_before
        sql = f"{_STATE} WHERE {' AND '.join(filters)} ORDER BY folder LIMIT {PAGE}"
        while found := self.read(sql, list(filters.values()), _state):
            filters["folder > ?"] = found[-1].folder
            yield from found

    def rows_for(self, columns: str, table: str, folders: Iterable[str]) -> Iterator[Row]:
        """Each of these sources' rows in a table, as its folder and then `columns`."""
        for batch in batched(folders, PAGE, strict=False):
            marks = ",".join("?" * len(batch))
            sql = f"SELECT folder, {columns} FROM {table} WHERE folder IN ({marks})"
            yield from self.read(sql, batch, tuple)

    def version_numbers(self, folders: list[str]) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {folder: [] for folder in folders}
        for folder, version in sorted(map(tuple, self.rows_for("version", "versions", folders))):
            numbers[folder].append(version)
        return numbers

    def events(self, folder: str) -> list[Check]:
        sql = """SELECT place, line FROM events WHERE folder = ? UNION
            SELECT place, last_check FROM sources WHERE folder = ? AND place <> '' ORDER BY 1"""
        return self.read(sql, [folder, folder], lambda row: codec.load(Check, row[1]))

    def open_runs(self) -> list[str]:
        return self.read("SELECT id FROM runs WHERE settled = 0 ORDER BY id", (), lambda r: r[0])

    def newest_run(self) -> str:
        return self.read("SELECT MAX(id) FROM runs", (), lambda row: row[0] or "")[0]

    def note_run(self, run: Run, *, settled: bool) -> None:
        self.write(lambda database: database.write(_RUN, [(run.id, int(settled))]))

    def forget_run(self, run_id: str) -> None:
        self.write(lambda database: database.write("DELETE FROM runs WHERE id = ?", [[run_id]]))

    def is_current(self) -> bool:
        """Whether the index was built for this store and has seen all its runs, and no others."""
        try:
            if self.database.rows("SELECT * FROM built") != [self._identity]:
                return False
            # A run enters the index before it has files and is settled after, hence this order.
            settled = {
                row[0] for row in self.database.rows("SELECT id FROM runs WHERE settled = 1")
            }
            present = set(runs.run_ids(self._files))
            return settled <= present <= {r[0] for r in self.database.rows("SELECT id FROM runs")}
        except DamagedIndex:
            return False

    def rebuild(self, *, unless_current: bool = False) -> None:
        try:
            self._fill(unless_current)
        except DamagedIndex:
            self.database.discard()
            self._fill(unless_current)

    def stand_in(self, reason: StoreUnwritable, copy: Database | None = None) -> None:
        """Go on reading a store whose index cannot be written."""
        self.database.close()
        self.unwritable = reason
        if copy:
            self.database = copy
            with suppress(StoreUnwritable):
                if self.is_current():
                    return
            copy.close()
        self.database = ScratchDatabase()
        self.rebuild()

    def catch_up(self, run_id: str, folders: set[str]) -> None:
        """Index what a run that was cut short logged, and these sources as their files stand."""
        for batch in batched(runs.read_checks(self._files, run_id), PAGE, strict=False):
            seen = {layout.source_folder(check.url): check.version or 0 for _, check in batch}
            known = {row[0]: row[1] for row in self.rows_for("version", "sources", seen)}
            folders |= {folder for folder in seen if seen[folder] > known.get(folder, -1)}
        listed = ((folder, pages.names_in(self._files, folder)) for folder in sorted(folders))
        for sources in batched(listed, PAGE, strict=False):
            self.write(partial(self._add_sources, sources))
        self.write(partial(self._add_checks, run_id))

    def _repairing_once[T](self, attempt: Callable[[], T]) -> T:
        repairs = self._repairs
        try:
            return attempt()
        except DamagedIndex:
            with self._repairing:
                if repairs == self._repairs:  # or else another thread has just done it
                    try:
                        self.database.discard()
                        self.rebuild()
                    except StoreUnwritable as error:
                        self.stand_in(error)
                    self._repairs += 1
            return attempt()

    def _fill(self, unless_current: bool) -> None:
        database = self.database
        with database.transaction(alone=True):
            if unless_current and self.is_current():  # another process got there first
                return
            database.clear()
            # Read first: a run that ends during the rebuild must not pass for fully indexed.
            found = runs.run_ids(self._files)
            database.write(_RUN, list(self._files.each(self._read_run, found)))
            self._add_sources(pages.source_folders(self._files), database)
            for run_id in found:
                self._add_checks(run_id, database)
            database.write("INSERT INTO built VALUES (?, ?)", [self._identity])

    def _read_run(self, run_id: str) -> Row:
        run = runs.read_run(self._files, run_id)
        return run_id, int(runs.is_settled(self._files, run))

    def _add_sources(self, folders: Iterable[tuple[str, list[str]]], database: Database) -> None:
        ours = (found for found in folders if layout.is_source_folder(found[0]))
        for changes in self._files.each(self._read_source, ours):
            changes.apply(database)

    def _read_source(self, found: tuple[str, list[str]]) -> Changes:
        folder, names = found
        changes = Changes()
        newest: Record | None = None
        for number in pages.recorded_versions(names):
            try:
                newest = pages.read_record(self._files, folder, number)
            except DamagedFile:
                changes.number_used(folder, number)
            else:
                changes.version(folder, newest, pages.read_text(self._files, folder, number))
        try:
            changes.source(folder, pages.read_source(self._files, folder))
        except DamagedFile:
            if newest:  # its versions still say what was tracked
                changes.source(folder, Source(newest.url, newest.first_saved, newest.scope))
        return changes

    def _add_checks(self, run_id: str, database: Database) -> None:
        for batch in batched(runs.read_checks(self._files, run_id), PAGE, strict=False):
            changes = Changes()
            for number, check in batch:
                folder = layout.source_folder(check.url)
                changes.check(folder, check, run_id, number)
                changes.number_used(folder, check.version or 0)
            changes.apply(database)


def _state(row: Row) -> SourceState:
    folder, source, version, summary, numbered, last, good, good_version, tries, failures = row
    fields = orjson.loads(summary) if summary else {}
    fields.update(source=orjson.loads(source), folder=folder, version=version, failures=failures)
    state = codec.convert(SourceState, fields)
    state.next_version = max(version, numbered) + 1
    state.missing_images = [u for u in state.missing_images if u not in state.source.late_images]
    if last:
        state.last_check = codec.load(Check, last)
    # A check of another version must not let a fetch be skipped as "the same as last time".
    if good and good_version in (0, version):
        state.last_good = state.last_check if good == last else codec.load(Check, good)
        state.image_tries = tries
    return state
