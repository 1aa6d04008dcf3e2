"""Which words differ between two texts. White space, line ends included, is never an edit."""

import re
from collections.abc import Iterator
from itertools import accumulate

from rapidfuzz.distance import Postfix, Prefix

from trapper.reports.diff.align import Span, differences, trimmed

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han have no spaces, so each letter is a token.
UNSPACED = (
    "\u0e00-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff"
)
# What belongs to the letter before it, which \w leaves out: accents, Hebrew and Arabic points,
# Indic and South-East Asian vowel signs, joiners, variation selectors and skin tones.
MARKS = (
    "\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed"
    "\u0900-\u0963\u0981-\u0df3\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ece"
    "\u0f71-\u0fbc\u102b-\u103e\u17b4-\u17d3\u200c\u200d\u3099\u309a\ufe00-\ufe0f"
    "\U0001f3fb-\U0001f3ff"
)
LETTER = rf"[^\W{UNSPACED}]"
TOKEN = re.compile(rf"{LETTER}(?:['’]?{LETTER}++|[{MARKS}]|(?<=\d)[.,:]\d)*|\S[{MARKS}]*")
NEAR = 4  # chunks: edits closer than this are looked at together
MAX_SLIDE = 100  # chunks


class Chunks:
    """Part of a text cut at white space, which is quick, and enough to find the edited places."""

    def __init__(self, text: str, start: int, end: int) -> None:
        part = text[start:end].lstrip()
        self.text = text
        self.start = start
        self.words = part.split()
        lengths = map(len, re.findall(r"\S+\s*", part))
        self.starts = list(accumulate(lengths, initial=end - len(part)))

    def end_before(self, index: int) -> int:
        return self.starts[index - 1] + len(self.words[index - 1]) if index else self.start

    def break_before(self, index: int) -> int:
        """How natural a place this is for an edit to start or end: a line, a sentence, neither."""
        if index in (0, len(self.words)) or "\n" in self.gap_before(index):
            return 2
        return int(self.words[index - 1][-1] in ".!?")

    def gap_before(self, index: int) -> str:
        return self.text[self.end_before(index) : self.starts[index]]


def edits(old_text: str, new_text: str) -> list[Span]:
    """The edits, as places in the texts. Each takes in the white space on both sides of it."""
    head, tail = _shared_lines(old_text, new_text)
    old, new = (Chunks(text, head, len(text) - tail) for text in (old_text, new_text))
    spans: list[Span] = []
    for span in differences(old.words, new.words):
        if spans and span.old_start - spans[-1].old_end < NEAR:
            spans[-1] = spans[-1].through(span)
        else:
            spans.append(span)
    found: list[Span] = []
    floor = 0
    for index, span in enumerate(spans, 1):
        ceiling = spans[index].old_start - 1 if index < len(spans) else len(old.words)
        span = _slid(old, new, trimmed(old.words, new.words, span), floor, ceiling)
        floor = span.old_end + 1
        place = Span(
            old.end_before(span.old_start),
            old.starts[span.old_end],
            new.end_before(span.new_start),
            new.starts[span.new_end],
        )
        found.extend(_token_edits(old_text, new_text, place))
    return found


def count_words(text: str) -> int:
    return sum(token[0].isalnum() for token in TOKEN.findall(text))


def _shared_lines(old: str, new: str) -> tuple[int, int]:
    """How many characters, in whole lines, both texts start and end with. Most edits are local."""
    head = len(old[: old.rfind("\n", 0, Prefix.similarity(old, new)) + 1].rstrip())
    shared_end = old[len(old) - Postfix.similarity(old[head:], new[head:]) :]
    return head, len(shared_end.partition("\n")[2].lstrip())


def _slid(old: Chunks, new: Chunks, span: Span, floor: int, ceiling: int) -> Span:
    """A passage that was only added or only removed can often be marked in several places.

    Choose the one that starts and ends with a line or a sentence.
    """
    if span.old_start == span.old_end:
        side, start, end = new, span.new_start, span.new_end
    elif span.new_start == span.new_end:
        side, start, end = old, span.old_start, span.old_end
    else:
        return span
    words = side.words
    back = ahead = 0
    while back < min(span.old_start - floor, MAX_SLIDE):
        if words[start - back - 1] != words[end - back - 1]:
            break
        back += 1
    while ahead < min(ceiling - span.old_end, MAX_SLIDE):
        if words[start + ahead] != words[end + ahead]:
            break
        ahead += 1
    shift = max(
        range(-back, ahead + 1),
        key=lambda shift: side.break_before(start + shift) + side.break_before(end + shift),
    )
    return Span(*(place + shift for place in span))


class Tokens:
    """Part of a text cut finely: words apart from their punctuation, CJK by the letter."""

    def __init__(self, text: str, start: int, end: int) -> None:
        matches = list(TOKEN.finditer(text, start, end))
        self.text = text
        self.words = [match[0] for match in matches]
        # Of the white space before each token, and after the last.
        self.gap_starts = [start, *(match.end() for match in matches)]
        self.gap_ends = [*(match.start() for match in matches), end]

    def first_like_last(self, start: int) -> int:
        """The first token from `start` that is the same as the last, and ends a line."""
        for index in range(start, len(self.words) - 1):
            gap = self.text[self.gap_starts[index + 1] : self.gap_ends[index + 1]]
            if self.words[index] == self.words[-1] and "\n" in gap:
                return index
        return len(self.words) - 1


def _token_edits(old_text: str, new_text: str, place: Span) -> Iterator[Span]:
    old = Tokens(old_text, place.old_start, place.old_end)
    new = Tokens(new_text, place.new_start, place.new_end)
    spans: list[Span] = []
    for span in differences(old.words, new.words):
        # A stray "the" or comma that two rewritten passages share is no use to a reader.
        while spans and span.old_start - spans[-1].old_end < min(spans[-1].size, span.size, 3):
            span = spans.pop().through(span)
        spans.append(span)
    if spans and spans[-1].old_end == len(old.words) - 1:
        spans[-1:] = _parted_at_full_stop(old, new, spans[-1])
    for old_start, old_end, new_start, new_end in spans:
        yield Span(
            old.gap_starts[old_start],
            old.gap_ends[old_end],
            new.gap_starts[new_start],
            new.gap_ends[new_end],
        )


def _parted_at_full_stop(old: Tokens, new: Tokens, span: Span) -> list[Span]:
    """A paragraph keeps its own full stop, not that of one added or removed after it."""
    old_stop, new_stop = old.first_like_last(span.old_start), new.first_like_last(span.new_start)
    if (old_stop == span.old_end) == (new_stop == span.new_end):
        return [span]
    parts = (
        Span(span.old_start, old_stop, span.new_start, new_stop),
        Span(old_stop + 1, len(old.words), new_stop + 1, len(new.words)),
    )
    return [part for part in parts if part.size]
