"""Put a page's lines in reading order.

Most programs draw text in the order it is read, so that order stands wherever the layout does
not contradict it. The page is cut at empty strips, and only the parts are rearranged.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from trapper.extract.pdf.lines import Cell, Line, level, reads_leftward

_DEEPEST_CUT = 12
_FAR = 0.3  # of the text's height: a leap from a header to a footer
_COLUMN_LINES = 5
_FORM_LINES = 40  # more than these, in no order, are the labels of a diagram
_PROSE_LETTERS = 24


@dataclass(slots=True)
class _Run:
    """Lines drawn one after another down the page."""

    lines: list[Line]
    drawn: int
    left: float
    top: float
    right: float
    bottom: float


def reading_order(lines: list[Line]) -> list[Line]:
    leftward = reads_leftward(line.text for line in lines)
    return _part_columns(_arrange(_runs(lines), leftward, _DEEPEST_CUT), leftward)


def _runs(lines: list[Line]) -> list[_Run]:
    far = (max(line.bottom for line in lines) - min(line.top for line in lines)) * _FAR
    chains = [[lines[0]]]
    for above, line in pairwise(lines):
        if line.bottom > above.top and line.top - above.bottom < max(far, line.height * 2):
            chains[-1].append(line)
        else:
            chains.append([line])
    return [_run(chain, drawn) for drawn, chain in enumerate(chains)]


def _run(lines: list[Line], drawn: int) -> _Run:
    return _Run(
        lines,
        drawn,
        min(line.left for line in lines),
        # The boxes of closely set lines overlap; their middles do not.
        min(line.top + line.height / 3 for line in lines),
        max(line.right for line in lines),
        max(line.bottom - line.height / 3 for line in lines),
    )


def _arrange(runs: list[_Run], leftward: bool, depth: int) -> list[Line]:
    runs = sorted(runs, key=lambda run: run.drawn)
    lines = [line for run in runs for line in run.lines]
    if len(runs) == 1 or not depth:
        return lines
    parts = _cut(runs, _down)
    if len(parts) == 1:
        parts = _cut(runs, _across)[:: -1 if leftward else 1]
        if len(parts) == 1 or not all(map(_has_prose, parts)):
            if _wants_rows(runs, lines, leftward):
                return _rows(lines, leftward)
            parts = _without_heading(runs)
    if len(parts) == 1:
        return lines
    return [line for part in parts for line in _arrange(part, leftward, depth - 1)]


def _down(run: _Run) -> tuple[float, float]:
    return run.top, run.bottom


def _across(run: _Run) -> tuple[float, float]:
    return run.left, run.right


def _without_heading(runs: list[_Run]) -> list[list[_Run]]:
    """A title drawn just before a column bridges the gutter: take it off."""
    first, top = runs[0], min(run.top for run in runs[1:])
    count = len(list(takewhile(lambda line: line.bottom < top, first.lines)))
    if not 0 < count < len(first.lines):
        return [runs]
    heading, rest = _run(first.lines[:count], first.drawn), _run(first.lines[count:], first.drawn)
    return [[heading], [rest, *runs[1:]]]


def _wants_rows(runs: list[_Run], lines: list[Line], leftward: bool) -> bool:
    """Whether this is a table or a form whose parts were drawn in no useful order."""
    if all(level(lines[0], line) for line in lines):
        return True
    has_neighbour = _neighbour_test(lines)
    if not any(map(has_neighbour, lines)):
        return True  # a single column
    prose = [run for run in runs if _has_prose([run])]
    if len(_cut(prose, _down)) < len(prose):
        return False  # columns of prose, side by side
    if _drawn_by_column(runs, has_neighbour):
        return True
    # Going up the page is in order only on the way to the next cell or column.
    steps = [(one.lines[-1], other.lines[0]) for one, other in pairwise(runs)]
    backward = any(
        line.bottom <= last.top and (line.right > last.left if leftward else line.left < last.right)
        for last, line in steps
    )
    return backward and not prose and len(lines) <= min(_COLUMN_LINES * len(runs), _FORM_LINES)


def _cut(runs: list[_Run], extent: Callable[[_Run], tuple[float, float]]) -> list[list[_Run]]:
    """Part the runs wherever an empty strip crosses them all."""
    parts: list[list[_Run]] = []
    reached = 0.0
    for run in sorted(runs, key=extent):
        start, end = extent(run)
        if not parts or start > reached:
            parts.append([])
            reached = end
        parts[-1].append(run)
        reached = max(reached, end)
    return parts


def _has_prose(runs: list[_Run]) -> bool:
    return _is_prose([line.text for run in runs for line in run.lines])


def _is_prose(texts: list[str]) -> bool:
    """Whether lines are sentences that run on, as the cells of a table do not."""
    running = sum(len(text) >= _PROSE_LETTERS and _starts_midway(text) for text in texts)
    return len(texts) >= 3 and running * 3 >= len(texts)


def _starts_midway(text: str) -> bool:
    return text[0].isalpha() and not text[0].isupper()


def _neighbour_test(lines: list[Line]) -> Callable[[Line], bool]:
    """A test of whether another line stands beside the given one."""
    middles = sorted(line.top + line.height / 2 for line in lines)
    return lambda line: bisect_left(middles, line.bottom) - bisect_left(middles, line.top) > 1


def _drawn_by_column(runs: list[_Run], has_neighbour: Callable[[Line], bool]) -> bool:
    """Whether a column of figures was drawn on its own, apart from the rows it belongs to."""
    shortest = max(_COLUMN_LINES, sum(len(run.lines) for run in runs) / 40)
    for run in runs:
        for is_figure, group in groupby(run.lines, key=_is_figure):
            column = list(group) if is_figure else []
            if len(column) >= shortest and sum(map(has_neighbour, column)) >= 0.6 * len(column):
                return True
    return False


def _is_figure(line: Line) -> bool:
    text = line.cells[0].text
    return len(line.cells) == 1 and len(text) < 20 and sum(map(str.isdigit, text)) * 3 >= len(text)


def _rows(lines: list[Line], leftward: bool) -> list[Line]:
    rows: list[list[Cell]] = []
    cells = (cell for line in lines for cell in line.cells)
    for cell in sorted(cells, key=lambda cell: cell.top + cell.bottom):
        if rows and level(rows[-1][0], cell):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return [Line.of(sorted(row, key=lambda cell: cell.left, reverse=leftward)) for row in rows]


def _part_columns(lines: list[Line], leftward: bool) -> list[Line]:
    """Undo columns of prose that were drawn straight across the page, a row at a time."""
    ordered: list[Line] = []
    start = 0
    while start < len(lines):
        end, gutters = _stretch(lines, start)
        stretch = lines[start:end]
        columns: list[list[Line]] = [[] for _ in range(len(gutters) + 1)]
        if len(stretch) >= _COLUMN_LINES:
            for line in stretch:
                for side, cells in groupby(line.cells, key=lambda c: bisect_left(gutters, c.left)):
                    columns[side].append(Line.of(list(cells)))
            if all(_is_prose([line.text for line in column]) for column in columns):
                stretch = [line for part in columns[:: -1 if leftward else 1] for line in part]
        ordered += stretch
        start = end
    return ordered


def _stretch(lines: list[Line], start: int) -> tuple[int, list[float]]:
    """How far the gaps in one line stay open in the lines below it, and where they are."""
    cells = sorted(lines[start].cells, key=lambda cell: cell.left)
    if not 2 <= len(cells) <= 5:
        return start + 1, []
    gaps = [(one.right, other.left) for one, other in pairwise(cells)]
    end = start + 1
    while end < len(lines) and lines[end].bottom > lines[end - 1].top:
        narrowed = [_narrow(gap, lines[end].cells) for gap in gaps]
        if any(right - left < lines[start].height / 2 for left, right in narrowed):
            break
        gaps = narrowed
        end += 1
    return end, [(left + right) / 2 for left, right in gaps]


def _narrow(gap: tuple[float, float], cells: list[Cell]) -> tuple[float, float]:
    """What is left of a gap once these cells have reached into it."""
    left, right = gap
    for cell in cells:
        if cell.left < right and cell.right > left:
            if cell.left - left > right - cell.right:
                right = cell.left
            else:
                left = cell.right
    return left, right
