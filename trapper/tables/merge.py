"""Join the outputs of a job's shards in the order of its input."""

import json
import os
import re
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from trapper.errors import TrapperError, UsageError
from trapper.tables.delimited import csv_records, find_separator, first_lines
from trapper.tables.layout import MAX_TITLE_RECORDS
from trapper.tables.objects import json_rows
from trapper.tables.rows import Record, plain_name
from trapper.tables.text import JSON_LINES_SUFFIXES, InputFile
from trapper.tables.writer import check_output, open_writer

ROW = "row"
ROW_NUMBER = re.compile(r"\s*(\d{1,15})(?:[.,]0+)?\s*")  # a spreadsheet may write 9.0
NO_LIMIT = sys.maxsize - 2  # a row that trapper wrote is never too long to join

ShardRow = tuple[int, dict[str, Any]]


def merge_outputs(paths: Sequence[str | Path], output: str | Path | None) -> int:
    """Write the shards' rows without their `row` column, and return how many there were.

    Where several shards have a row, the first one given wins.
    """
    names = [os.fspath(path) for path in paths]
    check_output(output, names, text_ok=True)
    try:
        # The empty name makes a private database that spills to disk.
        with closing(sqlite3.connect("")) as db:
            db.execute("CREATE TABLE rows (number INTEGER, shard INTEGER, cells TEXT)")
            columns = load(db, names)
            db.execute("CREATE INDEX in_order ON rows (number)")
            refuse_gaps(db)
            count = 0
            with open_writer(output, columns, text_column="result" * ("result" in columns)) as out:
                for cells in each_once(db):
                    out.write([cells.get(column) for column in columns])
                    count += 1
            return count
    except sqlite3.OperationalError as error:
        raise TrapperError(f"cannot sort the rows in the temporary folder: {error}") from None


def load(db: sqlite3.Connection, names: Sequence[str]) -> list[str]:
    columns: dict[str, None] = {}
    for shard, name in enumerate(names):
        for line, cells in shard_rows(InputFile(name)):
            if ROW not in cells:
                raise UsageError(f"{name}: no `{ROW}` column, so this is not the output of a shard")
            number = str(cells.pop(ROW))
            if columns and cells.keys() != columns.keys():
                odd = ", ".join(sorted(cells.keys() ^ columns.keys()))
                raise UsageError(
                    f"{name}: its columns differ from those of the other shards: {odd}"
                )
            columns = columns or dict.fromkeys(cells)
            if not line:
                continue
            match = ROW_NUMBER.fullmatch(number)
            if not (match and (place := int(match[1]))):
                raise UsageError(f"{name}, line {line}: {number[:40]!r} is not a row number")
            db.execute("INSERT INTO rows VALUES (?, ?, ?)", (place, shard, json.dumps(cells)))
    return list(columns)


def shard_rows(file: InputFile) -> Iterator[ShardRow]:
    """Each row by its line. A header comes as line 0, so that a shard with no rows has columns."""
    if file.suffix in (".json", *JSON_LINES_SUFFIXES):
        for line, item in json_rows(file, NO_LIMIT)():
            yield line, item if isinstance(item, dict) else {}
    elif file.suffix == ".xlsx":
        from trapper.tables.xlsx_reader import whole_sheets

        for records in whole_sheets(file):
            yield from under_header(records, file.name)
    else:
        separator = find_separator(first_lines(file), ROW)
        yield from under_header(csv_records(file.lines(NO_LIMIT), separator, file.name), file.name)


def under_header(records: Iterator[Record], file: str) -> Iterator[ShardRow]:
    """A shard may have been through a spreadsheet, and gained a title or capitals."""
    head = list(islice(records, MAX_TITLE_RECORDS))
    if not head:
        return
    named = (n for n, (_, cells) in enumerate(head) if ROW in map(plain_name, cells))
    start = next(named, 0)
    header = [name.strip() for name in head[start][1]]
    if ROW not in header:
        header = [ROW if plain_name(name) == ROW else name for name in header]
    yield 0, dict.fromkeys(header, "")
    for line, cells in chain(head[start + 1 :], records):
        if len(cells) != len(header):
            cause = f"{len(cells)} cells, where the header has {len(header)}: was it cut off?"
            raise UsageError(f"{file}, line {line}: {cause}")
        yield line, dict(zip(header, cells, strict=True))


def refuse_gaps(db: sqlite3.Connection) -> None:
    present, last = db.execute("SELECT count(DISTINCT number), max(number) FROM rows").fetchone()
    if present < (last or 0):
        numbers = db.execute("SELECT DISTINCT number FROM rows ORDER BY number")
        first = next(expected for expected, (n,) in enumerate(numbers, 1) if n != expected)
        others = last - present - 1
        raise UsageError(
            f"row {first} is in none of the files"
            + f", nor are {others:,} more" * (others > 0)
            + ": a shard is missing or did not finish"
        )


def each_once(db: sqlite3.Connection) -> Iterator[dict[str, Any]]:
    rows = db.execute("SELECT number, shard, cells FROM rows ORDER BY number, rowid")
    for _, group in groupby(rows, key=lambda row: row[0]):
        # The links of one cell of prose may share a number and still lie in different shards.
        first_shard: dict[str, int] = {}
        for _, shard, text in group:
            cells = json.loads(text)
            if first_shard.setdefault(str(cells.get("input") or ""), shard) == shard:
                yield cells
