"""Write the site: the sources' pages one at a time, then the pages that sum them up."""

import heapq
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5

from trapper.errors import UsageError
from trapper.reports.diff.change import Change
from trapper.reports.page_folder import PageFolder, digest
from trapper.reports.rendering import asset, design, is_web_address, render
from trapper.reports.saved import Listed, read_version, title_of, trouble
from trapper.reports.site.chart import chart
from trapper.reports.site.history import History, histories
from trapper.reports.site.sources import SourcePages
from trapper.store import opening
from trapper.store.errors import DamagedFile
from trapper.store.records import Record
from trapper.store.store import Store
from trapper.tracking.places import keep_out_of

DEFAULT_FOLDER = "report"
SUBFOLDERS = ("sources", "versions", "images")
FEED_LENGTH = 100
NEVER = "1970-01-01T00:00:00Z"


@dataclass(slots=True)
class Site:
    index: Path
    sources: int
    versions: int
    changes: int
    damage: list[str]  # files of the store that could not be shown
    left_alone: list[str]  # files of the user's that stand where a page would go


class Edit(NamedTuple):
    """Sorts by time. No two have the same page."""

    at: str
    page: str
    old: Record
    new: Record


@dataclass(slots=True)
class Overview:
    rows: list[tuple[str, Listed]] = field(default_factory=list)  # with the time of the last change
    troubled: list[tuple[int, Listed]] = field(default_factory=list)  # with the bad checks in a row
    versions: int = 0
    changes_by_day: Counter[str] = field(default_factory=Counter)
    latest: list[Edit] = field(default_factory=list)  # a heap
    first: str = ""
    last: str = ""

    def add(self, history: History) -> None:
        state, row = history.state, history.listed()
        changed_at = ""
        for old, new in history.edits:
            changed_at = new.exchange.accessed_on
            self.changes_by_day[changed_at[:10]] += 1
            push = heapq.heappush if len(self.latest) < FEED_LENGTH else heapq.heappushpop
            push(self.latest, Edit(changed_at, history.version_page(new), old, new))
        self.rows.append((changed_at, row))
        self.versions += len(history.records)
        if why := trouble(state)[1]:
            facts = why[0].upper() + why[1:] if history.records else f"Never saved: {why}"
            troubled = Listed(row.url, row.state, facts, row.title, row.page, row.collections)
            self.troubled.append((state.failures, troubled))
        times = [record.exchange.accessed_on for record in history.records]
        times.append(state.last_check.at if state.last_check else state.source.added_on)
        self.first = min(self.first or times[0], *times)
        self.last = max(self.last, *times)


def write_site(store: Store, folder: str | Path = DEFAULT_FOLDER, *, base_url: str = "") -> Site:
    """`base_url` is where the site will be published, for the feed's links."""
    if base_url and not is_web_address(base_url):
        raise UsageError(f"the base URL must start with http:// or https://, unlike {base_url!r}")
    for name in ("", *SUBFOLDERS):
        keep_out_of(store, Path(folder, name))
    pages = PageFolder(Path(folder), "report", SUBFOLDERS)
    pages.write("style.css", asset("style.css"))
    source_pages, overview = SourcePages(store, pages), Overview()
    for history in histories(store):
        source_pages.write(history)
        overview.add(history)

    news = _news(store, overview.latest)
    rows = [row for _, row in sorted(overview.rows, key=lambda pair: pair[0], reverse=True)]
    troubled = [row for _, row in sorted(overview.troubled, key=lambda pair: -pair[0])]
    _write_if_new(
        pages,
        "feed.xml",
        id=uuid5(NAMESPACE_URL, opening.store_id(store.files, create=False)).urn,
        updated=news[0]["at"] if news else overview.first or NEVER,
        base=f"{base_url.rstrip('/')}/" if base_url else "",
        news=news,
    )
    _write_if_new(pages, "attention.html", root="", rows=troubled, filterable=True)
    index = render(
        "overview.html",
        root="",
        filterable=True,
        overview=overview,
        rows=rows,
        counts=Counter(row.state for row in rows),
        news=news,
        chart=overview.changes_by_day
        and chart(overview.changes_by_day, overview.first[:10], overview.last[:10]),
    )
    pages.write("index.html", index)
    pages.remove_stale()
    damage = [
        *source_pages.damage,
        *(f"{path} is missing or damaged" for path in sorted(store.damaged)),
    ]
    changes = overview.changes_by_day.total()
    return Site(
        pages.path / "index.html", len(rows), overview.versions, changes, damage, pages.left_alone
    )


def _write_if_new(pages: PageFolder, name: str, **values: object) -> None:
    """For pages that most updates leave as they are. The values' `repr` must tell all of them."""
    inputs = digest(ascii((design(), values)).encode())
    if not pages.keep_if_made_from(name, inputs):
        pages.write(name, render(name, **values), inputs)


def _news(store: Store, edits: list[Edit]) -> list[dict[str, object]]:
    """The latest changes, for the feed and the front page."""
    news: list[dict[str, object]] = []
    for at, page, old, new in sorted(edits, reverse=True):
        summary, excerpts = "Changed", []
        with suppress(DamagedFile):  # the version's own page says so
            change = Change.between(read_version(store, old), read_version(store, new), {})
            summary, excerpts = change.summary, change.text.excerpts(3)
        news.append(
            {
                "id": uuid5(NAMESPACE_URL, f"{new.url} {new.version} {at}").urn,
                "at": at,
                "page": page,
                "url": new.url,
                "title": title_of(new),
                "summary": summary,
                "excerpts": excerpts,
            }
        )
    return news
