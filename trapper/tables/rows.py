"""What every kind of input is turned into."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from trapper.errors import UsageError
from trapper.tables.prose import split_links

STANDARD_INPUT = "standard input"  # its name in messages
# White space, and the invisible marks that come along when a link is copied.
PADDING = " \t\r\n\f\v\x00\xa0\u2002\u2003\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"
UNNAMED = re.compile(r"column_\d+")

Record = tuple[int, list[str]]  # a line's number and its cells


class InputRow(NamedTuple):
    value: str  # the URL cell, trimmed
    cells: dict[str, str]  # the user's other cells, as typed
    file: str
    line: int

    @property
    def place(self) -> str:
        return place_of(self.file, self.line)

    def cell(self, column: str | None) -> str:
        """A cell as a setting: trimmed, accents composed, and blank if there is no such column."""
        return unicodedata.normalize("NFC", self.cells.get(column or "", "").strip(PADDING))


class Source(NamedTuple):
    """One file or sheet. Each of its records has the link first, then a cell for each column."""

    name: str
    columns: Sequence[str]
    records: Callable[[], Iterable[Record]]


class Table:
    """The rows of all inputs, in order. Each iteration reads them afresh."""

    def __init__(self, sources: Sequence[Source], *, free_text: bool = False) -> None:
        self.free_text = free_text
        self.sources: list[tuple[Source, list[str]]] = []
        spellings: dict[str, str] = {}
        for source in sources:
            # A column that two files spell differently is one column; two in one file are two.
            names, own = [], set(source.columns)
            for name in source.columns:
                shared = spellings.setdefault(plain_name(name), name)
                names.append(name if shared in own else shared)
                own.add(shared)
            self.sources.append((source, names))
        self.columns = list(dict.fromkeys(name for _, names in self.sources for name in names))

    def column(self, *names: str) -> str | None:
        """The column with the first of these names, whatever its case, spaces and underscores."""
        found = {plain_name(name): name for name in reversed(self.columns)}
        return next((found[key] for key in map(plain_name, names) if key in found), None)

    def headed(self, *names: str) -> Table:
        """The table with these names for the columns after the link, in files with no header."""
        by_place = {f"column_{place}": name for place, name in enumerate(names, 2)}
        sources = []
        for source, _ in self.sources:
            if all(UNNAMED.fullmatch(column) for column in source.columns):
                if not by_place.keys() >= set(source.columns):
                    header = ",".join(("source_urls", *names))
                    raise UsageError(
                        f"{source.name}, line 1: with no header, the columns must be {header} "
                        "and no more. Add a first row that names them"
                    )
                source = source._replace(columns=[by_place[name] for name in source.columns])
            sources.append(source)
        return Table(sources, free_text=self.free_text)

    def __iter__(self) -> Iterator[InputRow]:
        blank, free_text = dict.fromkeys(self.columns, ""), self.free_text
        for source, names in self.sources:
            file = source.name
            for line, record in source.records():
                value, cells = record[0].strip(PADDING), blank.copy()
                if names:
                    cells.update(zip(names, record[1:], strict=False))
                for link in split_links(value) if free_text else (value,):
                    yield InputRow(link, cells, file, line)


def place_of(file: str, line: int) -> str:
    return f"{file}, line {line}" if line else file


def plain_name(name: str) -> str:
    """A column's name without what people vary: case, width, spaces, underscores and hyphens."""
    return re.sub(r"[\s_\-\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def distinct(names: Iterable[str]) -> list[str]:
    """Column names with blanks called `column_3` and repeats `name_2`."""
    typed = [name.strip(PADDING) for name in names]
    taken, result = set(typed), []
    last_number: dict[str, int] = {}
    for position, name in enumerate(typed, 1):
        if name and name not in last_number:
            last_number[name] = 1
            result.append(name)
            continue
        stem = name or "column"
        number = last_number[name] + 1 if name else position
        while f"{stem}_{number}" in taken:
            number += 1
        last_number[name] = number
        taken.add(f"{stem}_{number}")
        result.append(f"{stem}_{number}")
    return result
