"""What a search asks for, and the passage that shows it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate

from trapper.errors import UsageError
from trapper.store.words import fold

LONGEST_QUERY = 2000  # characters
_TERM = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]|([^\s"“”„«»]+)')
_BLOCK = 512
_BEFORE, _AFTER = 80, 160  # characters shown round the first match


def phrases_of(query: str) -> list[list[str]]:
    """The runs of words that must all occur: one for each quotation and each other term."""
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"A search can be at most {LONGEST_QUERY} characters long.")
    terms = _TERM.findall(unicodedata.normalize("NFC", query))
    return [words for quoted, bare in terms if (words := fold(quoted or bare).decode().split())]


def passage_of(text: str, phrases: list[list[str]]) -> tuple[str, list[tuple[int, int]]]:
    """One line of the text round its best match, and where the matches are in that line."""
    start, end = _best_match(text, phrases)
    left, right = max(0, start - _BEFORE), end + _AFTER
    # Cut at spaces, so that half a word is neither shown nor marked.
    if left and (space := re.search(r"\s", text[left:start])):
        left += space.end()
    if right < len(text) and (space := re.search(r"\s\S*\Z", text[end:right])):
        right = end + space.start()
    passage = " ".join(text[left:right].split())
    folded = _Folded(passage, 1)
    spans = sorted(folded.trace(span) for phrase in phrases for span in folded.find(phrase))
    matches: list[tuple[int, int]] = []
    for span in spans:
        if matches and span[0] <= matches[-1][1]:
            matches[-1] = (matches[-1][0], max(span[1], matches[-1][1]))
        else:
            matches.append(span)
    return passage, matches


def _best_match(text: str, phrases: list[list[str]]) -> tuple[int, int]:
    """Where the rarest phrase first occurs. A match in the title alone gives the text's start."""
    folded = _Folded(text, _BLOCK)
    found = [spans for phrase in phrases if (spans := folded.find(phrase))]
    return folded.trace(min(found, key=len)[0]) if found else (0, 0)


class _Folded:
    """A text folded block by block, to find words in it and trace them back."""

    def __init__(self, text: str, block: int) -> None:
        self._text, self._block = text, block
        blocks = [fold(text[at : at + block]) for at in range(0, len(text), block)]
        self._starts = list(accumulate(map(len, blocks), initial=0))
        self._words = b"".join(blocks)

    def find(self, phrase: list[str]) -> list[tuple[int, int]]:
        first, *rest = (re.escape(word.encode()) for word in phrase)
        # Starting with the word itself, and looking back after it, lets the engine skip ahead.
        pattern = b" +".join([first + b"(?<![^ ]" + first + b")", *rest]) + b"(?![^ ])"
        return [match.span() for match in re.finditer(pattern, self._words)]

    def trace(self, span: tuple[int, int]) -> tuple[int, int]:
        start, end = self._character_at(span[0]), self._character_at(span[1] - 1) + 1
        while end < len(self._text) and not fold(self._text[end]):  # an accent of its own
            end += 1
        return start, end

    def _character_at(self, place: int) -> int:
        block = bisect_right(self._starts, place) - 1
        first = block * self._block
        return first + bisect_left(
            range(first, first + self._block),
            place - self._starts[block] + 1,
            key=lambda last: len(fold(self._text[first : last + 1])),
        )
