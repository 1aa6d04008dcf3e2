"""The options of `meta`, `archive` and `update`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from trapper.errors import UsageError
from trapper.options import declare
from trapper.options.common import InputOptions, JobOptions
from trapper.options.declare import flag, option
from trapper.options.store import StoreOptions
from trapper.tables.writer import STANDARD_OUTPUT

render_mode = declare.one_of("auto", "always", "never")
UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 7 * 86400}


def duration(value: object) -> timedelta:
    if isinstance(value, timedelta):
        return value
    match = re.fullmatch(r"(\d{1,4}(?:\.\d+)?) *([a-z]+)", str(value).strip().lower())
    for unit, seconds in UNITS.items():
        if match and unit.startswith(match[2].removesuffix("s") or "s"):
            return timedelta(seconds=float(match[1]) * seconds)
    raise ValueError(f"expected a time such as 30m, 12h or 7d, not {value!r}")


def languages(value: object) -> str:
    if not re.fullmatch(r"\w+(\+\w+)*", str(value)):
        raise ValueError(f"expected Tesseract's codes, such as eng or deu+fra, not {value!r}")
    return str(value)


@dataclass(frozen=True, kw_only=True)
class PageOptions(JobOptions):
    render: str = option(
        "auto",
        render_mode,
        "When to load a page in Chromium. Default: auto, when scripts build its text.",
        metavar="auto|always|never",
    )


@dataclass(frozen=True, kw_only=True)
class MetaOptions(PageOptions, InputOptions):
    meta_keys: Mapping[str, Any] | None = option(
        None, declare.json_object, "A JSON file of the tags to read by field.", metavar="FILE"
    )


@dataclass(frozen=True, kw_only=True)
class TrackingOptions(PageOptions, StoreOptions):
    no_images: bool = flag("List images without saving them.")
    ocr: str = option(
        "auto",
        declare.one_of("auto", "never"),
        "Read scanned PDF pages with Tesseract. Default: auto.",
        metavar="auto|never",
    )
    ocr_language: str = option(
        "eng", languages, "Tesseract's languages. Default: eng.", metavar="CODES"
    )
    tables: bool = flag("Also save the tables of PDFs as CSV.")
    notify: str = option(
        "", declare.path, "Send alerts to the apprise URLs in this file.", metavar="FILE"
    )

    def protect_files(self, given: Mapping[str, object]) -> None:
        super().protect_files(given)
        if self.output not in ("", *STANDARD_OUTPUT):
            from trapper.tracking.places import is_within

            if is_within(self.output, self.store):
                raise UsageError(
                    f"{self.output}: this is inside the store {self.store}; write it elsewhere"
                )


@dataclass(frozen=True, kw_only=True)
class ArchiveOptions(TrackingOptions, InputOptions):
    collection: str = option("", declare.text, "Add every row to this collection.", metavar="NAME")


@dataclass(frozen=True, kw_only=True)
class UpdateOptions(TrackingOptions):
    collection: str = option("", declare.text, "Check only this collection.", metavar="NAME")
    older_than: timedelta | None = option(
        None, duration, "Check only what was not checked for this long: 12h, 7d.", metavar="TIME"
    )
