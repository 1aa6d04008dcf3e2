"""The sheets of an xlsx workbook as text, with the targets of its hyperlink cells."""

import json
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from trapper.errors import UsageError
from trapper.tables.cells import LONG_CELLS, cell_text
from trapper.tables.layout import HEAD_RECORDS, NoLinks, find_layout, has_link, named_header
from trapper.tables.prose import is_link
from trapper.tables.rows import PADDING, Record, Source
from trapper.tables.scratch import scratch_file
from trapper.tables.text import InputFile
from trapper.tables.xlsx_extras import SheetExtras

MAX_UNPACKED_BYTES = 4 << 30
ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


class Sheet:
    """One sheet, parsed once and kept in a scratch file."""

    def __init__(self, name: str, worksheet: Any, package: ZipFile) -> None:
        self.name, self.title = name, worksheet.title
        self.path = scratch_file(self)
        self.last_filled: dict[int, int] = {}  # by column, the last row with something in it
        self.extras = SheetExtras(package, worksheet._worksheet_path)
        formulas = self.extras.formulas
        worksheet.reset_dimensions()  # some programs state too small a size
        with open(self.path, "w", encoding="ascii") as spool:
            for line, values in enumerate(worksheet.iter_rows(values_only=True), 1):
                cells = [
                    formulas.get((line, index), "") if value is None else sheet_text(value)
                    for index, value in enumerate(values)
                ]
                used = [index for index, cell in enumerate(cells) if cell.strip(PADDING)]
                if used:
                    self.last_filled.update(dict.fromkeys(used, line))
                    spool.write(json.dumps([line, cells]) + "\n")

    def records(self) -> Iterator[Record]:
        width = max(self.last_filled, default=0) + 1
        with open(self.path, encoding="ascii") as spool:
            for line, cells in map(json.loads, spool):
                yield line, cells[:width] + [""] * (width - len(cells))

    def link_in(self, line: int, index: int, text: str) -> str:
        """The cell's hyperlink, unless it shows a whole link: Excel keeps a target after edits."""
        target = self.extras.targets.get((line, index))
        if not target:
            return text
        shown = text.strip()
        if is_link(shown):
            shortened = shown.endswith(("…", "...")) or "://" not in shown
            return target if shortened else text
        return text if "://" in text and has_link(text) else target

    def source(self, column: str, free_text: bool) -> Source:
        head = list(islice(self.records(), HEAD_RECORDS))
        if named_header(head, column) is None:
            head = [
                (line, [self.link_in(line, *cell) for cell in enumerate(cells)])
                for line, cells in head
            ]
        layout = find_layout(head, self.name, column, free_text)
        link = layout.link
        kept = [n for n in sorted(self.last_filled) if n != link]
        kept = [n for n in kept if self.last_filled[n] >= layout.header_line]

        def records() -> Iterator[Record]:
            above: dict[int, tuple[int, str]] = {}  # by column: a merged cell's last row and text
            for line, cells in self.records():
                if line <= layout.header_line:
                    continue
                for index, bottom in self.extras.merged_down.get(line, ()):
                    if index != link and index < len(cells):
                        above[index] = (bottom, cells[index])
                for index, (bottom, text) in above.items():
                    cells[index] = text if line <= bottom else cells[index]
                yield line, [self.link_in(line, link, cells[link]), *(cells[n] for n in kept)]

        return Source(self.name, layout.other_columns(kept), records)


def sheet_text(value: object) -> str:
    if isinstance(value, str):
        return ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    return cell_text(value)


def read_sheets(file: InputFile) -> list[Sheet]:
    """The visible sheets that are not empty."""
    try:
        with open(file.path, "rb") as raw, ZipFile(raw) as package, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
                raise UsageError(f"{file.name}: the workbook unpacks to over 4 GB: save it as CSV")
            book = load_workbook(raw, read_only=True, data_only=True, keep_links=False)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = [
                Sheet(file.name + f", sheet {sheet.title}" * (len(shown) > 1), sheet, package)
                for sheet in shown
            ]
    except UsageError:
        raise
    except Exception as error:  # openpyxl meets a damaged file with errors of every kind
        cause = f"cannot be read as an xlsx workbook ({error}): save it again as xlsx or CSV"
        raise UsageError(f"{file.name}: {cause}") from None
    return [sheet for sheet in sheets if sheet.last_filled]


def workbook_sources(file: InputFile, column: str, free_text: bool) -> list[Source]:
    """Every sheet with a column of links; sheets of notes are passed over."""
    sheets = [sheet for sheet in read_sheets(file) if not sheet.title.startswith(LONG_CELLS)]
    sources, refusals = [], []
    for sheet in sheets:
        try:
            source = sheet.source(column, free_text)
        except NoLinks as refusal:
            refusals.append(refusal)
            continue
        named = named_header(list(islice(sheet.records(), HEAD_RECORDS)), column) is not None
        if len(sheets) == 1 or named or any(is_link(cells[0]) for _, cells in source.records()):
            sources.append(source)
    if sheets and not sources:
        raise (
            refusals[0] if refusals else UsageError(f"{file.name}: no sheet has a column of links")
        )
    return sources


def whole_sheets(file: InputFile) -> Iterator[Iterator[Record]]:
    """The sheets of a workbook that trapper wrote, with its long cells put together again."""
    sheets = read_sheets(file)
    pieces: dict[tuple[str, int], dict[int, list[str]]] = {}
    for sheet in sheets:
        if sheet.title.startswith(LONG_CELLS):
            for _, (title, line, column, piece) in islice(sheet.records(), 1, None):
                pieces.setdefault((title, int(line)), {}).setdefault(int(column), []).append(piece)

    def restored(sheet: Sheet) -> Iterator[Record]:
        for line, cells in sheet.records():
            for column, parts in pieces.get((sheet.title, line), {}).items():
                cells[column - 1] = "".join(parts)
            yield line, cells

    return (restored(sheet) for sheet in sheets if not sheet.title.startswith(LONG_CELLS))
