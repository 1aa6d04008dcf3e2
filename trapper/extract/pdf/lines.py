"""The lines of a page in the order they are drawn, with their places on the upright page."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import pypdfium2
from pypdfium2 import raw

BROKEN_WORD = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_LINE = re.compile("[^\r\n\ufffe]+\ufffe?")
_WORD = re.compile(r"\S+")
_CELL_GAP = 0.9  # in line heights; wider than the spaces of justified text

Box = tuple[float, float, float, float]
Word = tuple[str, Box]


@dataclass(slots=True)
class Cell:
    """Words with no wide gap between them. `top` is less than `bottom`."""

    text: str
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True)
class Line:
    cells: list[Cell]
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, cells: list[Cell]) -> "Line":
        main = max(cells, key=lambda cell: len(cell.text))
        left, right = min(cell.left for cell in cells), max(cell.right for cell in cells)
        return cls(cells, left, main.top, right, main.bottom)

    @property
    def text(self) -> str:
        return " ".join([cell.text for cell in self.cells])

    @property
    def height(self) -> float:
        return self.bottom - self.top


def level(one: Cell | Line, other: Cell | Line) -> bool:
    """Whether two things stand side by side on one line."""
    shared = min(one.bottom, other.bottom) - max(one.top, other.top)
    return shared * 2 > min(one.bottom - one.top, other.bottom - other.top)


def reads_leftward(texts: Iterable[str]) -> bool:
    text = "".join(texts)
    return not text.isascii() and len(RIGHT_TO_LEFT.findall(text)) * 3 > len(text)


def page_text(textpage: pypdfium2.PdfTextPage) -> str:
    """The page's characters, each at the index that PDFium knows it by."""
    text: str = textpage.get_text_range()
    count = textpage.count_chars()
    if len(text) != count:
        codes = (raw.FPDFText_GetUnicode(textpage.raw, index) for index in range(count))
        text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
    return text.replace("\x02", BROKEN_WORD)


def read_lines(textpage: pypdfium2.PdfTextPage, text: str) -> list[list[Line]]:
    """The lines, grouped by the way they run: the body first, then notes turned on their side."""
    handle, box, get_box = textpage.raw, raw.FS_RECTF(), raw.FPDFText_GetLooseCharBox
    drawn: list[tuple[int | None, list[Word]]] = []
    sizes: Counter[int] = Counter()
    for line in _LINE.finditer(text):
        words: list[Word] = []
        turn, longest = None, 2
        for word in _WORD.finditer(text, *line.span()):
            start, end = word.span()
            get_box(handle, start, box)
            left, low, right, high = box.left, box.bottom, box.right, box.top
            if end - start > 1:
                get_box(handle, end - 1, box)
                if end - start > longest:
                    longest = end - start
                    turn = _turn(word[0], box.left - left, box.bottom - low)
                left, right = min(left, box.left), max(right, box.right)
                low, high = min(low, box.bottom), max(high, box.top)
            words.append((word[0], (left, -high, right, -low)))
        drawn.append((turn, words))
        if turn is not None:
            sizes[turn] += len(line[0])
    usual = max(sizes, key=sizes.__getitem__, default=0)
    groups: dict[int, list[Line]] = {usual: []}
    for turn, words in drawn:
        turn = usual if turn is None else turn
        upright = [(word, _upright(place, turn)) for word, place in words] if turn else words
        groups.setdefault(turn, []).extend(_lines(upright))
    return [lines for lines in groups.values() if lines]


def _turn(word: str, across: float, up: float) -> int:
    """Quarter turns clockwise, from where a word ends. Vertical Japanese counts as one."""
    if abs(up) > abs(across):
        turn = 3 if up > 0 else 1
        return 4 - turn if RIGHT_TO_LEFT.search(word) else turn
    return 2 if across < 0 and word.isascii() and word.isalpha() else 0


def _upright(box: Box, turn: int) -> Box:
    left, top, right, bottom = box
    for _ in range(turn):
        left, top, right, bottom = top, -right, bottom, -left
    return left, top, right, bottom


def _lines(words: list[Word]) -> list[Line]:
    """Part words into cells at wide gaps. PDFium's one line may be several on the page."""
    rows: list[list[Cell]] = []
    cell = None
    for word, (left, top, right, bottom) in words:
        if cell and top < cell.bottom and bottom > cell.top:
            reach = (bottom - top) * _CELL_GAP
            if left - cell.right < reach and cell.left - right < reach:
                cell.text += " " + word
                cell.left, cell.right = min(left, cell.left), max(right, cell.right)
                if len(word) * 2 > len(cell.text):  # a bullet or a note mark sets no height
                    cell.top, cell.bottom = top, bottom
                continue
        last, cell = cell, Cell(word, left, top, right, bottom)
        if last and level(last, cell):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return [Line.of(cells) for cells in rows]
