"""Reading a folder that the Trapper Keeper scripts made. Nothing in it is ever written.

`url_data/<site>/*.json` has a record for each version. Its `first_saved` is when that version was
first seen and its `accessed_on` when it was last seen, both by the clock of the user's machine.
"""

import json
import os
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property
from pathlib import Path

from trapper.errors import RowFailure, UsageError
from trapper.scope import Scope
from trapper.store import clock
from trapper.store.identity import without_credentials
from trapper.store.records import Record
from trapper.urls import page_url

# Among a version's headers, this says that its raw copy is not the body as served.
IMPORTED = ("X-Imported-From", "Trapper Keeper")
RECORDS = "url_data"
MAX_RECORD_SIZE = 2**20
MAX_FILE_SIZE = 512 * 2**20
LINKS_HEADING = "\n\n---\nLinks in the page:\n"
IMAGES_HEADING = "---\nImages in the page:\n"
_DAY_IN_NAME = re.compile(r"(?:^|/)(?:full|text)_(\d{4}_\d\d_\d\d)_[^/]*$")


def is_imported_page(record: Record) -> bool:
    return record.kind == "html" and IMPORTED in map(tuple, record.exchange.headers)


@dataclass(frozen=True, slots=True)
class OldVersion:
    file: str  # its record, relative to the folder
    content: bytes  # of that record
    url: str
    first_saved: str
    last_seen: str
    current: bool
    scope: Scope
    raw_file: str
    text_file: str
    snippet_file: str
    key: str  # stays the same when the scripts rewrite the record


class KeeperFolder:
    def __init__(self, path: str | Path, zone: tzinfo | None = None) -> None:
        """`zone` is that of the records' times. None is this machine's."""
        self.path = Path(os.path.realpath(os.path.expanduser(path)))
        self._zone = zone
        try:
            os.listdir(self.path / RECORDS)
        except FileNotFoundError, NotADirectoryError:
            cause = f"it has no {RECORDS}/"
            raise UsageError(f"{path} is not a Trapper Keeper folder: {cause}") from None
        except OSError as error:
            raise UsageError(f"{path} cannot be read: {error.strerror}") from None

    def record_files(self) -> list[str]:
        return [name for name in self._files_under(RECORDS) if name.lower().endswith(".json")]

    def read(self, name: str, limit: int = MAX_FILE_SIZE) -> bytes:
        """Names come from the records, so neither they nor a symbolic link may lead outside."""
        try:
            path = Path(os.path.realpath(self.path / name))
            if "\\" in name and not os.path.exists(path):  # written on Windows
                path = Path(os.path.realpath(self.path / name.replace("\\", "/")))
            if not path.is_relative_to(self.path):
                raise RowFailure("outside_folder", f"{name} is outside the folder")
            if not path.is_file():
                raise RowFailure("missing_file", f"{name or 'the file it should name'} is missing")
            if path.stat().st_size > limit:
                raise RowFailure("too_large", f"{name} is larger than {limit >> 20} MB")
            return path.read_bytes()
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise RowFailure("unreadable_file", f"{name} cannot be read: {cause}") from None

    def version(self, file: str) -> OldVersion:
        content = self.read(file, MAX_RECORD_SIZE)
        try:
            # The scripts pasted values between quotes, line breaks and all.
            fields = json.loads(content, strict=False)
        except (ValueError, RecursionError) as error:
            raise RowFailure("bad_record", f"it is not valid JSON: {error}") from None
        if not isinstance(fields, dict):
            raise RowFailure("bad_record", "it is not a JSON object")

        def cell(name: str) -> str:
            value = fields.get(name)
            if not isinstance(value, str) or value == "nan":  # pandas' word for a blank cell
                return ""
            return value.encode(errors="replace").decode().strip()

        first, last = cell("first_saved"), cell("accessed_on")
        return OldVersion(
            file=file,
            content=content,
            url=without_credentials(page_url(cell("url"))),
            first_saved=self._time(first or last),
            last_seen=self._time(last or first),
            current=cell("current").lower() == "yes",
            scope=Scope(cell("first"), cell("middle"), cell("last")),
            raw_file=cell("filename_full"),
            text_file=cell("filename_text"),
            snippet_file=cell("filename_snippet"),
            key=f"{first} {cell('text_hash')} {cell('filename_full')}",
        )

    def image(self, version: OldVersion, url: str) -> bytes | None:
        """Images were filed by day and last name alone, so one that two URLs share is in doubt."""
        day = _DAY_IN_NAME.search(version.raw_file)
        name = f"{day[1]}_{url.rpartition('/')[2]}" if day else ""
        try:
            return self.read(f"media/{name}") if self._image_urls.get(name) == {url} else None
        except RowFailure:
            return None

    @cached_property
    def _image_urls(self) -> dict[str, set[str]]:
        """From every text, since runs that found no change wrote texts and images too."""
        urls: defaultdict[str, set[str]] = defaultdict(set)
        for file in self._files_under("archive"):
            if file.endswith(".txt") and (day := _DAY_IN_NAME.search(file)):
                try:
                    text = self.read(file).decode(errors="replace")
                except RowFailure:
                    continue
                for url in re.findall(r"^ \* (http.*)", text.partition(IMAGES_HEADING)[2], re.M):
                    urls[f"{day[1]}_{url.rpartition('/')[2]}"].add(url)
        return urls

    def _files_under(self, top: str) -> list[str]:
        return sorted(
            (Path(folder) / name).relative_to(self.path).as_posix()
            for folder, _, names in os.walk(self.path / top)
            for name in names
            if not name.startswith(".")
        )

    def _time(self, written: str) -> str:
        try:
            moment = datetime.fromisoformat(written)
            return clock.stamp(moment if moment.tzinfo else moment.replace(tzinfo=self._zone))
        except ValueError, OverflowError, OSError:
            raise RowFailure("bad_record", f'"{written[:80]}" is not a date and time') from None
