"""Find the header and the column of links in the first records of a table."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from trapper.errors import UsageError
from trapper.tables.cells import MAX_COLUMNS
from trapper.tables.prose import LINK, is_link
from trapper.tables.rows import Record, distinct, plain_name

HEAD_RECORDS = 200
MAX_TITLE_RECORDS = 30
LOOKED_AT = 5000  # characters of a cell
URL_NAMES = ("sourceurls", "sourceurl", "url", "link", "urls", "links")
OWN_NAME = "input"  # trapper's own outputs have several columns of links
LABEL = re.compile(r"\w[\w ()#-]{0,39}:?")


class NoLinks(UsageError):
    """No column of this table is the one to read."""


class Layout(NamedTuple):
    header_line: int  # 0 where there is no header
    names: list[str]  # as typed, and "" for a column with none
    link: int

    def other_columns(self, kept: Sequence[int]) -> list[str]:
        names = distinct([*self.names, *[""] * (max(kept, default=0) + 1 - len(self.names))])
        return [names[index] for index in kept]


def find_layout(head: Sequence[Record], file: str, column: str, free_text: bool) -> Layout:
    """`head` is the first records that are not empty."""
    for line, cells in head:
        check_width(len(cells), f"{file}, line {line}")
    header = named_header(head, column)
    if header is not None:
        line, names = head[header]
        body = head[header + 1 :]
        return Layout(line, names, link_column(names, body, f"{file}, line {line}", column))
    width = max((len(cells) for _, cells in head), default=1)
    first_link = next((n for n, (_, cells) in enumerate(head) if any(map(has_link, cells))), 1)
    above = head[: min(first_link, MAX_TITLE_RECORDS)]
    # Titles are narrower than the header below them.
    line, names = max(above, key=lambda record: filled(record[1]), default=(0, []))
    if filled(names) == 1 and width == 1 and not LABEL.fullmatch(names[0].strip()):
        line, names = 0, []
    names = [*names, *[""] * (width - len(names))]
    body = [record for record in head if record[0] > line]
    place = f"{file}, line {line or (head[0][0] if head else 1)}"
    link = link_column(names, body, place, column, free_text)
    if not names[link].strip() and filled(names) > 1:  # a first row whose link is missing
        line, names = 0, [""] * width
    return Layout(line, names, link)


def named_header(head: Sequence[Record], column: str) -> int | None:
    """The position of the record that names the column of links."""
    wanted = {plain_name(column)} if column else set(URL_NAMES)
    found = None
    widest_data = 0
    for position, (_, cells) in enumerate(head[:MAX_TITLE_RECORDS]):
        named = [
            n for n, cell in enumerate(cells) if len(cell) < 200 and plain_name(cell) in wanted
        ]
        if any(has_link(cell) for n, cell in enumerate(cells) if n not in named):
            widest_data = max(widest_data, filled(cells))
        elif named and filled(cells) > max(widest_data, found is not None):
            # Further down, the word "link" may just as well be data, so links must follow it.
            below = [row for _, row in head[position + 1 :] if any(map(has_link, row))]
            under = [row[n] for row in below for n in named if n < len(row)]
            if position == 0 or any(map(has_link, under)) or not (below or widest_data):
                found = position
                if filled(cells) > 1:  # one cell may be the title "Links", with the header to come
                    break
    return found


def link_column(
    names: Sequence[str], body: Sequence[Record], place: str, column: str, free_text: bool = False
) -> int:
    plain = [plain_name(name) for name in names]
    shown = distinct(names)
    columns: list[list[str]] = [[] for _ in names]
    for _, cells in body:
        for values, cell in zip(columns, cells, strict=False):
            if cell.strip():
                values.append(cell)

    def holding(test: Callable[[str], bool], share: float) -> list[int]:
        counts = [sum(map(test, values)) for values in columns]
        return [n for n, count in enumerate(counts) if count and count >= share * len(columns[n])]

    def listed(indexes: Sequence[int]) -> str:
        return ", ".join(shown[n][:40] for n in indexes[:30]) + ", …" * (len(indexes) > 30)

    if column:
        for candidates, name in ((shown, column), (plain, plain_name(column))):
            if name in candidates:
                return candidates.index(name)
        if column.isdecimal() and len(column) < 6 and 1 <= int(column) <= len(names):
            return int(column) - 1
        raise NoLinks(
            f"{place}: no column is named {column!r}; there are: {listed(range(len(names)))}"
        )
    with_links = holding(has_link, 0)
    named = [n for name in URL_NAMES for n, own in enumerate(plain) if own == name]
    if named:
        return next((n for n in named if n in with_links), named[0])
    if OWN_NAME in plain and (plain.index(OWN_NAME) in with_links or not with_links):
        return plain.index(OWN_NAME)
    mostly = holding(is_link, 0.5)
    found = (
        [n for n in mostly if n in with_links]
        or (with_links if free_text else [n for n in holding(is_link, 0) if n in with_links])
        or mostly
    )
    if len(found) > 1:
        raise UsageError(
            f"{place}: several columns hold links ({listed(found)}): pick one with --column"
        )
    used = [n for n, values in enumerate(columns) if values]
    if found or len(names) == 1 or (len(used) == 1 and filled(names) <= 1):
        return (found or used or [0])[0]
    raise NoLinks(
        f"{place}: no column of links among: {listed(range(len(names)))}. "
        "Name it url, or pick one with --column"
    )


def check_width(width: int, place: str) -> None:
    if width > MAX_COLUMNS:
        raise UsageError(f"{place}: a table may have at most {MAX_COLUMNS:,} columns")


def has_link(cell: str) -> bool:
    """Surer than `is_link`, which takes the column name `user.name` for a site."""
    return "://" in cell or bool(LINK.search(cell, 0, LOOKED_AT))


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def usual_width(records: Sequence[Record]) -> tuple[int, float]:
    """The commonest number of cells, and the share of the records that have it."""
    widths = Counter(len(cells) for _, cells in records)
    width = max(widths, key=lambda width: (widths[width], -width), default=1)
    return width, widths[width] / max(len(records), 1)
