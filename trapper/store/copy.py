"""Copies a store between a folder and S3, in either direction. A second copy resumes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from trapper.errors import UsageError
from trapper.store import layout, pages, recovery, runs
from trapper.store.errors import StoreBusy
from trapper.store.files import Files
from trapper.store.store import Store

_GROUP_FILES = 1000
_GROUP_BYTES = 64 << 20


@dataclass(slots=True)
class Copied:
    files: int = 0
    size: int = 0  # bytes
    skipped: int = 0  # files that were there already


def copy_store(source: Store, target: Store) -> Copied:
    """Make `target`, a new store or an earlier copy, hold all that `source` does."""
    if source.location == target.location or target.location.startswith(source.location + "/"):
        raise UsageError("A store cannot be copied into itself.")
    source.refuse_unfinished_copy()
    history = _history(source)
    locks = target.write_locks()
    with recovery.gate(locks):  # no run can start in the target meanwhile
        if recovery.settle_dead_runs(target.files, target.catalog, locks):
            raise StoreBusy(f"A run is writing to {target.location}. Copy when it has ended.")
        mark = source.catalog.store_id.encode()
        unrelated = not set(runs.run_ids(target.files)) <= set(history)
        if unrelated or target.files.get(layout.COPYING) not in (None, mark):
            raise UsageError(
                f"{target.location} holds work that {source.location} does not, and stores cannot "
                "be merged. Copy to an empty place."
            )
        target.files.put({layout.COPYING: mark})
        copied = _copy_files(source.files, target.files)
        if _history(source) != history:
            raise StoreBusy(f"{source.location} changed during the copy. Copy again to finish.")
        target.catalog.rebuild()
        target.files.delete(layout.COPYING)
    return copied


def _history(store: Store) -> list[str]:
    found = runs.run_ids(store.files)
    # With no locks to ask, a run that never said it ended may still be going.
    if any(not store.locks or store.locks.is_held(run) for run in store.catalog.open_runs()):
        raise StoreBusy(f"A run is writing to {store.location}. Copy when it has ended.")
    return found


def _copy_files(source: Files, target: Files) -> Copied:
    copied = Copied()
    first: dict[str, bytes] = {}
    records: dict[str, bytes] = {}
    waiting = 0
    for path, content in source.each(partial(_if_needed, source, target), _paths(source)):
        if content is None:
            copied.skipped += 1
            continue
        (records if path.endswith("/" + layout.RECORD) else first)[path] = content
        copied.files += 1
        copied.size += len(content)
        waiting += len(content)
        if waiting >= _GROUP_BYTES or len(first) >= _GROUP_FILES:
            target.put(first, records)
            first, records, waiting = {}, {}, 0
    target.put(first, records)
    return copied


def _paths(source: Files) -> Iterator[tuple[str, str]]:
    """Each file, after those that it names, with the file whose presence says it is final."""
    yield from ((path, path) for path in source.walk(layout.MEDIA))
    for folder, names in pages.source_folders(source):
        recorded = {str(number) for number in pages.recorded_versions(names)}
        for name in sorted(names, key=lambda name: name.endswith(layout.RECORD)):
            version = name.partition("/")[0]
            seal = layout.record_path(folder, int(version)) if version in recorded else ""
            yield f"{folder}/{name}", seal
    for top in (layout.NOTES, layout.REVIEW, layout.RUNS):
        yield from ((path, "") for path in source.walk(top))


def _if_needed(source: Files, target: Files, file: tuple[str, str]) -> tuple[str, bytes | None]:
    """The file's content, unless the target has it. Final files are compared by size alone."""
    path, seal = file
    size = target.size(path)
    if size is not None and seal and target.size(seal) and size == source.size(path):
        return path, None
    content = source.get(path)
    return path, None if size is not None and content == target.get(path) else content
