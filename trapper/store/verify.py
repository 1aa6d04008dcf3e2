"""Checks every hash and reference in a store. It is safe beside a running crawl."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from trapper.store import codec, layout, pages, runs
from trapper.store.errors import DamagedFile
from trapper.store.files import Files
from trapper.store.records import Check
from trapper.store.store import Store


@dataclass(frozen=True, slots=True)
class Problem:
    path: str  # relative to the store
    problem: str  # starts with "missing", "damaged", "unreadable", "unindexed" or "unfinished"

    def __str__(self) -> str:
        return f"{self.path}: {self.problem}"


@dataclass(slots=True)
class Tally:
    """How much was checked."""

    sources: int = 0
    versions: int = 0
    images: int = 0


@dataclass(slots=True)
class _Promise:
    """What the index and the logs say that a source has."""

    highest: int = 0
    captures: tuple[str, ...] = ()


@dataclass(slots=True)
class _Findings:
    folder: str
    problems: list[Problem] = field(default_factory=list)
    images: set[str] = field(default_factory=set)
    whole: list[int] = field(default_factory=list)  # versions whose record can be read


def verify(store: Store, tally: Tally | None = None) -> Iterator[Problem]:
    """Each damaged or missing file, once. A damaged index is simply rebuilt."""
    files, tally = store.files, tally or Tally()
    if files.size(layout.COPYING) is not None:
        yield Problem(layout.COPYING, "unfinished (a copy into this store was cut short)")
    store.catalog.check()
    # Read in the opposite order to writing, so that whatever is named is there already.
    promises: dict[str, _Promise] = defaultdict(_Promise)
    for state in store.states():
        promises[state.folder].highest = state.next_version - 1
    for run_id in runs.run_ids(files):
        yield from _check_run(files, run_id, promises)
    images: set[str] = set()
    for found in files.each(partial(_check_source, files), _sources(files, promises)):
        yield from found.problems
        if found.whole and not _is_indexed(store, found.folder, found.whole[-1]):
            path = layout.record_path(found.folder, found.whole[-1])
            yield Problem(path, "unindexed (run `trapper housekeeping --rebuild-index`)")
        images |= found.images
        tally.sources += 1
        tally.versions += len(found.whole)
    tally.images = len(images)
    yield from filter(None, files.each(partial(_check_image, files), sorted(images)))


def _sources(
    files: Files, promises: dict[str, _Promise]
) -> Iterator[tuple[str, list[str], _Promise]]:
    for folder, names in pages.source_folders(files):
        if layout.is_source_folder(folder):
            promise = promises.pop(folder, None)
            if promise or layout.SOURCE in names or pages.recorded_versions(names):
                yield folder, names, promise or _Promise()
    for folder, promise in sorted(promises.items()):
        yield folder, [], promise


def _is_indexed(store: Store, folder: str, version: int) -> bool:
    if (state := store.catalog.state(folder)) and state.version >= version:
        return True
    writing = store.catalog.open_runs()
    return bool(writing or ((state := store.catalog.state(folder)) and state.version >= version))


def _check_run(files: Files, run_id: str, promises: dict[str, _Promise]) -> Iterator[Problem]:
    run = runs.read_run(files, run_id)
    logs = runs.log_paths(files, run_id)
    if run.status == runs.UNKNOWN:
        path = runs.summary_path(run_id)
        if files.size(path) is not None:
            yield Problem(path, "damaged")
        elif logs:
            yield Problem(path, "missing")
    expected = 0
    for path in logs:
        if (first := runs.first_number(path)) > expected:
            yield Problem(runs.log_path(run_id, expected), "missing")
        try:
            lines = files.require(path).splitlines() or [b""]
        except DamagedFile as error:
            lines = []
            yield Problem(path, error.problem)
        bad = [number for number, line in enumerate(lines, 1) if not _note_check(line, promises)]
        if bad:
            yield Problem(path, f"damaged (line {bad[0]})")
        expected = first + len(lines) if lines and not bad else 10**10
    if expected < run.checks:
        yield Problem(runs.log_path(run_id, expected), "missing")


def _note_check(line: bytes, promises: dict[str, _Promise]) -> bool:
    try:
        check = codec.load(Check, line)
    except ValueError:
        return False
    promise = promises[layout.source_folder(check.url)]
    promise.highest = max(promise.highest, check.version or 0)
    if "/captures/outside-" in check.capture:  # those of failures are replaced
        promise.captures += (check.capture,)
    return True


def _check_source(files: Files, source: tuple[str, list[str], _Promise]) -> _Findings:
    folder, names, promise = source
    found = _Findings(folder)
    try:
        found.images.update(pages.read_source(files, folder).late_images.values())
    except DamagedFile as error:
        found.problems.append(Problem(error.path, error.problem))
    for number in pages.numbers_up_to(promise.highest, pages.recorded_versions(names)):
        try:
            _check_version(files, number, found)
        except DamagedFile as error:
            found.problems.append(Problem(error.path, error.problem))
    notes = [f"{folder}/{name}" for name in pages.capture_notes(names)]
    for path in dict.fromkeys([*notes, *map(pages.capture_note_path, promise.captures)]):
        try:
            pages.read_capture(files, path)
        except DamagedFile as error:
            replaced = "/captures/failed-" in path and files.size(path) is None
            if not replaced:
                found.problems.append(Problem(error.path, error.problem))
    return found


def _check_version(files: Files, number: int, found: _Findings) -> None:
    record = pages.read_record(files, found.folder, number)
    found.whole.append(number)
    found.images.update(image.filename for image in record.images if image.filename)
    for name, expected in record.files.items():
        if problem := _check_file(files, f"{found.folder}/{number}/{name}", expected):
            found.problems.append(problem)


def _check_image(files: Files, path: str) -> Problem | None:
    if expected := layout.media_hash(path):
        return _check_file(files, path, expected)
    return Problem(path, "missing (a record names it, but it is no image's path)")


def _check_file(files: Files, path: str, expected: str) -> Problem | None:
    try:
        whole = layout.file_hash(files.require(path)) == expected
    except DamagedFile as error:
        return Problem(path, error.problem)
    return None if whole else Problem(path, "damaged (its hash differs)")
