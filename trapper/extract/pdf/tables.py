"""A PDF's tables, as CSV files."""

import io
import re
from collections.abc import Callable
from itertools import pairwise

import pdfplumber
from pdfplumber.page import Page

from trapper.errors import RowFailure
from trapper.extract.pdf.lines import reads_leftward
from trapper.extract.pdf.paragraphs import clean, join_lines
from trapper.extract.pdf.words import RAISED
from trapper.tables.cells import csv_bytes

# Cells are read as drawn, so that padding spaces drawn over a figure do not land inside it.
_SETTINGS = {"text_use_text_flow": True, "text_x_tolerance_ratio": 0.15}
_FIGURE = re.compile(r"[-−+$€£]?\d[\d.,%/ ]*")
_LEFT_TO_RIGHT = re.compile(r"[A-Za-z]+(?: [A-Za-z]+)+|[A-Za-z\d]+(?:[.,:/-][A-Za-z\d]+)*")


def read_tables(body: bytes, turns: dict[int, int], progress: Callable[[], None]) -> list[bytes]:
    """The ruled tables on some pages. `turns` has each page's number and how its text lies."""
    found: list[list[list[str]]] = []
    try:
        with pdfplumber.open(io.BytesIO(body), pages=list(turns)) as document:
            for page in document.pages:
                upright = _turned(page, turns[page.page_number])
                _raise_note_marks(upright)
                found += map(_tidy, _printed_once(upright).extract_tables(_SETTINGS))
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


def _printed_once(page: Page) -> Page:
    """Bold is sometimes made by printing letters twice. `dedupe_chars` takes quadratic time."""
    seen: dict[tuple[str, int, int], tuple[float, float]] = {}
    copies = set()
    for letter in page.chars:
        text, x, y = letter["text"], letter["x0"], letter["top"]
        near = (seen.get((text, int(x) + i, int(y) + j)) for i in (-1, 0, 1) for j in (-1, 0, 1))
        reach = min(1, letter["width"] / 2)
        if any(abs(x - left) <= reach and abs(y - top) <= 1 for left, top in filter(None, near)):
            copies.add(id(letter))
        seen[text, int(x), int(y)] = x, y
    return page.filter(lambda shape: id(shape) not in copies)


def _raise_note_marks(page: Page) -> None:
    """Keep 453 with a note mark from becoming 4532."""
    figure = None
    for before, letter in pairwise(page.chars):
        figure = before if before["text"].isdecimal() else figure
        if (
            figure
            and (before["text"] + letter["text"]).isdigit()
            and abs(letter["x0"] - before["x1"]) < figure["width"] / 2
            and figure["height"] / 5 < figure["bottom"] - letter["bottom"] < figure["height"] * 0.8
        ):
            letter["text"] = letter["text"].translate(RAISED)


def _unstacked(row: list[str | None]) -> list[list[str]]:
    """Part rows that have no rule between them: each cell has as many lines, most of figures."""
    cells = [(cell or "").splitlines() for cell in row]
    filled = [lines for lines in cells if lines]
    figures = sum(all(map(_FIGURE.fullmatch, lines)) for lines in filled)
    if len(set(map(len, filled))) != 1 or figures * 2 <= len(filled):
        return [[cell or "" for cell in row]]
    return [[lines[index] if lines else "" for lines in cells] for index in range(len(filled[0]))]


def _cell_text(cell: str) -> str:
    """pdfplumber gives right-to-left text as it is drawn, from the left."""
    lines = cell.splitlines()
    if reads_leftward(lines):
        lines = [_LEFT_TO_RIGHT.sub(lambda run: run[0][::-1], line[::-1]) for line in lines]
    return clean(join_lines(lines))


def _tidy(rows: list[list[str | None]]) -> list[list[str]]:
    """Drop the empty rows and columns that double rules and shading leave."""
    cells = [list(map(_cell_text, part)) for row in rows for part in _unstacked(row)]
    columns = [column for column in zip(*cells, strict=True) if any(column)]
    return [list(row) for row in zip(*columns, strict=True) if any(row)]
