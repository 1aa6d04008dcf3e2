"""Find where two sequences of tokens differ, in time that grows with their length.

The exact method costs the product of the two lengths, so it is given only short stretches. Long
texts are first cut at phrases that occur once in each; what has no such phrase is matched a
window at a time. Either can mark more than it need, but never calls unlike tokens alike.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel

WINDOW = 3000  # tokens
PHRASE = 5  # tokens
STRIDE = 31  # tokens between the phrases that are tried as places to cut
MAX_CUTS = 3  # times that a stretch is searched again for phrases of its own


class Span(NamedTuple):
    """old[old_start:old_end] became new[new_start:new_end]."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    @property
    def size(self) -> int:
        return max(self.old_end - self.old_start, self.new_end - self.new_start)

    def through(self, later: Span) -> Span:
        return Span(self.old_start, later.old_end, self.new_start, later.new_end)


Match = tuple[int, int, int]  # start in old, start in new, length


def differences(old: list[str], new: list[str]) -> list[Span]:
    spans = []
    old_at = new_at = 0
    matches = _matches(old, new, Span(0, len(old), 0, len(new)), MAX_CUTS)
    for old_start, new_start, length in (*matches, (len(old), len(new), 0)):
        if old_start > old_at or new_start > new_at:
            spans.append(Span(old_at, old_start, new_at, new_start))
        old_at, new_at = old_start + length, new_start + length
    return spans


def trimmed(old: list[str], new: list[str], span: Span) -> Span:
    """The span without the tokens that both sides start or end with."""
    old_start, old_end, new_start, new_end = span
    while old_start < old_end and new_start < new_end and old[old_start] == new[new_start]:
        old_start += 1
        new_start += 1
    while old_start < old_end and new_start < new_end and old[old_end - 1] == new[new_end - 1]:
        old_end -= 1
        new_end -= 1
    return Span(old_start, old_end, new_start, new_end)


def _matches(old: list[str], new: list[str], span: Span, cuts: int) -> Iterator[Match]:
    if span.size <= WINDOW:
        yield from _exact(old, new, span)
        return
    inner = trimmed(old, new, span)
    if head := inner.old_start - span.old_start:
        yield span.old_start, span.new_start, head
    old_at, old_end, new_at, new_end = inner
    if cuts and (anchors := _anchors(old, new, inner)):
        for old_start, new_start in (*anchors, (old_end, new_end)):
            yield from _matches(old, new, Span(old_at, old_start, new_at, new_start), cuts - 1)
            old_at, new_at = old_start, new_start
    else:
        yield from _windowed(old, new, inner)
    if tail := span.old_end - old_end:
        yield old_end, new_end, tail


def _exact(old: list[str], new: list[str], span: Span) -> list[Match]:
    old_start, old_end, new_start, new_end = span
    edits = Indel.editops(old[old_start:old_end], new[new_start:new_end])
    return [
        (old_start + block.a, new_start + block.b, block.size)
        for block in edits.as_matching_blocks()
        if block.size
    ]


def _windowed(old: list[str], new: list[str], span: Span) -> Iterator[Match]:
    old_at, old_end, new_at, new_end = span
    while old_at < old_end and new_at < new_end:
        window = Span(old_at, min(old_at + WINDOW, old_end), new_at, min(new_at + WINDOW, new_end))
        matches = _exact(old, new, window)
        if (window.old_end, window.new_end) == (old_end, new_end):
            yield from matches
            return
        # The far end of a window is cut off at random, so only the near half is believed.
        old_stop, new_stop = old_at + WINDOW // 2, new_at + WINDOW // 2
        for old_start, new_start, length in matches:
            length = min(length, WINDOW // 2)
            yield old_start, new_start, length
            old_at, new_at = old_start + length, new_start + length
            if old_at >= old_stop or new_at >= new_stop:
                break
        else:
            old_at, new_at = old_stop, new_stop


def _anchors(old: list[str], new: list[str], span: Span) -> list[tuple[int, int]]:
    """Where to cut: the starts of phrases that occur once on each side, in the same order."""
    old_phrases = _phrases(old, span.old_start, span.old_end)
    sample = set(old_phrases[::STRIDE])
    in_old = _single_places(old_phrases, span.old_start, sample)
    in_new = _single_places(_phrases(new, span.new_start, span.new_end), span.new_start, sample)
    pairs = [(place, in_new[phrase]) for phrase, place in in_old.items() if phrase in in_new]
    anchors = _longest_rising(pairs)
    # A lone phrase in a repetitive text is more likely to have moved than all the rest.
    shorter = min(span.old_end - span.old_start, span.new_end - span.new_start)
    return anchors if len(anchors) * WINDOW >= 2 * shorter else []


def _phrases(tokens: list[str], start: int, end: int) -> list[int]:
    """A hash of the phrase that starts at each token."""
    shifted = (tokens[start + shift : end] for shift in range(PHRASE))
    return list(map(hash, zip(*shifted, strict=False)))


def _single_places(phrases: list[int], start: int, wanted: set[int]) -> dict[int, int]:
    places: dict[int, int] = {}
    for place, phrase in enumerate(phrases, start):
        if phrase in wanted:
            places[phrase] = -1 if phrase in places else place
    return {phrase: place for phrase, place in places.items() if place >= 0}


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs whose second members rise, by patience sorting."""
    tops: list[int] = []
    top_indexes: dict[int, int] = {}
    before = []
    for index, (_, value) in enumerate(pairs):
        pile = bisect_left(tops, value)
        tops[pile : pile + 1] = [value]
        top_indexes[pile] = index
        before.append(top_indexes.get(pile - 1, -1))
    chain = []
    index = top_indexes.get(len(tops) - 1, -1)
    while index >= 0:
        chain.append(pairs[index])
        index = before[index]
    return chain[::-1]
