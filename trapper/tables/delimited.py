"""Lists with a link a line, and CSV with any of the usual separators."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from trapper.errors import UsageError
from trapper.tables.cells import unescape_formula
from trapper.tables.layout import (
    HEAD_RECORDS,
    LABEL,
    MAX_TITLE_RECORDS,
    find_layout,
    named_header,
    usual_width,
)
from trapper.tables.prose import is_link
from trapper.tables.rows import PADDING, Record, Source
from trapper.tables.text import TOO_LONG, InputFile

SEPARATORS = "\t;,|"  # of two that fit equally well, the first is less often part of a cell
ONE_COLUMN = "\uffff"  # a separator that no text holds
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
FENCE = "```"
HEAD_CHARACTERS = 2_000_000


def text_source(file: InputFile, column: str, free_text: bool) -> Source:
    lines = first_lines(file)
    separator = find_separator(lines, column)
    head = sample(lines, separator)
    if file.suffix in TABLE_SUFFIXES or is_table(head, separator, column):
        return table_source(file, separator, head, column, free_text)
    head = sample(lines, ONE_COLUMN)[:1]
    header_line = head[0][0] if named_header(head, column) == 0 else 0

    def records() -> Iterator[Record]:
        for number, line in enumerate(file.lines(), 1):
            if number > header_line and (text := line.strip(PADDING)):
                yield number, [text]

    for _ in file.lines():  # so that a fault is met before the job starts
        pass
    return Source(file.name, [], records)


def first_lines(file: InputFile) -> list[str]:
    lines, size, count = [], 0, 0
    for line in file.lines():
        lines.append(line)
        size += len(line)
        count += bool(line.strip(PADDING + SEPARATORS))
        if count == 5 * HEAD_RECORDS or (size > HEAD_CHARACTERS and count > 2):
            break
    return lines


def sample(lines: Sequence[str], separator: str) -> list[Record]:
    return list(islice(csv_records(lines, separator, "", strict=False), HEAD_RECORDS))


def find_separator(lines: Sequence[str], column: str) -> str:
    if lines and (hint := EXCEL_HINT.fullmatch(lines[0])) and hint[1] in SEPARATORS:
        return hint[1]
    best, best_score = ONE_COLUMN, (0.0, 0.5)
    for separator in SEPARATORS:
        head = sample(lines, separator)
        if (header := named_header(head, column)) is not None:
            width = len(head[header][1])
            score = (float(width), 1.0)
        else:
            # Lines above the first separator may be a title.
            start = next((n for n, (_, cells) in enumerate(head) if len(cells) > 1), 0)
            titled = start < MAX_TITLE_RECORDS and not any(is_link(c[0]) for _, c in head[:start])
            width, share = usual_width(head[start:] if titled else head)
            score = (0.0, share if width > 1 and (separator != "|" or share == 1) else 0.0)
        if score > best_score:
            best, best_score = (separator if width > 1 else ONE_COLUMN), score
    return best


def is_table(head: Sequence[Record], separator: str, column: str) -> bool:
    """Whether a file that does not call itself CSV is one. Commas alone are no proof."""
    if separator == ONE_COLUMN or not head:
        return False
    header = named_header(head, column)
    names = head[header or 0][1]
    body = head[(header or 0) + 1 :]
    fitting = [cells for _, cells in body if len(cells) == len(names) and any(map(is_link, cells))]
    if header == 0 and all(LABEL.fullmatch(name.strip()) for name in names if name.strip()):
        link_first = named_header([(1, names[:1])], column) == 0
        return link_first or not body or any(len(cells) > 1 for _, cells in body)
    if header is not None or column or all(LABEL.fullmatch(name.strip()) for name in names):
        return 2 * len(fitting) > len(body) or bool(column)
    links = [sum(map(is_link, cells)) for _, cells in head]
    return separator == "\t" and len(fitting) == len(body) and max(links) == 1


def csv_records(
    lines: Iterable[str], separator: str, file: str, *, strict: bool = True
) -> Iterator[Record]:
    """The records that are not empty, with the formula guard taken off."""
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            text = "".join(cells)
            if "'" in text:
                cells = [unescape_formula(cell) for cell in cells]
                text = "".join(cells)
            if text.strip(PADDING) and (
                line > 1 or not EXCEL_HINT.fullmatch(separator.join(cells))
            ):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise UsageError(
            f'{file}, line {line}: a cell opens with a quote (") and does not close with one. '
            'Put the whole cell in quotes and double each quote inside it ("")'
        ) from None


def refuse_quoted_rows(file: str, first: Record, column: str) -> None:
    """A spreadsheet that opened a CSV with the wrong separator saves each row as one cell."""
    line, cells = first
    names = re.split(f"[{SEPARATORS}]", cells[0])
    if len(names) > 1 and named_header([(line, names)], column) is not None:
        raise UsageError(
            f"{file}, line {line}: the whole header is inside one pair of quotes. "
            "Split the text into columns in the spreadsheet and save it again"
        )


def table_source(
    file: InputFile, separator: str, head: Sequence[Record], column: str, free_text: bool
) -> Source:
    fence = [FENCE] if head and head[0][1][0].startswith(FENCE) else None
    head = head[1:] if fence else head
    if not head:
        return Source(file.name, [], tuple)
    if separator == ONE_COLUMN:
        refuse_quoted_rows(file.name, head[0], column)
    layout = find_layout(head, file.name, column, free_text)
    header = next((cells for line, cells in head if line == layout.header_line), None)
    width = len(header) if header else usual_width(head)[0]
    width = max(width, layout.link + 1)

    first_line = max(layout.header_line + 1, head[0][0])

    def body() -> Iterator[Record]:
        for line, cells in csv_records(file.lines(), separator, file.name):
            # Files that were joined repeat their header; a table from a chat ends in its fence.
            if line >= first_line and (cells != header or width == 1) and cells != fence:
                if len(cells) != width:
                    cells = fitted(line, cells)
                yield line, cells

    def fitted(line: int, cells: list[str]) -> list[str]:
        if cells == [TOO_LONG]:
            return [TOO_LONG if index == layout.link else "" for index in range(width)]
        if "".join(cells[width:]).strip():
            raise UsageError(
                f"{file.name}, line {line}: {len(cells)} cells, where "
                f"{'the header has' if header else 'most rows have'} {width}. "
                f"Put a cell that holds {separator!r} in double quotes"
            )
        return cells[:width] + [""] * (width - len(cells))

    # This pass also meets every fault before the job starts.
    unused = {n for n in range(width) if n != layout.link and not layout.names[n].strip()}
    for _, cells in body():
        if unused:
            unused = {n for n in unused if not cells[n].strip()}
    kept = [n for n in range(width) if n != layout.link and n not in unused]
    order = [layout.link, *kept]

    def records() -> Iterator[Record]:
        if order == list(range(width)):
            return body()
        return ((line, [cells[n] for n in order]) for line, cells in body())

    return Source(file.name, layout.other_columns(kept), records)
