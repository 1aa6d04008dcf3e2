"""Two texts laid out for reading: lines side by side, unchanged stretches, short excerpts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import Literal, NamedTuple

from trapper.reports.diff.words import count_words, edits

LONG_LINE = 1200  # characters: a longer line is cut up, so that most of it can be folded
LINE_PART = re.compile(r".{200,800}[.!?。](?:\s+|(?<=。))|.{200,800}\s|.{1,800}")
CONTEXT = 80  # characters kept in view beside a change, in whole lines
PARAGRAPH_END = "\n\n"
PHRASE = 40  # characters
EXCERPT_CONTEXT = 70  # characters
EXCERPT_EDIT = 220  # characters


class Piece(NamedTuple):
    text: str
    mark: Literal["", "del", "ins"] = ""


@dataclass(slots=True)
class Row:
    """A line with an edit in it, before and after."""

    old: list[Piece]
    new: list[Piece]

    @property
    def removes(self) -> bool:
        return any(piece.mark for piece in self.old)

    @property
    def adds(self) -> bool:
        return any(piece.mark for piece in self.new)


@dataclass(slots=True)
class Stretch:
    """Unchanged lines, then edited rows. A line that ends a paragraph keeps a line end."""

    after_previous: list[str]
    folded: list[str]
    before_rows: list[str]
    rows: list[Row]


class Run(NamedTuple):
    """Unchanged words, then an edit. Both sides of the edit keep the white space round them."""

    same: str
    removed: str = ""
    added: str = ""


class TextDiff:
    def __init__(self, old: str, new: str) -> None:
        # With a line end at each end, a first or last paragraph is like any other.
        old, new = f"\n{old}\n", f"\n{new}\n"
        self.runs: list[Run] = []
        at = 0
        for old_start, old_end, new_start, new_end in edits(old, new):
            removed, added = old[old_start:old_end], new[new_start:new_end]
            self.runs.append(Run(new[at:new_start], _wrapped_like(removed, added), added))
            at = new_end
        self.rest = new[at:]

    def __bool__(self) -> bool:
        return bool(self.runs)

    @cached_property
    def removed(self) -> list[str]:
        return [text for run in self.runs if (text := run.removed.strip())]

    @cached_property
    def added(self) -> list[str]:
        return [text for run in self.runs if (text := run.added.strip())]

    @cached_property
    def words_removed(self) -> int:
        return count_words(" ".join(self.removed))

    @cached_property
    def words_added(self) -> int:
        return count_words(" ".join(self.added))

    def stretches(self) -> Iterator[Stretch]:
        same: list[str] = []
        rows: list[Row] = []
        first = True
        for line in self._lines():
            if isinstance(line, Row):
                rows.append(line)
                continue
            if rows:
                yield _fold(same, rows, first)
                same, rows, first = [], [], False
            same.append(line)
        yield _fold(same, rows, first)

    def excerpts(self, limit: int | None = None) -> list[list[Piece]]:
        """Edits with a few words round them. With a limit, only the first few, and cut short."""
        runs = self.runs[:limit]
        following = [*(run.same for run in self.runs[1 : len(runs) + 1]), self.rest]
        excerpts: list[list[Piece]] = []
        joined = False
        for (same, removed, added), after in zip(runs, following, strict=False):
            # The words round an edit come from its own paragraph.
            before, _, behind = _split_space(added if added.strip() else removed)
            if not joined or PARAGRAPH_END in before:
                lead = _tail(f"{same}{before}".rpartition(PARAGRAPH_END)[2])
                excerpts.append([Piece(lead.lstrip())])
            elif before:
                excerpts[-1].append(Piece(" "))
            for text, mark in (Piece(removed.strip(), "del"), Piece(added.strip(), "ins")):
                if text:
                    excerpts[-1].append(Piece(_head(text, EXCERPT_EDIT) if limit else text, mark))
            context, ended, _ = f"{behind}{after}".partition(PARAGRAPH_END)
            joined = not ended and len(context) <= 2 * EXCERPT_CONTEXT
            excerpts[-1].append(Piece(context if joined else _head(context, EXCERPT_CONTEXT)))
        if joined and len(runs) < len(self.runs):
            excerpts[-1].append(Piece("…"))
        return excerpts

    def _lines(self) -> Iterator[str | Row]:
        """Each line that is not blank. Unchanged words are wrapped as in the new text."""
        row = Row([], [])
        for same, removed, added in (*self.runs, Run(f"{self.rest}\n")):
            first, *lines = _short_lines(same)
            row.old.append(Piece(first))
            row.new.append(Piece(first))
            if lines:
                yield from _finished(row, "" if lines[0] else "\n")
                yield from (
                    line if following else f"{line}\n"
                    for line, following in pairwise(lines)
                    if line.strip()
                )
                row = Row([Piece(lines[-1])], [Piece(lines[-1])])
            # Lines can be set level only where both sides have a line end.
            cuts = -1 if "\n" in removed and "\n" in added else 0
            old_first, *old_lines = removed.split("\n", cuts)
            new_first, *new_lines = added.split("\n", cuts)
            row.old += _marked(old_first, "del")
            row.new += _marked(new_first, "ins")
            if cuts:
                yield from _finished(row, "")
                whole = filter(str.strip, old_lines[:-1]), filter(str.strip, new_lines[:-1])
                for old, new in zip_longest(*whole, fillvalue=""):
                    yield Row(_marked(old, "del"), _marked(new, "ins"))
                row = Row(_marked(old_lines[-1], "del"), _marked(new_lines[-1], "ins"))


def _split_space(text: str) -> tuple[str, str, str]:
    """The white space before, the words, and the white space after."""
    words = text.strip()
    return text.partition(words) if words else (text, "", "")


def _wrapped_like(removed: str, added: str) -> str:
    """Keep a replaced phrase level with its replacement, though the lines were wrapped anew."""
    before, old, after = _split_space(removed)
    new_before, new, new_after = _split_space(added)
    if not (old and new) or max(len(old), len(new)) > PHRASE:
        return removed
    return (before and (new_before or before)) + old + (after and (new_after or after))


def _marked(text: str, mark: Literal["del", "ins"]) -> list[Piece]:
    before, words, after = _split_space(text)
    return [piece for piece in (Piece(before), Piece(words, mark), Piece(after)) if piece.text]


def _finished(row: Row, ending: str) -> Iterator[str | Row]:
    if row.removes or row.adds:
        yield row
    elif (line := "".join(piece.text for piece in row.new)).strip():
        yield line + ending


def _short_lines(text: str) -> list[str]:
    return [
        part
        for line in text.split("\n")
        for part in (LINE_PART.findall(line) if len(line) > LONG_LINE else (line,))
    ]


def _fold(same: list[str], rows: list[Row], first: bool) -> Stretch:
    start = 0 if first else _context(same[:3])
    end = len(same) - (_context(same[:-4:-1]) if rows else 0)
    if end - start < 2:
        return Stretch(same, [], [], rows)
    return Stretch(same[:start], same[start:end], same[end:], rows)


def _context(lines: list[str]) -> int:
    """How many of these lines to keep in view."""
    length = 0
    for count, line in enumerate(lines, 1):
        length += len(line)
        if length >= CONTEXT:
            return count
    return len(lines)


def _head(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    space = text.rfind(" ", length // 2, length)
    return f"{text[: space if space > 0 else length]}…"


def _tail(text: str) -> str:
    return _head(text[: -EXCERPT_CONTEXT - 2 : -1], EXCERPT_CONTEXT)[::-1]
