"""Values as cells of text, and cells that no spreadsheet runs as a formula."""

import re
from collections.abc import Callable, Sequence
from functools import cache

MAX_COLUMNS = 16_384  # as in Excel
LONG_CELLS = "Long cells"  # the sheet for text that is too long for one xlsx cell
FORMULA_SIGNS = r"=+\-@＝＋－＠"
# Apostrophes before a sign are guarded too, so that taking one off is always right.
FORMULA = re.compile(rf"'*(?:[\t\r]|\s*[{FORMULA_SIGNS}])")
NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)*(?:e[-+]?[0-9]+)?%?")


def cell_text(value: object) -> str:
    """None and NaN are blank; booleans, lists and dicts are JSON text."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool | list | tuple | dict):
        return json_encoder()(value)
    return str(value)


@cache
def json_encoder() -> Callable[[object], str]:
    import json

    return json.JSONEncoder(ensure_ascii=False, default=str).encode


def looks_like_formula(text: str) -> bool:
    return bool(FORMULA.match(text)) and not NEGATIVE_NUMBER.fullmatch(text)


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would compute."""
    return "'" + text if looks_like_formula(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text[:1] == "'" and looks_like_formula(text[1:]) else text


def line_maker(delimiter: str = ",") -> Callable[[Sequence[object]], str]:
    """A function that turns values into one CSV record, without its line end.

    The csv module is slower, and leaves a cell's leading spaces unquoted.
    """
    needs_quotes = re.compile(rf'[{delimiter};"\r\n]|^ ').search
    odd_start = re.compile(rf"{delimiter}['\s{FORMULA_SIGNS}](?<!{delimiter}{delimiter})").search

    def field(text: str) -> str:
        text = escape_formula(text)
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    def line(values: Sequence[object]) -> str:
        cells = [value if type(value) is str else cell_text(value) for value in values]
        text = delimiter.join(cells)
        if (
            text.count(delimiter) >= len(cells)
            or '"' in text
            or ";" in text
            or "\n" in text
            or "\r" in text
            or odd_start(delimiter + text)
        ):
            return delimiter.join([cell and field(cell) for cell in cells])
        return text or '""'

    return line


def csv_bytes(rows: Sequence[Sequence[object]]) -> bytes:
    """A small table as a whole CSV file, just as the writer would make it."""
    line = line_maker()
    return "".join([line(row) + "\r\n" for row in rows]).encode("utf-8-sig", "backslashreplace")
