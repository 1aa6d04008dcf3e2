"""What a store holds. Times are ISO 8601 in UTC, as `2027-01-02T14:05:09.123456Z`."""

from dataclasses import dataclass, field
from typing import Any, Literal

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
    accepted: list[str] = field(default_factory=list)  # the `detail` of each overruled failure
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
    no_text: str = ""  # why a PDF has no text: "password", "ocr_off" and the like

    @property
    def raw_name(self) -> str:
        return next((name for name in self.files if name.startswith("raw.")), "")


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
    validated_url: str = ""  # the address that gave those two
    raw_hash: str = ""
    page_hash: str = ""  # all the page's text, inside the passage or not
    outline_hash: str = ""  # all the page's words, links, pictures and boxes
    basis: str = ""  # a hash of the phrases and extractor that the current version was held to
    failures_before: int = 0  # failed or gone checks in a row just before this one; set on commit

    @property
    def good(self) -> bool:
        return self.outcome not in ("gone", "failed")


@dataclass(slots=True)
class Capture:
    """A body that is not a version: a failed fetch, or an edit outside the passage."""

    kind: Literal["failed", "outside"]
    body: bytes
    suffix: str
    exchange: Exchange
    reason: str = ""


@dataclass(slots=True)
class Entry:
    """All that one row adds to the store."""

    url: str
    source: Source | None = None  # writes or rewrites source.json
    record: Record | None = None  # a new version, with `files` by name
    files: dict[str, bytes] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)  # of those files that already have one
    media: dict[str, bytes] = field(default_factory=dict)  # by `layout.media_path`
    capture: Capture | None = None
    check: Check | None = None


@dataclass(slots=True)
class SourceState:
    """What the index knows of one source."""

    source: Source
    folder: str
    version: int = 0  # the current one
    next_version: int = 1  # above `version + 1` when a record was damaged or lost
    last_check: Check | None = None
    last_good: Check | None = None  # the latest good check, if it saw the current version
    failures: int = 0  # failed or gone checks in a row
    image_tries: int = 0  # good checks of the current version: each was a chance for its images
    # The rest describes the current version.
    content_hash: str = ""
    extractor: int = 0
    scope: Scope = field(default_factory=Scope)
    title: str = ""
    kind: str = ""
    first_saved: str = ""
    accessed_on: str = ""
    rendered: bool = False  # it has a rendered.html
    missing_images: list[str] = field(default_factory=list)

    @property
    def newest(self) -> int:
        """Above `version` when the record of the version that the last check saw is lost."""
        return max(self.version, (self.last_check and self.last_check.version) or 0)


@dataclass(slots=True)
class Run:
    """One writer's time with the store: `runs/<id>/run.json`."""

    id: str
    job: str
    shard: tuple[int, int] | None
    started: str
    ended: str = ""
    status: str = "running"  # then what the job said, or "cut short"
    summary: dict[str, Any] = field(default_factory=dict)
    checks: int = 0  # how many it had logged when it finished

    @property
    def counts(self) -> dict[str, int]:
        return dict(self.summary.get("counts", {}))

    @property
    def message(self) -> str:
        return str(self.summary.get("message", ""))


@dataclass(slots=True)
class Hit:
    """A version that a search found."""

    url: str
    version: int
    current: bool
    title: str
    accessed_on: str
    passage: str
    matches: list[tuple[int, int]]  # start and end in `passage`
