"""A PDF's tables, as CSV files."""

import io
import logging
from collections.abc import Callable

import pdfplumber

from trapper.errors import RowFailure
from trapper.extract.pdf.paragraphs import clean
from trapper.tables.cells import csv_bytes

# pdfminer warns of every oddity in a file, and with no handler the warnings reach the terminal.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())

# Cells are read as drawn, so that padding spaces drawn over a figure do not land inside it.
_SETTINGS = {"text_use_text_flow": True, "text_x_tolerance_ratio": 0.15}


def read_tables(body: bytes, page_numbers: list[int], progress: Callable[[], None]) -> list[bytes]:
    """The ruled tables on these pages, which count from 1."""
    found = []
    try:
        with pdfplumber.open(io.BytesIO(body), pages=page_numbers) as document:
            for page in document.pages:
                found += [_tidy(rows) for rows in page.extract_tables(_SETTINGS)]
                page.close()
                progress()
    except pdfplumber.utils.exceptions.PdfminerException as error:
        detail = "The PDF's tables cannot be read; its text can, without --tables"
        raise RowFailure("damaged_pdf", detail) from error
    return [csv_bytes(rows) for rows in found if len(rows) > 1 and len(rows[0]) > 1]


def _tidy(rows: list[list[str | None]]) -> list[list[str]]:
    """Drop the empty rows and columns that double rules and shading leave."""
    cells = [[clean(" ".join((cell or "").split())) for cell in row] for row in rows]
    columns = [column for column in zip(*cells, strict=True) if any(column)]
    return [list(row) for row in zip(*columns, strict=True) if any(row)]
