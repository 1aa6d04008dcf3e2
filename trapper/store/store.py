"""A store: saved pages, their versions, and every check of them."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import batched
from pathlib import Path
from typing import Literal, Self

from trapper.errors import UsageError
from trapper.store import layout, opening, pages, recovery, runs
from trapper.store.catalog import IN_COLLECTION, PAGE, Catalog
from trapper.store.changes import collection_mark
from trapper.store.database import Locks
from trapper.store.errors import DamagedFile, StoreBusy, StoreUnwritable
from trapper.store.files import Files
from trapper.store.identity import Shard
from trapper.store.records import Capture, Check, Hit, Record, Run, Source, SourceState
from trapper.store.search import passage_of, phrases_of
from trapper.store.writer import Writer

logger = logging.getLogger(__name__)


class Store:
    """Reads never wait for a writer, and may come from any thread."""

    def __init__(self, files: Files, catalog: Catalog, locks: Locks | None) -> None:
        self.files = files
        self.catalog = catalog
        self.locks = locks
        self.location = files.location
        self.damaged: set[str] = set()  # records that `versions` and `records` had to pass over

    @classmethod
    def open(cls, location: str | Path, catalog: str = "", *, create: bool = False) -> Self:
        opening.check_catalog_url(catalog)
        with ExitStack() as on_failure:
            files = opening.open_files(location)
            on_failure.callback(files.close)
            identity = opening.store_id(files, create=create)
            store = cls(files, *opening.open_catalog(files, catalog, identity))
            on_failure.callback(store.close)
            store._reconcile()
            on_failure.pop_all()
        return store

    def _reconcile(self) -> None:
        """Settle runs that were cut short, where that can be done at once. Writers insist on it."""
        locks = self.locks
        if (
            locks
            and not self.catalog.unwritable
            and not all(map(locks.is_held, self.catalog.open_runs()))
        ):
            with suppress(StoreBusy, StoreUnwritable), recovery.gate(locks, wait=0):
                recovery.settle_dead_runs(self.files, self.catalog, locks)

    def close(self) -> None:
        self.catalog.database.close()
        self.files.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def writer(self, job: str, shard: Shard | None = None) -> Writer:
        """Raises StoreBusy while another run has any of the same hosts."""
        if shard and not 1 <= shard[0] <= shard[1]:
            raise UsageError(f"There is no shard {shard[0]}/{shard[1]}: I/N needs I from 1 to N.")
        self.refuse_unfinished_copy()
        return Writer(self.files, self.catalog, self.write_locks(), job, shard)

    def refuse_unfinished_copy(self) -> None:
        if self.files.size(layout.COPYING) is not None:
            raise UsageError(f"A copy into {self.location} is unfinished. Run the copy again.")

    def write_locks(self) -> Locks:
        if self.locks is None:
            raise UsageError(opening.NEEDS_CATALOG)
        if self.catalog.unwritable:
            raise self.catalog.unwritable
        return self.locks

    def state(self, url: str) -> SourceState | None:
        return self.catalog.state(layout.source_folder(url))

    def states(
        self, *, collection: str = "", tracked_only: bool = False, checked_before: str = ""
    ) -> Iterator[SourceState]:
        """In order of host and path. A source that was never checked is before any time."""
        return self.catalog.states(collection, tracked_only, checked_before)

    def record(self, url: str, version: int) -> Record:
        """Raises DamagedFile if the record is missing or unreadable."""
        return pages.read_record(self.files, layout.source_folder(url), version)

    def versions(self, url: str) -> list[Record]:
        """Oldest first."""
        state = self.state(url)
        return [record for _, record, _ in self._records([state], False)] if state else []

    def records(
        self, *, current_only: bool = False, collection: str = ""
    ) -> Iterator[tuple[Source, Record, bool]]:
        """Each version with its source and whether it is current, in the order of `states`."""
        return self._records(self.states(collection=collection), current_only)

    def _records(
        self, states: Iterable[SourceState], current_only: bool
    ) -> Iterator[tuple[Source, Record, bool]]:
        for batch in batched(states, PAGE, strict=False):
            numbers = self.catalog.version_numbers([state.folder for state in batch])
            wanted = [
                (state, number)
                for state in batch
                for number in pages.numbers_up_to(state.newest, numbers[state.folder])
                if (state.version if current_only else 1) <= number <= state.newest
            ]
            for (state, number), record in zip(
                wanted, self.files.each(self._record_if_whole, wanted), strict=True
            ):
                if record:
                    yield state.source, record, number == state.version

    def _record_if_whole(self, version: tuple[SourceState, int]) -> Record | None:
        try:
            return pages.read_record(self.files, version[0].folder, version[1])
        except DamagedFile as error:
            if error.path not in self.damaged:
                self.damaged.add(error.path)
                logger.warning("A version was left out: %s.", error)
            return None

    def path(self, url: str, version: int, name: str) -> str:
        return f"{layout.source_folder(url)}/{version}/{name}"

    def read(self, path: str) -> bytes:
        """Raises DamagedFile if the file is missing."""
        if not layout.is_inside(path):
            raise DamagedFile(repr(path), "not a path in the store")
        return self.files.require(path)

    def version_file(self, record: Record, name: str) -> bytes:
        return self._whole(self.path(record.url, record.version, name), record.files.get(name))

    def image_file(self, filename: str) -> bytes:
        return self._whole(filename, layout.media_hash(filename))

    def _whole(self, path: str, promised_hash: str | None) -> bytes:
        """Raises DamagedFile: damage must not pass for an edit, nor be handed on as evidence."""
        content = self.read(path)
        if layout.file_hash(content) != promised_hash:
            raise DamagedFile(path, "not as it was saved")
        return content

    def checks(self, url: str) -> list[Check]:
        """A source's timeline, oldest first: changes, failures, recoveries and the last check."""
        return self.catalog.events(layout.source_folder(url))

    def latest_capture(
        self, url: str, kind: Literal["failed", "outside"] = "failed"
    ) -> Capture | None:
        folder = layout.source_folder(url)
        names = self.files.children(f"{folder}/{layout.CAPTURES}")
        notes = pages.capture_notes([f"{layout.CAPTURES}/{name}" for name in names], kind)
        return pages.read_capture(self.files, f"{folder}/{notes[-1]}") if notes else None

    def note(self, name: str) -> bytes | None:
        return self.files.get(layout.note_path(name))

    def runs(self, limit: int = 10) -> list[Run]:
        """Newest first."""
        return list(self.files.each(self._run, runs.run_ids(self.files)[::-1][:limit]))

    def _run(self, run_id: str) -> Run:
        run = runs.read_run(self.files, run_id)
        if run.status == runs.RUNNING and self.locks and not self.locks.is_held(run_id):
            run = runs.read_run(self.files, run_id)  # it may have ended just now
            if run.status == runs.RUNNING:
                run.status = runs.CUT_SHORT
        return run

    def search(
        self, words: str, *, all_versions: bool = False, collection: str = "", limit: int = 20
    ) -> list[Hit]:
        """The newest versions whose title and clean text have every word and quoted phrase."""
        phrases = phrases_of(words)
        if not phrases or limit < 1:
            return []
        condition, parameters = self.catalog.database.matching(phrases)
        if not all_versions:
            condition += " AND versions.version = sources.version"
        if collection:
            condition += f" AND {IN_COLLECTION}"
            parameters.append(collection_mark(collection))
        sql = f"""SELECT versions.folder, versions.version
            FROM versions JOIN sources ON sources.folder = versions.folder WHERE {condition}
            ORDER BY accessed_on DESC, versions.folder, versions.version DESC LIMIT ?"""
        rows = self.catalog.read(sql, [*parameters, min(limit, 2**62)], tuple)

        def hit(row: tuple[str, int]) -> Hit | None:
            folder, version = row
            state = self.catalog.state(folder)
            if state is None or not (record := self._record_if_whole((state, version))):
                return None
            return Hit(
                state.source.url,
                version,
                version == state.version,
                record.metadata.get("title", ""),
                record.exchange.accessed_on,
                *passage_of(pages.read_text(self.files, folder, version), phrases),
            )

        return list(filter(None, self.files.each(hit, rows)))
