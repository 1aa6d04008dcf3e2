"""An outline as arrays, with sums over boxes in time linear in the page."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trapper.extract.content.blocks import HEADINGS, Box, Outline
from trapper.extract.content.characters import count_characters
from trapper.extract.content.hints import (
    CHROME,
    HINTING_ATTRIBUTES,
    TOPICS,
    Hint,
    accepts,
    attribute_hints,
    class_hints,
    label_hint,
    word_hints,
)
from trapper.extract.fingerprint import single_spaced

Array = NDArray[Any]

OTHER, PARAGRAPH, ITEM, TOP_HEADING, HEADING, ROW, CODE = range(7)
_KINDS = {
    "p": PARAGRAPH, "li": ITEM, "dd": ITEM, "dt": ITEM, "h1": TOP_HEADING, "h2": HEADING,
    "h3": HEADING, "h4": HEADING, "h5": HEADING, "h6": HEADING, "tr": ROW, "pre": CODE,
}  # fmt: skip
_FORUM_ADDRESS = re.compile(
    r"forum|communit|discuss|[/.](?:threads?|t|questions|answers|boards?|comments)[/.]"
    r"|(?:view|show)(?:topic|thread)|/topic/\d"
)
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|zip)(?:[?#]|$)", re.IGNORECASE)
_ADDRESS_LENGTH = 500
_LEVELS = 3
_BANNER_BLOCKS = 7
# Plain text counts as prose from this many characters on: labels and menu items are shorter.
_LABEL_LENGTH = 30
_TITLE_LENGTH = 500
_NAMED_BY = HINTING_ATTRIBUTES | {"id"}
_STORY = Hint.MAIN | Hint.ARTICLE
_STORY_PROSE = 50
_BESIDE = Hint.OVERLAY | Hint.COMMENTS


def ratio(part: Array, whole: Array | float) -> Array:
    return part / (whole + 1e-3)


def where(chosen: Array) -> Array:
    """The places that are chosen: `np.flatnonzero` without its layers of Python."""
    return chosen.nonzero()[0]


def running(values: Array) -> Array:
    """The sum of the values before each place, and then of them all."""
    sums = np.zeros(len(values) + 1)
    sums[1:] = values
    return np.add.accumulate(sums, out=sums)


def span_of(chosen: Array) -> Array:
    """From the first chosen block to the last."""
    span: Array = np.logical_or.accumulate(chosen) & np.logical_or.accumulate(chosen[::-1])[::-1]
    return span


def _hand_down(combine: np.ufunc, values: Array, parents: Array) -> Array:
    """Combine each box's value with those of all around it, doubling the reach at each step."""
    while np.count_nonzero(parents):
        values, parents = combine(values, values.take(parents, axis=-1)), parents.take(parents)
    return values


def _read_names(boxes: list[Box]) -> Array:
    """Rows of what each box's tag and classes tell. Most boxes repeat another's names."""
    names: dict[tuple[str, str | None], int] = {}
    numbers = [names.setdefault((box.tag, box.classes), len(names)) for box in boxes]
    told: list[int] = []
    for tag, classes in names:
        told += class_hints(tag, classes or "")
        told += _KINDS.get(tag, OTHER), tag == "article", tag == "main"
    by_name = np.fromiter(told, np.int64).reshape(len(names), -1)
    return by_name.T.take(np.fromiter(numbers, np.intp), axis=1)


class Layout:
    """An array has a value for each block, but these have one for each box: `start`, `end`,
    `sizes`, `is_article`, `is_main`, `is_major`, `own_hints`, `box_length` and `box_prose`.
    """

    def __init__(self, page: Outline, title: str, url: str) -> None:
        boxes, blocks = page.boxes, page.blocks
        self.boxes = boxes
        self.is_forum = _FORUM_ADDRESS.search(url.lower()) is not None
        self.size = len(blocks)
        self.places = np.arange(self.size)
        self.texts = [block.text for block in blocks]
        self.box = np.fromiter([block.box for block in blocks], np.intp)
        self.start = np.fromiter([box.start for box in boxes], np.intp)
        self.end = np.fromiter([box.end for box in boxes], np.intp)
        self.sizes = self.end - self.start
        named, path_steps, kinds, is_article, is_main = _read_names(boxes)
        self.is_article, self.is_main = is_article != 0, is_main != 0
        self.kind = kinds[self.box]
        self.is_heading = (self.kind == TOP_HEADING) | (self.kind == HEADING)
        self._measure_text(page)
        self._read_boxes(page, named, path_steps)
        self.label_hints = self._read_labels() | self._unnamed_banners()
        self.minor_hints |= self.label_hints
        self.is_chrome = self.has(CHROME)
        self.headline = self._find_headline(title[:_TITLE_LENGTH].casefold())

    def has(self, hints: int) -> Array:
        """Whether a box around each block, and not around the page, suggests any of these."""
        found: Array = (self.minor_hints & hints).astype(bool)
        return found

    def page_foot(self, chosen: Array) -> Array:
        """The footers that come after all the other chosen blocks, and are not an article's own."""
        is_footer = self.has(Hint.FOOTER) & ~self.within(self.is_article | self.is_main)
        foot: Array = is_footer & ~np.logical_or.accumulate((chosen & ~is_footer)[::-1])[::-1]
        return foot

    def box_sums(self, values: Array) -> Array:
        sums = running(values)
        by_box: Array = sums[self.end] - sums[self.start]
        return by_box

    def path_sums(self, values: Array) -> Array:
        """The sum over the blocks that are reached by the same tags and classes as each block."""
        sums: Array = np.bincount(self.path, values).take(self.path)
        return sums

    def distance_past(self, box: int) -> Array:
        """In blocks: negative before the box, 0 in it, positive after it."""
        nearest = np.minimum(np.maximum(self.places, self.start[box]), self.end[box] - 1)
        distance: Array = self.places - nearest
        return distance

    def within(self, boxes: Array) -> Array:
        """Whether each block is in any of these boxes."""
        chosen = where(boxes)
        opened = np.bincount(self.start[chosen], minlength=self.size + 1)
        closed = np.bincount(self.end[chosen], minlength=self.size + 1)
        within: Array = (opened - closed).cumsum()[:-1] > 0
        return within

    def filled_with(self, chosen: Array, share: float) -> Array:
        """The boxes in which the chosen blocks are more than this share of the text."""
        filled: Array = self.box_sums(chosen * self.length) > share * self.box_length
        return filled

    def amid(self, chosen: Array, boxes: Array, share: float, levels: int) -> Array:
        """Whether one of `boxes` is close around each block, and is mostly chosen text."""
        is_full = self.filled_with(chosen, share) & boxes
        amid: Array = is_full[self.levels[0]]
        for level in self.levels[1:levels]:
            amid |= is_full[level]
        return amid

    def smallest(self, boxes: Array) -> int:
        """The innermost of some nested boxes that holds several blocks, or else the page."""
        found = where(boxes & (self.sizes > 1))
        return int(found[-1]) if len(found) else 0

    def _measure_text(self, page: Outline) -> None:
        self.counts = count_characters(self.texts)
        units, self.ends_sentence = self.counts.pop("units"), self.counts.pop("final stop")
        # One Chinese, Japanese or Korean character says about as much as three letters.
        self.length = units + 2.0 * self.counts.pop("wide")
        linked, embeds = [0] * self.size, [False] * self.size
        self.links_file = np.zeros(self.size, bool)
        is_heading = self.is_heading.tolist()
        for index, block in enumerate(page.blocks):
            runs = block.runs
            for run in runs:
                href = run.href
                if run.node is not None:
                    embeds[index] = not block.is_row
                elif href is not None:
                    if is_heading[index] and href.startswith("#"):  # a heading's link to itself
                        continue
                    linked[index] += len(block.text if len(runs) == 1 else single_spaced(run.text))
                    if _FILE.search(href, 0, _ADDRESS_LENGTH):
                        self.links_file[index] = True
        self.link_share = ratio(np.fromiter(linked, float), units)
        seen = Counter(self.texts)
        seen[""] = 0
        self.copies = np.fromiter(map(seen.__getitem__, self.texts), np.intp)
        self.has_embed = np.fromiter(embeds, bool)
        self.linked = self.length * self.link_share
        self.prose = np.maximum(self.length - self.linked - _LABEL_LENGTH, 0)
        self.box_length, self.box_prose = self.box_sums(self.length), self.box_sums(self.prose)

    def _read_boxes(self, page: Outline, named: Array, path_steps: Array) -> None:
        """Hand hints down, but not those of a box with most of the prose: they name a layout."""
        boxes = page.boxes
        own = self.own_hints = self._own_hints(page, named)
        self.is_major = self._major_boxes(own)
        parents = np.fromiter([box.parent for box in boxes], np.intp)
        both = np.array([own * ~self.is_major, own * self.is_major])
        handed = _hand_down(np.bitwise_or, both, parents)
        self.minor_hints, self.major_hints = handed.take(self.box, axis=1)
        path_steps[0] = 0
        paths = _hand_down(np.add, path_steps, parents)[self.box]
        self.path = np.sort(paths).searchsorted(paths)
        # The boxes around each block, outwards from the smallest that holds another block too.
        sizes = self.sizes
        # Boxes that hold the same blocks are numbered in a row, outermost first.
        outermost = np.maximum.accumulate(np.arange(len(boxes)) * (sizes != sizes[parents]))
        widen = parents[outermost]
        self.levels = [np.where(sizes[self.box] > 1, self.box, widen[self.box])]
        while len(self.levels) < _LEVELS:
            self.levels.append(widen[self.levels[-1]])

    def _major_boxes(self, own: Array) -> Array:
        """A box with most of the prose, unless it is a long banner or list beside a short story."""
        # A banner or a footer's notice comes and goes, and must not tip the balance.
        prose = self.box_prose
        is_notice = (own & (Hint.CONSENT | Hint.FOOTER) != 0) & (prose < prose[0] / 3)
        is_lasting = ~self.within(is_notice)
        prose, sizes = self.box_sums(self.prose * is_lasting), self.box_sums(is_lasting)
        has_headline = self.box_sums(self.kind == TOP_HEADING) > 0
        is_story = has_headline & (prose > _STORY_PROSE) & (own & _STORY != 0)
        is_major: Array = (prose > prose[0] / 2) | (sizes == sizes[0])
        is_major &= has_headline | (own & _BESIDE == 0) | (prose > 0.95 * prose[0])
        if len(stories := where(is_story)):
            story = stories[prose[stories].argmax()]
            is_apart = (self.end <= self.start[story]) | (self.start >= self.end[story])
            is_major &= ~(is_apart & (own & (CHROME & ~Hint.SIDEBAR) != 0))
            is_major |= (self.start <= self.start[story]) & (self.end >= self.end[story])
        return is_major

    def _own_hints(self, page: Outline, own: Array) -> Array:
        """A policy's section on cookies or on sharing has the id of a banner, but no buttons."""
        by_id = np.zeros(len(own), np.int64)
        for index, box in enumerate(page.boxes):
            attributes = box.attributes
            if attributes is None or _NAMED_BY.isdisjoint(attributes):
                continue
            if found := attribute_hints(attributes):
                own[index] |= found
            if (name := attributes.get("id")) and (found := word_hints(name)):
                names_topic = box.tag in HEADINGS or box.tag == "dt"
                by_id[index] = found & Hint.RELATED if names_topic else found
        is_section = self.box_sums(self.linked) <= 0.4 * self.box_length
        is_section &= self.box_sums(own[self.box] & Hint.CONTROL != 0) == 0
        is_section &= self.is_heading[self.start]
        by_id[is_section] &= ~TOPICS
        merged: Array = own | by_id
        return merged

    def _unnamed_banners(self) -> Array:
        """A few lines on cookies over a button such as "Accept all"."""
        found: Array = np.zeros(self.size, np.int64)
        is_button = self.has(Hint.CONTROL) & ~self.has(CHROME) & (self.length < _LABEL_LENGTH)
        for index in where(is_button).tolist():
            for level in self.levels[:2] if accepts(self.texts[index]) else ():
                start, end = self.start[level[index]], self.end[level[index]]
                is_small = end - start <= _BANNER_BLOCKS and not self.is_major[level[index]]
                if is_small and "cookie" in " ".join(self.texts[start:end]).lower():
                    found[start:end] = Hint.CONSENT
                    break
        return found

    def _read_labels(self) -> Array:
        """Find the links to other pages that only a label such as "Most read" gives away."""
        found: Array = np.zeros(self.size, np.int64)
        is_open = ~self.has(CHROME) & (self.length > 0)
        is_link = (self.link_share > 0.5) | (self.length == 0)
        for index in where(is_open & is_link).tolist():
            label, colon, _ = self.texts[index][:_LABEL_LENGTH].partition(":")
            if colon:
                found[index] |= label_hint(label)
        prose = self.box_prose
        is_list = (4 * self.box_sums(is_link) >= self.sizes) & (prose < prose[0] / 2)
        end = 0
        for index in where(is_open & ~is_link & (self.length < 50)).tolist():
            if index < end or not (hint := label_hint(self.texts[index])):
                continue
            box, end = self.levels[0][index], index + 1
            if self.start[box] == index and is_list[box]:
                end = self.end[box]
            # A picture after a bare "Advertisement" is the story's: scripts fill the slot.
            while end < self.end[box] and self.link_share[end] > 0.5:
                end += 1
            if end > index + 1 or hint == Hint.ADVERT:
                found[index:end] |= hint
        return found

    def _find_headline(self, title: str) -> int | None:
        """The heading that the title repeats, or else the first <h1>."""
        best, best_score = None, 0.15
        is_doubtful = self.is_chrome | (self.link_share > 0.5)
        for index in where(self.is_heading & (self.length > 0)).tolist():
            text = self.texts[index].casefold()
            score = len(text) / len(title) if text in title else 0.0
            if self.kind[index] == TOP_HEADING:
                score += 0.4
            if score and is_doubtful[index]:
                score *= 0.4
            if score > best_score:
                best, best_score = index, score
        return best
