"""Writing to a store, in groups."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import RLock
from typing import Any, Self

from trapper.errors import TrapperError
from trapper.store import clock, codec, layout, pages, recovery, runs
from trapper.store.catalog import Catalog
from trapper.store.changes import Changes
from trapper.store.database import Locks
from trapper.store.errors import FileTaken, StoreBusy
from trapper.store.files import Files
from trapper.store.identity import Shard, shards_overlap, without_credentials
from trapper.store.records import Capture, Check, Entry, Record, Run, Source


class Writer:
    """One run's right to write to a store or a shard of it. Any thread may call it."""

    def __init__(
        self, files: Files, catalog: Catalog, locks: Locks, job: str, shard: Shard | None
    ) -> None:
        self._files, self._catalog, self._locks = files, catalog, locks
        self._busy = RLock()
        self._failure: BaseException | None = None
        self._ended = False
        with recovery.gate(locks):
            for other in recovery.settle_dead_runs(files, catalog, locks):
                if shards_overlap(shard, other.shard):
                    raise _busy(files, other)
            self.run = runs.new_run(job, shard, catalog.newest_run())
            lock = locks.take(self.run.id, wait=10)
            if lock is None:
                raise _busy(files, self.run)
            self._lock = lock
            try:
                catalog.note_run(self.run, settled=False)
                runs.begin(files, self.run)
                catalog.note_run(self.run, settled=False)  # a rebuild may have dropped it
            except BaseException:
                lock.release()
                raise
        self._log = runs.CheckLog(self.run.id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def commit(self, entries: Sequence[Entry]) -> None:
        """Make the entries durable and visible. After a failure, the writer takes no more.

        Fills in `record.files`, `check.capture` and `check.failures_before`, and moves a record
        and its check past the number of a damaged version.
        """
        with self._busy:
            if self._failure or self._ended:
                raise TrapperError(str(self._failure or "This run has ended."))
            if not entries:
                return
            group = _Group(self._catalog, entries)
            try:
                self._write(group)
            except BaseException as error:
                self._failure = error
                raise

    def set_note(self, name: str, data: bytes) -> None:
        self._files.put({layout.note_path(name): data})

    def finish(self, status: str, summary: dict[str, Any]) -> None:
        """Say how the run ended. `summary` is JSON, and usually has `counts` and `message`."""
        with self._busy:
            self._ended = True
            self.run.status, self.run.summary, self.run.ended = status, summary, clock.now()
            if self._failure:  # its last group is settled when the store is next opened
                with suppress(TrapperError):
                    runs.write_run(self._files, self.run)
                return
            self.run.checks = self._log.count
            runs.write_run(self._files, self.run)
            self._catalog.note_run(self.run, settled=True)
            self._files.delete(runs.pending_path(self.run.id))

    def close(self) -> None:
        with self._busy:
            try:
                if not self._ended:
                    with suppress(TrapperError):
                        self.finish(runs.CUT_SHORT, {})
            finally:
                self._lock.release()
                self._locks.forget(self.run.id)

    def _write(self, group: _Group) -> None:
        files = self._files
        self._lock.confirm()
        self._clear_leftovers(group)
        sizes = files.each(files.size, group.media)
        for (path, body), size in zip(group.media.items(), sizes, strict=True):
            if size != len(body):
                group.payloads[path] = body
        if group.touched:
            pending = runs.Pending(sorted(group.touched), group.announcements, self._log.count)
            group.payloads[runs.pending_path(self.run.id)] = codec.dump(pending)
        for number, (folder, check) in enumerate(group.checks, self._log.count):
            group.changes.check(folder, check, self.run.id, number)
        log = self._log.extend([check for _, check in group.checks])
        files.put(group.payloads, group.descriptions, group.records, log, only_new=group.records)
        self._catalog.write(group.changes.apply)
        list(files.each(self._drop_older_captures, group.failed_captures.values()))

    def _clear_leftovers(self, group: _Group) -> None:
        """Empty the folders of the new versions of anything that a cut-off version left there."""
        folders = [path.rpartition("/")[0] for path in group.records]
        found = list(self._files.each(self._files.children, folders))
        for folder, names in zip(folders, found, strict=True):
            if layout.RECORD in names:
                raise FileTaken(f"{folder}/{layout.RECORD}")
            for name in filter(layout.is_payload_name, names):
                self._files.delete(f"{folder}/{name}")

    def _drop_older_captures(self, latest: str) -> None:
        folder, _, keep = latest.rpartition("/")
        stem = keep.partition(".")[0]
        names = [n for n in self._files.children(folder) if n.startswith("failed-")]
        # Notes go first, so that none is ever left without its body.
        for name in sorted(names, key=lambda name: name.endswith(".gz")):
            if not name.startswith(stem) and name.endswith((".gz", ".capture.json")):
                self._files.delete(f"{folder}/{name}")


@dataclass(slots=True)
class _Standing:
    version: int = 0
    numbered: int = 0
    failures: int = 0


class _Group:
    """The files and index rows for some entries. Nothing is written yet."""

    def __init__(self, catalog: Catalog, entries: Sequence[Entry]) -> None:
        # In the order of writing, so that no file is there before one that it depends on.
        self.payloads: dict[str, bytes] = {}
        self.descriptions: dict[str, bytes] = {}  # of sources and captures
        self.records: dict[str, bytes] = {}
        self.media: dict[str, bytes] = {}
        self.checks: list[tuple[str, Check]] = []
        self.announcements: list[Check] = []
        self.touched: set[str] = set()
        self.failed_captures: dict[str, str] = {}
        self.changes = Changes()
        folders = [layout.source_folder(entry.url) for entry in entries]
        rows = catalog.rows_for("version, numbered, failures", "sources", set(folders))
        self._standing = {row[0]: _Standing(*row[1:]) for row in rows}
        for folder, entry in zip(folders, entries, strict=True):
            self._add(folder, entry)

    def _add(self, folder: str, entry: Entry) -> None:
        for part in (entry.source, entry.record, entry.check):
            if part is not None:
                if part.url != entry.url and layout.source_folder(part.url) != folder:
                    raise ValueError(f"an entry for {folder} holds a part of another source")
                part.url = without_credentials(part.url)
        if entry.source or folder not in self._standing:
            url = without_credentials(entry.url)
            self._add_source(folder, entry.source or Source(url, clock.now()))
        if entry.media:
            if not all(map(layout.media_hash, entry.media)):
                raise ValueError("media must be named by layout.media_path")
            self.media.update(entry.media)
        if entry.record:
            self._add_version(folder, entry.record, entry.files, entry.hashes)
            if entry.check:
                entry.check.version = entry.record.version
                self.announcements.append(entry.check)
        if entry.capture:
            path = self._add_capture(folder, without_credentials(entry.url), entry.capture)
            if entry.check:
                entry.check.capture = path
        if check := entry.check:
            standing = self._standing[folder]
            check.failures_before = standing.failures
            standing.failures = 0 if check.good else standing.failures + 1
            self.checks.append((folder, check))

    def _add_source(self, folder: str, source: Source) -> None:
        self.descriptions[f"{folder}/{layout.SOURCE}"] = codec.dump_file(source)
        self._standing.setdefault(folder, _Standing())
        self.touched.add(folder)
        self.changes.source(folder, source)

    def _add_version(
        self, folder: str, record: Record, files: dict[str, bytes], hashes: dict[str, str]
    ) -> None:
        standing = self._standing[folder]
        if record.version <= standing.version:
            raise FileTaken(layout.record_path(folder, record.version))
        if not all(map(layout.is_payload_name, files)):
            raise ValueError(f"a version cannot have files named {sorted(files)}")
        record.version = standing.version = max(record.version, standing.numbered + 1)
        record.files = {
            name: hashes.get(name) or layout.file_hash(body) for name, body in files.items()
        }
        for name, body in files.items():
            self.payloads[f"{folder}/{record.version}/{name}"] = body
        path = layout.record_path(folder, record.version)
        self.records[path] = codec.dump_record(record)
        self.touched.add(folder)
        self.changes.version(folder, record, pages.text_of(files.get(layout.TEXT, b"")))

    def _add_capture(self, folder: str, url: str, capture: Capture) -> str:
        body_path, body, note_path, note = pages.pack_capture(folder, url, capture)
        self.payloads[body_path], self.descriptions[note_path] = body, note
        if capture.kind == "failed":
            self.failed_captures[folder] = body_path
        return body_path


def _busy(files: Files, other: Run) -> StoreBusy:
    part = f"shard {other.shard[0]}/{other.shard[1]} of " if other.shard else ""
    return StoreBusy(
        f"Another run ({other.job}, started {other.started[:19]}Z) is already writing to "
        f"{part}the store {files.location}, which is locked until it ends. Nothing was changed."
    )
