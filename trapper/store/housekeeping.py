"""Moves files that nothing refers to into manual_review/. It deletes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from posixpath import splitext

from trapper.store import layout, pages, recovery, runs
from trapper.store.errors import DamagedFile
from trapper.store.files import Files
from trapper.store.store import Store

_OWN_FOLDERS = (layout.PAGES, layout.MEDIA, layout.RUNS, layout.NOTES, layout.REVIEW)
_OWN_FILES = (
    layout.FORMAT_FILE,
    *(layout.CATALOG + end for end in ("", "-wal", "-shm", "-journal")),
)


@dataclass(slots=True)
class Tidied:
    moved: dict[str, str] = field(default_factory=dict)  # from, to; in a dry run, what would move
    left: list[str] = field(default_factory=list)  # a run may be about to refer to these


@dataclass(slots=True)
class _Survey:
    foreign: list[str] = field(default_factory=list)  # no writer would make these
    unclaimed: list[str] = field(default_factory=list)  # a writer might have, a moment ago
    images: set[str] = field(default_factory=set)
    images_known: bool = True  # a damaged record may name any image


def housekeeping(store: Store, *, dry_run: bool = False, rebuild_index: bool = False) -> Tidied:
    files, catalog = store.files, store.catalog
    locks = None if dry_run else store.write_locks()
    store.refuse_unfinished_copy()
    if rebuild_index and not dry_run:
        catalog.rebuild()
    newest = catalog.newest_run()
    quiet = not catalog.open_runs()
    survey = _survey(files)

    def plan() -> Tidied:
        if quiet and catalog.newest_run() == newest:
            return Tidied(_targets(files, survey.foreign + survey.unclaimed))
        return Tidied(_targets(files, survey.foreign), sorted(survey.unclaimed))

    if locks is None:
        return plan()
    with recovery.gate(locks):  # no run can start meanwhile
        tidied = plan()
        idle = not catalog.open_runs()
        for path, target in tidied.moved.items():
            files.move(path, target)
            if idle:
                files.prune(path.rpartition("/")[0])
    return tidied


def _targets(files: Files, paths: list[str]) -> dict[str, str]:
    """A free place for each path under manual_review/."""
    targets: dict[str, str] = {}
    taken: set[str] = set()
    for path in sorted(paths):
        stem, suffix = splitext(f"{layout.REVIEW}/{path}")
        names = (stem + (f"-{number}" if number > 1 else "") + suffix for number in count(1))
        targets[path] = next(n for n in names if n not in taken and files.size(n) is None)
        taken.add(targets[path])
    return targets


def _survey(files: Files) -> _Survey:
    survey = _Survey(foreign=list(_outside_pages(files)))
    for part in files.each(partial(_survey_source, files), pages.source_folders(files)):
        survey.foreign += part.foreign
        survey.unclaimed += part.unclaimed
        survey.images |= part.images
        survey.images_known &= part.images_known
    for path in files.walk(layout.MEDIA):
        if not layout.media_hash(path):
            survey.foreign.append(path)
        elif survey.images_known and path not in survey.images:
            survey.unclaimed.append(path)
    return survey


def _outside_pages(files: Files) -> Iterator[str]:
    for name in files.children(""):
        # Hidden names at the top are trapper's working files, or a tool's, such as .git.
        if not name.startswith(".") and name.rstrip("/") not in _OWN_FOLDERS + _OWN_FILES:
            yield from files.walk(name[:-1]) if name.endswith("/") else [name]
    yield from (path for path in files.walk(layout.RUNS) if not runs.is_run_file(path))


def _survey_source(files: Files, found: tuple[str, list[str]]) -> _Survey:
    folder, names = found
    if not layout.is_source_folder(folder):
        return _Survey(foreign=[f"{folder}/{name}" for name in names])
    survey = _Survey()
    used = {layout.SOURCE}
    numbers = pages.recorded_versions(names)
    if layout.SOURCE in names or numbers:
        try:
            survey.images.update(pages.read_source(files, folder).late_images.values())
        except DamagedFile:
            survey.images_known = False
    for number in numbers:
        try:
            record = pages.read_record(files, folder, number)
        except DamagedFile:  # its files are all that is left of that version
            survey.images_known = False
            used.update(name for name in names if name.startswith(f"{number}/"))
        else:
            used.update(f"{number}/{name}" for name in (layout.RECORD, *record.files))
            survey.images.update(image.filename for image in record.images)
    used.update(pages.capture_notes(names))
    for name in names:
        note = pages.capture_note_path(name)
        is_capture = name.endswith(".gz") and bool(pages.capture_notes([note]))
        if name in used or (is_capture and note in used):
            continue
        first, _, rest = name.partition("/")
        version = layout.version_number(first)
        is_payload = (
            version and f"{version}/{layout.RECORD}" not in used and layout.is_payload_name(rest)
        )
        (survey.unclaimed if is_capture or is_payload else survey.foreign).append(
            f"{folder}/{name}"
        )
    return survey
