"""`trapper.Archive`: every store command as a method. Each imports what it needs when called."""

from __future__ import annotations  # or `inspect.signature` fails on names not yet imported

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING, Any

from trapper.api.rows import Rows
from trapper.errors import TrapperError, UsageError

if TYPE_CHECKING:
    from pandas import DataFrame

    from trapper.reports.diff.comparison import Comparison
    from trapper.reports.diff.pages import Diffs
    from trapper.reports.site.build import Site
    from trapper.store.copy import Copied
    from trapper.store.housekeeping import Tidied
    from trapper.store.records import SourceState
    from trapper.store.store import Store
    from trapper.tables.rows import Table

type Place = str | os.PathLike[str]
type Input = Place | Mapping[str, object] | Iterable[str | Mapping[str, object]] | DataFrame


class Archive:
    """A store: a folder, or `s3://bucket/path` with a PostgreSQL `catalog`.

    It holds nothing open between calls. Only `add` and `import_folder` create the store. Where a
    method takes `rows`, they are a URL, a file's path, URLs, dicts or a DataFrame. A row that
    fails is returned with its reason; a call that cannot finish raises TrapperError.
    """

    def __init__(self, store: Place = "archive", catalog: str = "") -> None:
        location = _path(store)
        is_folder = location and not location.lower().startswith("s3:") and "://" not in location
        self.store = os.path.abspath(location) if is_folder else location
        self._catalog = catalog

    def __repr__(self) -> str:
        return f"Archive({self.store!r})"

    def add(self, rows: Input, **options: object) -> Rows:
        """Start tracking URLs and save them now. `options` are those of `trapper archive`."""
        from trapper.api.crawl import rows_from
        from trapper.spiders.archive import ArchiveSpider

        table = _table(rows, str(options.get("column") or ""))
        if isinstance(rows, str | os.PathLike):
            options["input"] = _path(rows)  # so that `output` cannot overwrite it
        return Rows(rows_from(ArchiveSpider, self._with_store(options), table))

    def update(self, **options: object) -> Rows:
        """Fetch every tracked URL again. `options` are those of `trapper update`."""
        from trapper.api.crawl import rows_from
        from trapper.spiders.update import UpdateSpider

        return Rows(rows_from(UpdateSpider, self._with_store(options)))

    def versions(self, url: str) -> Rows:
        """One URL's versions, oldest first, in the columns of `export`."""
        from trapper.reports.export import version_row

        with self._open() as store:
            state = _state(store, url)
            records = store.versions(state.source.url)
        return Rows(version_row(state.source, r, r.version == state.version) for r in records)

    def text(self, url: str, version: int | None = None) -> str:
        """The clean text of a version, by default the current one."""
        from trapper.reports.saved import saved_text

        with self._open() as store:
            state = _state(store, url)
            number = state.newest if version is None else version
            if not 1 <= number <= state.newest:
                raise UsageError(f"{state.source.url} has no version {number or 'yet'}")
            return saved_text(store, store.record(state.source.url, number))

    def diff(
        self, url: str, since: date | str | None = None, *, versions: tuple[int, int] | None = None
    ) -> Comparison:
        """How one URL changed. `print` the result, or let a notebook show it."""
        from trapper.reports.diff.comparison import compare

        with self._open() as store:
            return compare(store, _state(store, url).source.url, since=since, versions=versions)

    def diffs(
        self, rows: Input | None = None, output: Place = "diffs", *, since: date | str | None = None
    ) -> Diffs:
        """Write a side-by-side page for each changed URL, as `trapper diff` does."""
        from trapper.reports.diff.pages import write_diffs

        with self._open() as store:
            table = None if rows is None else _table(rows)
            return write_diffs(store, table, _path(output), since=since)

    def export(
        self, output: Place | None = None, *, current: bool = False, collection: str = ""
    ) -> Rows | None:
        """Return a row for each version, or write a table or a `.warc.gz` to `output`."""
        from trapper.reports.export import export, export_rows

        with self._open() as store:
            if output is None:
                return Rows(export_rows(store, current_only=current, collection=collection))
            done = export(store, _path(output), current_only=current, collection=collection)
        if done.damage:
            raise TrapperError(
                f"{output} was written without {len(done.damage):,} damaged or missing file(s), "
                f"such as {done.damage[0]}; `verify` names them all"
            )
        return None

    def collect(
        self,
        rows: Input | None = None,
        output: Place = "delivery",
        *,
        collection: str = "",
        snippet: bool = False,
        raw: bool = False,
        overwrite: bool = False,
    ) -> Rows:
        """Copy the current texts into a folder for each collection. Returns a row for each file."""
        from trapper.reports.collect import Choices, collect

        with self._open() as store:
            table = None if rows is None else _table(rows)
            choices = Choices(snippet, raw, overwrite)
            results = collect(store, table, _path(output), choices, collection)
        return Rows(result._asdict() for result in results)

    def search(
        self, words: str, *, all_versions: bool = False, collection: str = "", limit: int = 0
    ) -> Rows:
        """The versions that have all the words and "quoted phrases", newest first."""
        from trapper.reports.found import hit_row, search

        with self._open() as store:
            hits = search(
                store, words, all_versions=all_versions, collection=collection, limit=limit
            )
        return Rows(map(hit_row, hits))

    def report(self, output: Place = "report", *, base_url: str = "") -> Site:
        """Write a static site for browsing the store."""
        from trapper.reports.site.build import write_site

        with self._open() as store:
            return write_site(store, _path(output), base_url=base_url)

    def status(self, runs: int = 10) -> dict[str, Any]:
        """The store's totals and how recent runs ended, as `trapper status --json` gives them."""
        from trapper.reports.status import status

        with self._open() as store:
            return status(store, runs)

    def verify(self) -> Rows:
        """The `path` and `problem` of each damaged or missing file: none for a whole store."""
        from trapper.store.verify import verify

        with self._open() as store:
            return Rows(map(asdict, verify(store)))

    def housekeeping(self, *, dry_run: bool = False, rebuild_index: bool = False) -> Tidied:
        """Move files that no record refers to into manual_review/."""
        from trapper.store.housekeeping import housekeeping

        with self._open() as store:
            return housekeeping(store, dry_run=dry_run, rebuild_index=rebuild_index)

    def accept(self, url: str) -> int | None:
        """Keep a page that was wrongly judged a wall. Returns its current version."""
        from trapper.tracking.rulings import accept

        with self._open() as store:
            return accept(store, url)

    def untrack(self, url: str) -> None:
        """Stop checking a URL. Its versions stay."""
        from trapper.tracking.rulings import untrack

        with self._open() as store:
            untrack(store, url)

    def import_folder(self, folder: Place, *, collection: str = "", timezone: str = "") -> Rows:
        """Take over a Trapper Keeper archive. Returns a row for each of its records."""
        from trapper.tracking.takeover import take_over

        rows = take_over(
            _path(folder), self.store, self._catalog, collection=collection, timezone=timezone
        )
        return Rows(row._asdict() for row in rows)

    def copy(self, target: Place, catalog: str = "") -> Copied:
        """Copy the store to a folder or to S3. `catalog` is the target's."""
        from trapper.tracking.moving import copy_to

        with self._open() as store:
            return copy_to(store, _path(target), catalog)

    def _open(self) -> Store:
        from trapper.store.store import Store

        return Store.open(self.store, self._catalog)

    def _with_store(self, options: dict[str, object]) -> dict[str, object]:
        if {"store", "catalog"} & set(options):
            raise UsageError("give `store` and `catalog` to Archive(), not to its methods")
        return options | {"store": self.store, "catalog": self._catalog}


def _path(place: Place) -> str:
    return os.path.expanduser(place)


def _table(rows: Input, column: str = "") -> Table:
    from trapper.tables.reader import read_inputs, table_from

    if isinstance(rows, str | os.PathLike):
        return read_inputs([_path(rows)], column=column)
    return table_from([rows] if isinstance(rows, Mapping) else rows, column=column)


def _state(store: Store, url: str) -> SourceState:
    from trapper.tracking.lookup import require_state

    return require_state(store, url)
