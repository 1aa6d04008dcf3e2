"""The sheets of an xlsx workbook as text, with the targets of its hyperlink cells."""

import json
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import range_boundaries

from trapper.errors import UsageError
from trapper.tables.cells import LONG_CELLS, cell_text
from trapper.tables.layout import HEAD_RECORDS, NoLinks, find_layout, has_link, named_header
from trapper.tables.prose import is_link
from trapper.tables.rows import PADDING, Record, Source
from trapper.tables.text import InputFile, scratch_file

MAX_UNPACKED_BYTES = 4 << 30
MAX_LINK_SPAN = 10_000  # cells under one hyperlink
ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
HYPERLINK = re.compile(r'(?:_xlfn\.)?HYPERLINK\(\s*"((?:[^"]|"")*+)"\s*[,;)]', re.IGNORECASE)


class Sheet:
    """One sheet, parsed once and kept in a scratch file."""

    def __init__(self, name: str, worksheet: Any, package: ZipFile) -> None:
        self.name, self.title = name, worksheet.title
        self.path = scratch_file(self)
        self.last_filled: dict[int, int] = {}  # by column, the last row with something in it
        self.targets, formulas = links_and_formulas(package, worksheet._worksheet_path)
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
                    spool.write(json.dumps([line, cells[: used[-1] + 1]]) + "\n")

    def records(self) -> Iterator[Record]:
        width = max(self.last_filled, default=0) + 1
        with open(self.path, encoding="ascii") as spool:
            for line, cells in map(json.loads, spool):
                yield line, cells + [""] * (width - len(cells))

    def link_in(self, line: int, index: int, text: str) -> str:
        """What a cell shows if that is a whole link, since Excel keeps old targets; else its target."""
        target = self.targets.get((line, index))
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
            for line, cells in self.records():
                if line > layout.header_line:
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


def links_and_formulas(
    package: ZipFile, part: str
) -> tuple[dict[tuple[int, int], str], dict[tuple[int, int], str]]:
    """By row and column index: hyperlink targets, and formulas saved without a result.

    When it streams a sheet, openpyxl reports neither.
    """
    targets: dict[tuple[int, int], str] = {}
    formulas: dict[tuple[int, int], str] = {}
    relations = get_rels_path(part)
    has_relations = relations in package.namelist()
    addresses = (
        {r.id: r.Target for r in get_dependents(package, relations)} if has_relations else {}
    )
    parser = expat.ParserCreate(namespace_separator=" ")
    cell: dict[str, str] = {}
    formula: list[str] = []
    result: list[str] = []

    def cells_of(reference: str) -> Iterator[tuple[int, int]]:
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(reference))
        span = ((row, n) for row in range(top, bottom + 1) for n in range(left - 1, right))
        return islice(span, MAX_LINK_SPAN)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal cell
        if tag.endswith(" c"):
            cell = attributes
        elif tag.endswith(" f"):
            parser.CharacterDataHandler = formula.append
        elif formula and tag.endswith(" v"):
            parser.CharacterDataHandler = result.append
        elif tag.endswith(" hyperlink"):
            relation = next((v for k, v in attributes.items() if k.endswith(" id")), None)
            if address := addresses.get(relation):
                fragment = attributes.get("location")
                address += f"#{fragment}" if fragment else ""
                targets.update(dict.fromkeys(cells_of(attributes["ref"]), address))

    def end(tag: str) -> None:
        parser.CharacterDataHandler = None
        if formula and tag.endswith(" c"):
            text = "".join(formula)
            for position in cells_of(cell["r"]) if "r" in cell else ():
                if link := HYPERLINK.match(text):
                    targets[position] = link[1].replace('""', '"')
                if not result and cell.get("t") != "str":
                    formulas[position] = f"={text}"
            formula.clear()
            result.clear()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    with package.open(part) as xml:
        parser.ParseFile(xml)
    return targets, formulas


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
    sheets = read_sheets(file)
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
