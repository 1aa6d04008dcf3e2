"""A PDF's tables, as CSV files."""

import io
import logging
import re
from collections.abc import Callable

import pdfplumber
from pdfplumber.page import Page

from trapper.errors import RowFailure
from trapper.extract.pdf.lines import reads_leftward
from trapper.extract.pdf.paragraphs import clean, join_lines
from trapper.tables.cells import csv_bytes

# pdfminer warns of every oddity in a file, and with no handler the warnings reach the terminal.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())

# Cells are read as drawn, so that padding spaces drawn over a figure do not land inside it.
_SETTINGS = {"text_use_text_flow": True, "text_x_tolerance_ratio": 0.15}
_LEFT_TO_RIGHT = re.compile(r"[A-Za-z]+(?: [A-Za-z]+)+|[A-Za-z\d]+(?:[.,:/-][A-Za-z\d]+)*")


def read_tables(body: bytes, turns: dict[int, int], progress: Callable[[], None]) -> list[bytes]:
    """The ruled tables on some pages. `turns` has each page's number and how its text lies."""
    found: list[list[list[str]]] = []
    try:
        with pdfplumber.open(io.BytesIO(body), pages=list(turns)) as document:
            for page in document.pages:
                upright = _turned(page, turns[page.page_number])
                # Bold is sometimes made by printing each letter twice.
                found += map(_tidy, upright.dedupe_chars().extract_tables(_SETTINGS))
                upright.close()
                progress()
    except Exception as error:  # pdfminer lets errors of every kind out of a damaged file
        detail = "The PDF's tables cannot be read; its text can, without --tables"
        raise RowFailure("damaged_pdf", detail) from error
    return [csv_bytes(rows) for rows in found if len(rows) > 1 and len(rows[0]) > 1]


def _turned(page: Page, turn: int) -> Page:
    source = page.page_obj
    source.rotate = source.attrs["Rotate"] = -90 * turn % 360
    return Page(page.pdf, source, page.page_number)


def _cell_text(cell: str) -> str:
    """pdfplumber gives right-to-left text as it is drawn, from the left."""
    lines = cell.splitlines()
    if reads_leftward(lines):
        lines = [_LEFT_TO_RIGHT.sub(lambda run: run[0][::-1], line[::-1]) for line in lines]
    return clean(join_lines(lines))


def _tidy(rows: list[list[str | None]]) -> list[list[str]]:
    """Drop the empty rows and columns that double rules and shading leave."""
    cells = [[_cell_text(cell or "") for cell in row] for row in rows]
    columns = [column for column in zip(*cells, strict=True) if any(column)]
    return [list(row) for row in zip(*columns, strict=True) if any(row)]
