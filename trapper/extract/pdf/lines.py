"""The lines of a page in the order they are drawn, with their places on the upright page."""

from collections.abc import Iterable
from dataclasses import dataclass

from trapper.extract.pdf.words import RAISED, RIGHT_TO_LEFT, Word

_CELL_GAP = 0.9  # in line heights; wider than most spaces of justified text
_LONGEST_CELL = 2000  # so that growing one stays cheap
_LIGATURES = ("fi", "fl", "ff", "ﬁ", "ﬂ", "ﬀ")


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
    def of(cls, cells: list[Cell]) -> Line:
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


def make_lines(drawn: list[list[Word]]) -> list[Line]:
    """PDFium's lines as they look on the page: it runs some together, and ends one at an index."""
    rows: list[list[Cell]] = []
    for words in drawn:
        cell = rows[-1][-1] if rows and _resumes(rows[-1][-1], words[0]) else None
        for word, (left, top, right, bottom) in words:
            if cell and top < cell.bottom and bottom > cell.top:
                gap, reach = left - cell.right, (bottom - top) * _CELL_GAP
                if gap < reach and cell.left - right < reach and len(cell.text) < _LONGEST_CELL:
                    if abs(gap) < reach / 20 and cell.text.endswith(_LIGATURES):
                        cell.text += word  # some programs draw a space of no width after one
                    elif bottom < cell.bottom - reach / 3 and (cell.text[-1] + word).isdigit():
                        cell.text += word.translate(RAISED)
                    else:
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


def _resumes(cell: Cell, word: Word) -> bool:
    text, box = word
    return box[0] > cell.right - (cell.bottom - cell.top) / 2 and level(cell, Cell(text, *box))
