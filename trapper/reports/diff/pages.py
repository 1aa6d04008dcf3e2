"""A folder with one self-contained page for each changed URL, and an index."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from trapper.reports.diff.comparison import (
    Comparison,
    NothingToCompare,
    compare_source,
    cut_off,
    find_source,
)
from trapper.reports.page_folder import PageFolder, digest
from trapper.reports.pictures import inert_picture
from trapper.reports.rendering import design, render
from trapper.reports.saved import Listed, page_stem, trouble
from trapper.reports.times import day
from trapper.store import codec
from trapper.store.errors import DamagedFile
from trapper.store.identity import without_credentials
from trapper.store.records import SourceState
from trapper.store.store import Store
from trapper.tables.dates import day_from_cells
from trapper.tracking.places import keep_out_of

if TYPE_CHECKING:
    from trapper.tables.rows import Table

DEFAULT_FOLDER = "diffs"
DAY_COLUMNS = ("yyyy", "mm", "dd")
MAX_EMBEDDED = 20 * 2**20  # bytes of images in one page; further ones are listed by address
STATES = ("failed", "changed", "reverted", "gone", "failing", "unchanged")  # the index's order


@dataclass(slots=True)
class Diffs:
    """`rows` has one entry for each URL and cut-off asked for, in order, with a state of STATES."""

    index: Path
    rows: list[Listed]
    left_alone: list[str]  # files of the user's that stand where a page would go

    @property
    def failed(self) -> list[Listed]:
        return [row for row in self.rows if row.state == "failed"]

    @property
    def pages(self) -> list[Path]:
        return [self.index.parent / row.page for row in self.rows if row.page]

    def __repr__(self) -> str:
        counts = Counter(row.state for row in self.rows)
        return f"<Diffs {self.index}: {dict(counts)}>"


def write_diffs(
    store: Store,
    table: Table | None = None,
    folder: str | Path = DEFAULT_FOLDER,
    *,
    since: date | str | None = None,
    versions: tuple[int, int] | None = None,
    watch: Callable[[Comparison], None] = lambda comparison: None,
) -> Diffs:
    """Compare the table's URLs, or every source. A row's own `yyyy`, `mm`, `dd` beat `since`."""
    keep_out_of(store, folder)
    since = cut_off(since, versions)
    results = compare_all(store, table, since, versions)
    pages = PageFolder(Path(folder), "diff")
    rows = []
    for row, comparison in results:
        rows.append(row)
        if comparison:
            watch(comparison)
            if row.page:
                _write_page(store, pages, row.page, comparison)
    index = render(
        "diffs.html",
        rows=sorted(rows, key=lambda row: STATES.index(row.state)),
        counts=Counter(row.state for row in rows),
        since=since if table is None or not has_cut_offs(table) else None,
        filterable=True,
    )
    pages.write("index.html", index)
    pages.remove_stale()
    return Diffs(pages.path / "index.html", rows, pages.left_alone)


def _write_page(store: Store, pages: PageFolder, name: str, comparison: Comparison) -> None:
    """A page that an earlier run made from the same versions is left as it is."""
    images = [[image.filename for image in c.images] for c in comparison.changes + comparison.steps]
    made_from = (design(), comparison.url, comparison.summary, comparison.versions, images)
    inputs = digest(codec.dump(made_from))
    if pages.keep_if_made_from(name, inputs):
        return
    damage: list[str] = []
    page = render("comparison.html", comparison=comparison, pictures=_embedder(store, damage))
    pages.write(name, page, "" if damage else inputs)


def has_cut_offs(table: Table) -> bool:
    return bool(table.headed(*DAY_COLUMNS).column("yyyy"))


def compare_all(
    store: Store, table: Table | None, since: date | None, versions: tuple[int, int] | None
) -> Iterator[tuple[Listed, Comparison | None]]:
    """A bad date is refused at once. A URL that cannot be compared gets a `failed` row."""
    if table is None:
        return (_compared(store, state, since, versions) for state in store.states())
    table = table.headed(*DAY_COLUMNS)
    columns = [table.column(name) for name in DAY_COLUMNS]
    wanted: dict[tuple[str, date | None], None] = {}
    for row in table:
        year, month, number = map(row.cell, columns)
        own = day_from_cells(year, month, number, row.place)
        if row.value:
            wanted[row.value, cut_off(own or since, versions)] = None
    return (_found(store, url, start, versions) for url, start in wanted)


def _found(
    store: Store, url: str, since: date | None, versions: tuple[int, int] | None
) -> tuple[Listed, Comparison | None]:
    try:
        state = find_source(store, url)
    except NothingToCompare as error:
        return Listed(without_credentials(url), "failed", str(error)), None
    row, comparison = _compared(store, state, since, versions)
    if not state.newest:  # fine in a survey of the store, but this one was asked for
        row.state = "failed"
    return row, comparison


def _compared(
    store: Store, state: SourceState, since: date | None, versions: tuple[int, int] | None
) -> tuple[Listed, Comparison | None]:
    problem, in_words = trouble(state)
    row = Listed(state.source.url, "failed", "", state.title, "", state.source.collections)
    try:
        comparison = compare_source(store, state, since, versions)
    except (NothingToCompare, DamagedFile) as error:
        row.facts = f"{error}: {in_words}" if problem else str(error)
        row.state = "failed" if state.newest else "failing"
        return row, None
    row.state, row.facts = problem or "unchanged", comparison.summary
    first, last = comparison.versions[0].version, comparison.versions[-1].version
    if comparison.changed:
        row.state = "reverted" if comparison.reverted else "changed"
        row.facts += f" since {day(since)}" if since else ""
    if comparison.changed or versions:
        row.page = f"{page_stem(state)}-{f'since-{since}' if since else f'v{first}-v{last}'}.html"
    if problem:
        row.facts += f". Now {problem}: {in_words}"
    return row, comparison


def _embedder(store: Store, damage: list[str]) -> Callable[[str], str]:
    room = MAX_EMBEDDED

    def embed(filename: str) -> str:
        nonlocal room
        try:
            content = store.image_file(filename)
        except DamagedFile:  # its address is still listed
            damage.append(filename)
            return ""
        if len(content) > room or not (picture := inert_picture(filename, content)):
            return ""
        room -= len(content)
        return picture.data_url

    return embed
