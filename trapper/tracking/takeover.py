"""`import`: take over the versions in a Trapper Keeper folder, with their dates."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from trapper.errors import RowFailure, UsageError
from trapper.extract.kinds import image_suffix
from trapper.extract.reading import Reading
from trapper.scope import Scope
from trapper.store import layout
from trapper.store.identity import digest, source_key
from trapper.store.records import (
    Cause,
    Check,
    Entry,
    Exchange,
    SavedImage,
    Source,
    SourceState,
)
from trapper.store.store import Store
from trapper.tracking.keeper_folder import IMPORTED, KeeperFolder, OldVersion
from trapper.tracking.places import is_within
from trapper.tracking.versions import Draft, basis_of, version_entry
from trapper.workers.pool import Worker

KEY = "imported_id"  # in a version's metadata
READ_TIMEOUT = 120  # seconds for a page, or for one page of a PDF
GROUP_VERSIONS, GROUP_BYTES = 200, 32 * 2**20


class Imported(NamedTuple):
    """What became of one of the folder's records."""

    url: str
    outcome: str  # "imported", "already_imported" or "failed"
    version: int | None
    saved: str
    record: str
    reason: str = ""  # also set on a version that was imported with something amiss
    detail: str = ""


def take_over(
    path: str | Path, store: str, catalog: str = "", *, collection: str = "", timezone: str = ""
) -> list[Imported]:
    folder = KeeperFolder(path, _zone(timezone))
    place = os.path.expanduser(store)
    if "://" not in store and (is_within(place, folder.path) or is_within(folder.path, place)):
        raise UsageError(
            f"the store {store} and {path} overlap, and an imported folder is left untouched: "
            "name another place with --store"
        )
    rows: list[Imported] = []
    histories: defaultdict[str, list[OldVersion]] = defaultdict(list)
    for file in folder.record_files():
        try:
            old = folder.version(file)
            histories[source_key(old.url)].append(old)
        except RowFailure as failure:
            rows.append(Imported("", "failed", None, "", file, failure.reason, failure.detail))
    if not (rows or histories):
        raise UsageError(f"{path} has no records to import: its url_data/ holds no .json file")
    with (
        Store.open(store, catalog, create=True) as opened,
        opened.writer("import") as writer,
        closing(_Reader()) as reader,
    ):
        group: list[Entry] = []
        size = 0
        for history in histories.values():
            source = _Takeover(opened, folder, reader, history, collection)
            for entry in source.entries(rows):
                group.append(entry)
                size += sum(map(len, [*entry.files.values(), *entry.media.values()]))
                if len(group) >= GROUP_VERSIONS or size >= GROUP_BYTES:
                    writer.commit(group)
                    group, size = [], 0
        writer.commit(group)
        reasons = Counter(row.reason for row in rows if row.reason)
        summary = {
            "counts": dict(Counter(row.outcome for row in rows)),
            "reasons": dict(reasons),
            "exit_status": 3 if reasons else 0,
        }
        writer.finish("done, with failures" if reasons else "done", summary)
    return rows


def _zone(name: str) -> tzinfo | None:
    try:
        return ZoneInfo(name) if name else None
    except KeyError, ValueError, OSError:
        raise UsageError(f'--timezone: "{name}" is not a zone such as Europe/Oslo') from None


class _Reader:
    """In another process, so that a file which crashes or hangs the parser fails alone."""

    def __init__(self) -> None:
        self._worker: Worker | None = None

    def read(self, raw: bytes, text: bytes, url: str, scope: Scope) -> tuple[Reading, Scope, str]:
        if self._worker is None or self._worker.process.poll() is not None:
            self._worker = Worker(READ_TIMEOUT)
        call = "trapper.tracking.keeper_pages.read_copy"
        result: tuple[Reading, Scope, str] = self._worker.call(call, (raw, text, url, scope))
        return result

    def close(self) -> None:
        if self._worker:
            self._worker.close()


def _in_order(history: list[OldVersion]) -> list[tuple[str, OldVersion]]:
    """Each version with the time that it was saved. The current one comes last."""
    ordered = sorted(history, key=lambda old: (old.current, old.first_saved, old.last_seen))
    dated, starts = [], set()
    for old in ordered:
        # Where versions share `first_saved`, it is the URL's and not the version's.
        dated.append((old.last_seen if old.first_saved in starts else old.first_saved, old))
        starts.add(old.first_saved)
    return dated


class _Takeover:
    """One URL's history."""

    def __init__(
        self,
        store: Store,
        folder: KeeperFolder,
        reader: _Reader,
        history: list[OldVersion],
        collection: str,
    ) -> None:
        self._folder, self._reader, self._collection = folder, reader, collection
        self._history = _in_order(history)
        url, start = history[0].url, min(at for at, _ in self._history)
        self._state = store.state(url) or SourceState(Source(url, start), "")
        self._known = {
            record.metadata[KEY]: record.version
            for record in store.versions(url)
            if KEY in record.metadata
        }
        self._newest_in_store = self._state.accessed_on
        self._previous: tuple[bytes, bytes] | None = None  # the raw copy and text last imported

    def entries(self, rows: list[Imported]) -> Iterator[Entry]:
        """Adds a row to `rows` for each record."""
        url = self._state.source.url
        latest: tuple[OldVersion, Check] | None = None
        for at, old in self._history:
            row = Imported(url, "already_imported", self._known.get(digest(old.key)), at, old.file)
            if row.version is None:
                try:
                    entry, flaw = self._entry(at, old)
                except RowFailure as failure:
                    row, flaw = row._replace(outcome="failed"), failure
                else:
                    assert entry.check
                    latest = old, entry.check
                    row = row._replace(outcome="imported", version=entry.check.version)
                    yield entry
                if flaw:
                    row = row._replace(reason=flaw.reason, detail=flaw.detail)
            rows.append(row)
        source = self._state.source
        if self._collection and self._collection not in source.collections:
            source = replace(source, collections=[*source.collections, self._collection])
        if not (latest or self._state.folder):  # nothing could be read, but it stays tracked
            yield Entry(url, replace(source, scope=self._history[-1][1].scope))
        elif source != self._state.source:
            yield Entry(url, source)
        if latest and latest[0].last_seen > latest[1].at:
            yield Entry(url, check=replace(latest[1], at=latest[0].last_seen, outcome="unchanged"))

    def _entry(self, at: str, old: OldVersion) -> tuple[Entry, RowFailure | None]:
        """Raises RowFailure when there can be no version, and returns one for a lesser flaw."""
        state, url = self._state, self._state.source.url
        raw = self._folder.read(old.raw_file)
        if at <= self._newest_in_store:
            detail = "the store has a later version of this URL; import into a new store"
            raise RowFailure("older_than_store", detail)
        originals, flaw = self._originals(old)
        text = originals.get("imported.txt", b"")
        reading, scope, content_type = self._reader.read(raw, text, url, old.scope)
        if scope != old.scope:
            instead = "the main content is used" if scope.automatic else "the middle one is dropped"
            flaw = RowFailure("anchors_not_found", f"its phrases mark no passage, so {instead}")
        reading.metadata |= {KEY: digest(old.key), "last_seen": old.last_seen}
        exchange = Exchange(at, url, 200, [("Content-Type", content_type), IMPORTED])
        draft = Draft(self._cause(reading, scope), exchange, raw, None, reading)
        media = self._images(old, draft)
        source = replace(state.source, scope=scope)
        entry = version_entry(source, state, state.next_version, draft)
        entry.source, entry.media, entry.files = source, media, entry.files | originals
        entry.check = check = Check(url, at, "new", version=state.next_version)
        if state.version:
            check.outcome = "changed" if draft.cause == "site" else "unchanged"
        check.raw_hash, check.page_hash = layout.file_hash(raw), reading.page_hash
        check.reason, check.detail = reading.no_text, reading.no_text_detail
        check.basis = "" if reading.no_text else basis_of(scope)

        self._known[digest(old.key)], self._previous = state.next_version, (raw, text)
        state.source, state.scope, state.content_hash = source, scope, reading.fingerprint
        state.first_saved = state.first_saved or at
        state.version, state.next_version = state.next_version, state.next_version + 1
        return entry, flaw

    def _originals(self, old: OldVersion) -> tuple[dict[str, bytes], RowFailure | None]:
        """What the scripts made of the page is kept beside what trapper makes of it."""
        files, flaw = {"imported.json": old.content}, None
        for name, file in (("imported.txt", old.text_file), ("imported.html", old.snippet_file)):
            try:
                files |= {name: self._folder.read(file)} if file else {}
            except RowFailure as failure:
                detail = f"{failure.detail}; the version was made from its raw copy alone"
                flaw = RowFailure(failure.reason, detail)
        return files, flaw

    def _cause(self, reading: Reading, scope: Scope) -> Cause:
        """The scripts also made a version for new phrases, and for noise that is no edit."""
        state = self._state
        if self._previous and scope != state.scope:
            try:
                before, _, _ = self._reader.read(*self._previous, state.source.url, scope)
            except RowFailure:
                return "site"
            return "settings" if before.fingerprint == reading.fingerprint else "site"
        return "extractor" if reading.fingerprint == state.content_hash else "site"

    def _images(self, old: OldVersion, draft: Draft) -> dict[str, bytes]:
        media = {}
        for url in draft.reading.images:
            if (body := self._folder.image(old, url)) and (suffix := image_suffix(body)):
                media[path := layout.media_path(body, suffix)] = body
                draft.images[url] = SavedImage(url, path)
        return media
