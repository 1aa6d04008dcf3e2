"""Reading the files of a source: its source.json, its records and its captures."""

import gzip
import re
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from trapper.store import clock, codec, layout
from trapper.store.errors import DamagedFile
from trapper.store.files import Files
from trapper.store.records import Capture, Exchange, Record, Source
from trapper.store.text_file import clean_text

_CAPTURE_NOTE = re.compile(r"captures/(failed|outside)-[0-9]{20}-[0-9a-f]{8}\.capture\.json")


@dataclass(slots=True)
class CaptureNote:
    """What stands beside a kept body."""

    url: str
    reason: str
    exchange: Exchange
    suffix: str
    raw_hash: str  # of the body before it was compressed


def source_folders(files: Files) -> Iterator[tuple[str, list[str]]]:
    """Each folder at a source's depth under pages/, with the paths inside it."""
    for folder, paths in groupby(files.walk(layout.PAGES), _folder_of):
        yield folder, [path[len(folder) + 1 :] for path in paths]


def _folder_of(path: str) -> str:
    return "/".join(path.split("/")[:-1][:3])


def names_in(files: Files, folder: str) -> list[str]:
    return [path[len(folder) + 1 :] for path in files.walk(folder)]


def recorded_versions(names: list[str]) -> list[int]:
    """The numbers that have a record.json, whole or not."""
    parts = (name.partition("/") for name in names)
    numbers = (layout.version_number(first) for first, _, rest in parts if rest == layout.RECORD)
    return sorted(number for number in numbers if number)


def numbers_up_to(highest: int, present: Collection[int]) -> list[int]:
    """Versions count from 1, so a gap is a loss. A wild number, such as a date, promises none."""
    highest = max([highest, *present])
    return list(range(1, highest + 1)) if highest < len(present) + 1000 else sorted(present)


def _parse[T](kind: type[T], path: str, content: bytes) -> T:
    try:
        return codec.load(kind, content)
    except ValueError as error:
        raise DamagedFile(path, f"damaged ({error})") from error


def read_source(files: Files, folder: str) -> Source:
    path = f"{folder}/{layout.SOURCE}"
    source = _parse(Source, path, files.require(path))
    if layout.source_folder(source.url) != folder:
        raise DamagedFile(path, "damaged (it names another URL)")
    return source


def read_record(files: Files, folder: str, version: int) -> Record:
    path = layout.record_path(folder, version)
    content = files.require(path)
    record = _parse(Record, path, content)
    if record.version != version or layout.source_folder(record.url) != folder:
        raise DamagedFile(path, "damaged (it names another URL or version)")
    if not all(map(layout.is_payload_name, record.files)):
        raise DamagedFile(path, "damaged (it names a file that no version can have)")
    if not codec.checksum_holds(content):
        raise DamagedFile(path, "damaged (it has changed since it was written)")
    return record


def text_of(content: bytes) -> str:
    return clean_text(content.decode(errors="replace"))


def read_text(files: Files, folder: str, version: int) -> str:
    """A version's clean text, or nothing where it has none that can be read."""
    try:
        return text_of(files.get(f"{folder}/{version}/{layout.TEXT}") or b"")
    except DamagedFile:
        return ""


def pack_capture(folder: str, url: str, capture: Capture) -> tuple[str, bytes, str, bytes]:
    """The path and content of a capture's body, and then of its note."""
    raw_hash = layout.file_hash(capture.body)
    note = CaptureNote(
        url, capture.reason, capture.exchange, layout.safe_suffix(capture.suffix), raw_hash
    )
    moment = re.sub(r"\D", "", clock.now())
    path = f"{folder}/{layout.CAPTURES}/{capture.kind}-{moment}-{raw_hash[:8]}.capture.json"
    body = gzip.compress(capture.body, compresslevel=1, mtime=0)
    return capture_body_path(path, note), body, path, codec.dump_file(note)


def capture_notes(names: list[str], kind: str = "") -> list[str]:
    """Oldest first, within a kind."""
    return [n for n in names if (match := _CAPTURE_NOTE.fullmatch(n)) and kind in ("", match[1])]


def capture_body_path(note_path: str, note: CaptureNote) -> str:
    return f"{note_path.removesuffix('.capture.json')}.{layout.safe_suffix(note.suffix)}.gz"


def capture_note_path(body_path: str) -> str:
    return body_path.rsplit(".", 2)[0] + ".capture.json"


def read_capture(files: Files, note_path: str) -> Capture:
    note = _parse(CaptureNote, note_path, files.require(note_path))
    path = capture_body_path(note_path, note)
    try:
        body = gzip.decompress(files.require(path))
    except (OSError, EOFError, zlib.error) as error:
        raise DamagedFile(path, f"damaged ({error})") from error
    if layout.file_hash(body) != note.raw_hash:
        raise DamagedFile(path, "damaged (its hash differs)")
    failed = note_path.rpartition("/")[2].startswith("failed")
    return Capture("failed" if failed else "outside", body, note.suffix, note.exchange, note.reason)
