"""The passage between a user's opening and closing phrases."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from unicodedata import normalize

from msgspec.structs import replace

from trapper.errors import RowFailure
from trapper.extract.content.blocks import Block, Outline, one_line, raw_text
from trapper.extract.fingerprint import INVISIBLE
from trapper.scope import Scope

# Quotes, dashes and bullets differ between a page and what is copied or typed from it.
_IGNORED = re.compile(f"[{INVISIBLE}\"'`‘’‚‛“”„‟«»‹›′ʼ]")
_SPACING = re.compile(r"[\0\-‐‒–—―−|•]")

Span = tuple[int, int]


def between_phrases(page: Outline, scope: Scope, main: Callable[[], list[int]]) -> list[Block]:
    """Cut out the passage. `main` gives the main content, which settles what is left open."""
    text = _PageText(page.blocks, main)
    phrases = {"opening": scope.opening, "middle": scope.middle, "closing": scope.closing}
    found = {name: text.find(phrase) for name, phrase in phrases.items() if phrase.strip()}
    if lost := [name for name, places in found.items() if not places]:
        named = " and ".join(f'the {name} phrase "{phrases[name]}"' for name in lost)
        raise RowFailure("anchors_not_found", f"the page does not have {named}")
    spans = list(_candidates(found.get("opening"), found.get("middle"), found.get("closing")))
    if not spans:
        named = ", ".join(f'{name} "{phrases[name]}"' for name in found)
        raise RowFailure("anchors_not_found", f"the page has the phrases in another order: {named}")
    # A menu or a table of contents often repeats the words of the passage.
    start, end = spans[0] if len(spans) == 1 else max(spans, key=text.ends_in_main)
    first, last = text.block_at(start), text.block_at(end - 1)
    lowest, highest = _surroundings(page, first, last, text) if len(found) < 3 else (first, last)
    blocks = page.blocks[first : last + 1]
    if "closing" in found:
        blocks[-1] = _up_to(blocks[-1], end - text.starts[last])
    else:
        blocks += page.blocks[last + 1 : highest + 1]
    if "opening" in found:
        blocks[0] = _onward_from(blocks[0], start - text.starts[first])
    else:
        blocks[:0] = page.blocks[lowest:first]
    return blocks


def _words(text: str) -> list[str]:
    """Each character folds on its own, so places in the result can be traced back to the text."""
    return _SPACING.sub(" ", _IGNORED.sub("", normalize("NFKD", text).casefold())).split()


class _PageText:
    """The whole page's folded text without spaces, so that a phrase can cross any tag."""

    def __init__(self, blocks: list[Block], main: Callable[[], list[int]]) -> None:
        words = [_words(block.text) for block in blocks]
        folded = ["".join(each) for each in words]
        self._text = "".join(folded)
        self._gaps = list(accumulate((len(word) for each in words for word in each), initial=0))
        self._find_main = main
        self.starts = list(accumulate(map(len, folded), initial=0))

    @cached_property
    def main(self) -> frozenset[int]:
        return frozenset(self._find_main())

    def find(self, phrase: str) -> list[Span]:
        """Where the phrase stands as whole words or, failing that, anywhere."""
        folded = "".join(_words(phrase))
        places = [m.span() for m in re.finditer(re.escape(folded), self._text)] if folded else []
        return [place for place in places if all(map(self._is_word_edge, place))] or places

    def block_at(self, place: int) -> int:
        return bisect_right(self.starts, place) - 1

    def ends_in_main(self, span: Span) -> int:
        return (self.block_at(span[0]) in self.main) + (self.block_at(span[1] - 1) in self.main)

    def _is_word_edge(self, place: int) -> bool:
        at_gap = self._gaps[bisect_left(self._gaps, place)] == place
        return at_gap or not self._text[place - 1 : place + 1].isalnum()


def _candidates(
    openings: list[Span] | None, middles: list[Span] | None, closings: list[Span] | None
) -> Iterator[Span]:
    """Each way to have the given phrases in order, as tightly as they fit."""
    for start, end in middles or openings or closings or []:
        if middles and openings:
            before = bisect_right(openings, start, key=lambda span: span[0])
            if not before:
                continue
            start = openings[before - 1][0]
        if closings:
            after = bisect_left(closings, end, key=lambda span: span[1])
            if after == len(closings):
                continue
            end = closings[after][1]
        yield start, end


def _surroundings(page: Outline, first: int, last: int, text: _PageText) -> Span:
    """How far a passage runs where no phrase ends it: through the main content, or its section."""
    if text.main and first <= max(text.main) and last >= min(text.main):
        return min(text.main), max(text.main)
    box = page.boxes[page.blocks[first].box]
    while box.tag and (box.end <= last or box.end - box.start < 2):
        box = page.boxes[box.parent]
    return box.start, box.end - 1


def _onward_from(block: Block, folded: int) -> Block:
    """Start at a place in the folded text, with any quote or dash that clings to it."""
    raw = raw_text(block.runs)
    start = _index_of(raw, folded)
    while start and _clings(raw[start - 1]):
        start -= 1
    return _cut(block, start if folded else 0, len(raw))


def _up_to(block: Block, folded: int) -> Block:
    raw = raw_text(block.runs)
    end = _index_of(raw, folded - 1) + 1
    while end < len(raw) and _clings(raw[end]):
        end += 1
    return _cut(block, 0, end)


def _clings(character: str) -> bool:
    return not (character.isspace() or _words(character))


def _index_of(raw: str, folded: int) -> int:
    """The character that a place in the folded text came from."""
    lengths = {character: len("".join(_words(character))) for character in set(raw)}
    totals = accumulate(map(lengths.__getitem__, raw))
    return next((index for index, total in enumerate(totals) if total > folded), len(raw))


def _cut(block: Block, start: int, end: int) -> Block:
    runs, place = [], 0
    for run in block.runs:
        text = run.text[max(0, start - place) : max(0, end - place)]
        if text or (run.node is not None and start <= place <= end) or (run.cell and place < end):
            runs.append(replace(run, text=text))
        place += len(run.text)
    return Block(runs, one_line(runs), block.box, block.is_row)
