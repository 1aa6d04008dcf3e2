"""What a store holds. Times are ISO 8601 in UTC, as `2027-01-02T14:05:09.123456Z`."""

from dataclasses import dataclass, field
from typing import Literal

from trapper.scope import Scope

Outcome = Literal["new", "changed", "unchanged", "gone", "failed"]
Cause = Literal["site", "settings", "extractor"]


@dataclass(slots=True)
class Source:
    """What is tracked, and how: `source.json`."""

    url: str  # as first given, without credentials
    added_on: str
    scope: Scope = field(default_factory=Scope)
    collections: list[str] = field(default_factory=list)
    render: str = ""  # "always" or "never"; empty leaves it to the run
    tracked: bool = True
    accepted: list[str] = field(default_factory=list)  # wall reasons that the user overruled
    late_images: dict[str, str] = field(default_factory=dict)  # URL -> file, saved on a later run


@dataclass(slots=True)
class Hop:
    url: str
    status: int


@dataclass(slots=True)
class Exchange:
    """How a body was fetched."""

    accessed_on: str
    final_url: str
    status: int
    headers: list[tuple[str, str]]  # of the response, without cookies
    hops: list[Hop] = field(default_factory=list)  # the redirects before `final_url`


@dataclass(slots=True)
class SavedImage:
    url: str
    filename: str = ""  # relative to the store; empty when the image was not saved
    reason: str = ""  # why not
    content_type: str = ""


@dataclass(slots=True)
class Record:
    """One version: `record.json`."""

    url: str
    version: int
    cause: Cause
    first_saved: str  # when version 1 was saved
    exchange: Exchange
    kind: Literal["html", "pdf", "text", "file"]
    content_hash: str  # the fingerprint: a version is new when it differs
    extractor: int
    scope: Scope
    files: dict[str, str]  # name in the version's folder -> SHA-256
    metadata: dict[str, str] = field(default_factory=dict)
    links: list[str] = field(default_factory=list)
    images: list[SavedImage] = field(default_factory=list)
    media: list[str] = field(default_factory=list)
    no_text: str = ""  # why a PDF has no text: "password", "no_ocr" and the like


@dataclass(slots=True)
class Check:
    """One look at one source: a line under `runs/`."""

    url: str
    at: str
    outcome: Outcome
    reason: str = ""
    detail: str = ""
    version: int | None = None  # the current version after this check
    capture: str = ""  # the body that was kept without being a version, relative to the store
    # What a good fetch saw, so that the next can skip work. A failed check leaves these empty.
    etag: str = ""
    last_modified: str = ""
    raw_hash: str = ""
    page_hash: str = ""  # all the page's text, inside the passage or not
