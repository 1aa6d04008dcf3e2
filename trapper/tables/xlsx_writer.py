"""Rows to an xlsx workbook, with nothing lost at Excel's limits."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from shutil import copyfileobj
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from trapper.errors import UsageError
from trapper.tables.cells import LONG_CELLS, MAX_COLUMNS, cell_text
from trapper.tables.scratch import scratch_folder

MAX_ROWS = 1_048_576
MAX_CELL = 32_767  # in UTF-16 units
PIECE = 16_000  # characters that always fit
EXACT_NUMBERS = 10**15  # Excel rounds whole numbers from here on
CONTINUED = f"… [the whole text is in the sheet “{LONG_CELLS}”]"


class Sheets:
    """Rows under one header, going on in a new sheet whenever one is full."""

    def __init__(self, book: Workbook, name: str, columns: Sequence[str]) -> None:
        self.book, self.name, self.columns = book, name, columns
        self.count = 0
        self.long_cells: Sheets | None = None
        self.start_sheet()

    def start_sheet(self) -> None:
        self.count += 1
        self.sheet = self.book.add_worksheet(self.name + f" {self.count}" * (self.count > 1))
        self.sheet.freeze_panes(1, 0)
        self.sheet.set_column(0, max(len(self.columns) - 1, 0), 24)
        self.sheet.set_row(0, None, self.book.add_format({"bold": True}))
        self.row = 0
        self.write(self.columns)

    def write(self, values: Sequence[object]) -> None:
        if self.row == MAX_ROWS:
            self.start_sheet()
        for column, value in enumerate(values):
            if isinstance(value, bool):
                self.sheet.write_boolean(self.row, column, value)
            elif is_exact_number(value):
                self.sheet.write_number(self.row, column, value)
            elif text := cell_text(value):
                self.write_text(column, text)
        self.row += 1

    def write_text(self, column: int, text: str) -> None:
        text = text.encode("utf-8", "backslashreplace").decode()
        if len(text) > PIECE and len(text.encode("utf-16-le")) > 2 * MAX_CELL:
            text = self.set_aside(column, text)
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy this into the file as markup.
            self.sheet.write_rich_string(self.row, column, text[0], text[1], text[2:])
        else:
            self.sheet.write_string(self.row, column, text)

    def set_aside(self, column: int, text: str) -> str:
        """Put the whole of a long text in a sheet of its own, and return what stands for it."""
        if self.long_cells is None:
            self.long_cells = Sheets(self.book, LONG_CELLS, ("sheet", "row", "column", "text"))
        for start in range(0, len(text), PIECE):
            piece = text[start : start + PIECE]
            self.long_cells.write((self.sheet.name, self.row + 1, column + 1, piece))
        return text[:PIECE] + CONTINUED


def is_exact_number(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < EXACT_NUMBERS


@contextmanager
def xlsx_rows(
    file: BinaryIO, columns: Sequence[str]
) -> Iterator[Callable[[Sequence[object]], None]]:
    if len(columns) > MAX_COLUMNS:
        raise UsageError(f"xlsx holds at most {MAX_COLUMNS:,} columns: write CSV or JSON Lines")
    with scratch_folder() as scratch:
        path = f"{scratch}/book.xlsx"
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        try:
            yield Sheets(book, "Rows", columns).write
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
        with open(path, "rb") as finished:
            copyfileobj(finished, file)
