"""An outline as arrays, with sums over boxes and neighbours in time linear in the page."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trapper.extract.content.blocks import HEADINGS, Outline
from trapper.extract.content.hints import CHROME, TOPICS, Hint, hints, id_hints, label_hint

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
_LEVELS = 3
# Plain text counts as prose from this many characters on: labels and menu items are shorter.
_LABEL_LENGTH = 30
_TITLE_LENGTH = 500
_STORY = Hint.MAIN | Hint.ARTICLE
_STORY_PROSE = 50
_BESIDE = Hint.OVERLAY | Hint.COMMENTS


def _characters(*ranges: str) -> Array:
    """A table over UTF-16 units. Each argument is one character, or a first and a last."""
    table = np.zeros(1 << 16, np.uint8)
    for characters in ranges:
        table[ord(characters[0]) : ord(characters[-1]) + 1] = 1
    return table


_STOPS = _characters(*".!?。！？।؟")
_COUNTED = {
    "stops": _STOPS,
    "digits": _characters("09"),
    "capitals": _characters("AZ", "АЯ"),
    "symbols": _characters(*"|»›>©·•$€£@/→"),
    "wide": _characters("\u3040\ud7ff"),
}


def ratio(part: Array, whole: Array | float) -> Array:
    return part / (whole + 1e-3)


def running(values: Array) -> Array:
    """The sum of the values before each place, and then of them all."""
    sums = np.zeros(len(values) + 1)
    values.cumsum(out=sums[1:])
    return sums


class Layout:
    """An array has a value for each block, but these have one for each box: `start`, `end`,
    `is_article`, `is_major` and `own_hints`.
    """

    def __init__(self, page: Outline, title: str, url: str) -> None:
        boxes, blocks = page.boxes, page.blocks
        self.is_forum = _FORUM_ADDRESS.search(url.lower()) is not None
        self.size = len(blocks)
        self.places = np.arange(self.size)
        self.texts = [block.text for block in blocks]
        self.box = np.array([block.box for block in blocks])
        self.start = np.array([box.start for box in boxes])
        self.end = np.array([box.end for box in boxes])
        self.kind = np.array([_KINDS.get(box.tag, OTHER) for box in boxes])[self.box]
        self.is_article = np.array([box.tag == "article" for box in boxes])
        self.is_heading = (self.kind == TOP_HEADING) | (self.kind == HEADING)
        self._measure_text(page)
        self._read_boxes(page)
        self._read_labels()
        self.is_chrome = self.has(CHROME)
        self.headline = self._find_headline(title[:_TITLE_LENGTH].casefold())

    def has(self, hint: Hint) -> Array:
        """Whether a box around each block suggests this, leaving out those that hold the page."""
        found: Array = self.minor_hints & hint.value != 0
        return found

    def box_sums(self, values: Array) -> Array:
        sums = running(values)
        by_box: Array = sums.take(self.end) - sums.take(self.start)
        return by_box

    def path_sums(self, values: Array) -> Array:
        """The sum over the blocks that are reached by the same tags and classes as each block."""
        sums: Array = np.bincount(self.path, values).take(self.path)
        return sums

    def sides(self, values: Array, width: int) -> tuple[Array, Array]:
        """The sums over the `width` blocks before each block, and over those after it."""
        sums = running(values)
        before = sums[:-1] - sums.take(self.places - width, mode="clip")
        return before, sums.take(self.places + (width + 1), mode="clip") - sums[1:]

    def distance_past(self, box: int) -> Array:
        """In blocks: negative before the box, 0 in it, positive after it."""
        nearest = np.minimum(np.maximum(self.places, self.start[box]), self.end[box] - 1)
        distance: Array = self.places - nearest
        return distance

    def within(self, boxes: Array) -> Array:
        """Whether each block is in any of these boxes."""
        opened = np.bincount(self.start[boxes], minlength=self.size + 1)
        closed = np.bincount(self.end[boxes], minlength=self.size + 1)
        within: Array = (opened - closed).cumsum()[:-1] > 0
        return within

    def smallest(self, boxes: Array) -> int:
        """The innermost of some nested boxes that holds several blocks, or else the page."""
        found = np.flatnonzero(boxes & (self.end - self.start > 1))
        return int(found[-1]) if len(found) else 0

    def _measure_text(self, page: Outline) -> None:
        joined = "\0".join([*self.texts, ""])
        units = np.frombuffer(joined.encode("utf-16-le", "replace"), np.uint16)
        ends = np.flatnonzero(units == 0)
        starts = np.concatenate(([0], ends[:-1] + 1))
        self.counts = {
            name: np.add.reduceat(table.take(units), starts, dtype=np.int32)
            for name, table in _COUNTED.items()
        }
        self.ends_sentence = _STOPS.take(units[ends - 1]).astype(bool)
        # One Chinese, Japanese or Korean character says about as much as three letters.
        self.length = ends - starts + 2.0 * self.counts.pop("wide")
        linked, marked, embeds = [0] * self.size, [0] * self.size, [False] * self.size
        for index, block in enumerate(page.blocks):
            for run in block.runs:
                if run.node is not None:
                    embeds[index] = not block.is_row
                elif run.href is not None:
                    linked[index] += len(" ".join(run.text.split()))
                elif run.marks:
                    marked[index] += len(" ".join(run.text.split()))
        self.link_share = ratio(np.array(linked), ends - starts)
        self.marked_share = ratio(np.array(marked), ends - starts)
        seen = Counter(self.texts)
        seen[""] = 0
        self.copies = np.array([seen[text] for text in self.texts])
        self.has_embed = np.array(embeds)
        self.linked = self.length * self.link_share
        self.prose = np.maximum(self.length - self.linked - _LABEL_LENGTH, 0)

    def _read_boxes(self, page: Outline) -> None:
        """Hand hints down, but not those of a box with most of the prose: they name a layout."""
        boxes = page.boxes
        own = self._own_hints(page)
        self.own_hints = np.array(own)
        self.is_major = self._major_boxes(self.own_hints)
        is_major = self.is_major.tolist()
        minor, major, wider, paths = ([0] * len(boxes) for _ in range(4))
        known_paths: dict[tuple[int, str, str], int] = {}
        for index, box in enumerate(boxes):
            up = box.parent
            parent = boxes[up]
            if is_major[index]:
                major[index], minor[index] = major[up] | own[index], minor[up]
            else:
                major[index], minor[index] = major[up], minor[up] | own[index]
            wider[index] = wider[up] if parent.start == box.start and parent.end == box.end else up
            name = (box.attributes.get("class") or "").partition(" ")[0]
            step = (paths[up], box.tag, name if name.isalpha() else name.rstrip("0123456789"))
            paths[index] = known_paths.setdefault(step, len(known_paths))
        self.minor_hints = np.array(minor)[self.box]
        self.major_hints = np.array(major)[self.box]
        self.path = np.array(paths)[self.box]
        # The boxes around each block, outwards from the smallest that holds another block too.
        widen = np.array(wider)
        self.levels = [np.where((self.end - self.start)[self.box] > 1, self.box, widen[self.box])]
        while len(self.levels) < _LEVELS:
            self.levels.append(widen[self.levels[-1]])

    def _major_boxes(self, own: Array) -> Array:
        """A box with most of the prose, unless it is a long banner or list beside a short story."""
        prose = self.box_sums(self.prose)
        has_headline = self.box_sums(self.kind == TOP_HEADING) > 0
        is_story = has_headline & (prose > _STORY_PROSE) & (own & _STORY.value != 0)
        is_major: Array = (prose > prose[0] / 2) | (self.end - self.start == self.size)
        is_major &= has_headline | (own & _BESIDE.value == 0) | (prose > 0.95 * prose[0])
        if len(stories := np.flatnonzero(is_story)):
            story = stories[prose[stories].argmax()]
            is_apart = (self.end <= self.start[story]) | (self.start >= self.end[story])
            is_major &= ~(is_apart & (own & (CHROME & ~Hint.SIDEBAR).value != 0))
            is_major |= (self.start <= self.start[story]) & (self.end >= self.end[story])
        return is_major

    def _own_hints(self, page: Outline) -> list[int]:
        """A policy's section on cookies or on sharing has the id of a banner, but no buttons."""
        own = [hints(box) for box in page.boxes]
        controls = running(np.array(own)[self.box] & Hint.CONTROL.value != 0)
        is_plain = self.box_sums(self.linked) <= 0.4 * self.box_sums(self.length)
        is_plain &= controls[self.start] == controls[self.end]
        for index, box in enumerate(page.boxes):
            if name := box.attributes.get("id"):
                found = id_hints(name)
                if box.tag in HEADINGS:
                    found &= Hint.RELATED.value
                if found and is_plain[index] and self.is_heading[box.start]:
                    found &= ~TOPICS.value
                own[index] |= found
        return own

    def _read_labels(self) -> None:
        """Find the links to other pages that only a label such as "Most read" gives away."""
        is_open = ~self.has(CHROME) & (self.length > 0)
        is_link = (self.link_share > 0.5) | (self.length == 0)
        for index in np.flatnonzero(is_open & is_link).tolist():
            label, colon, _ = self.texts[index][:_LABEL_LENGTH].partition(":")
            if colon:
                self.minor_hints[index] |= label_hint(label)
        prose = self.box_sums(self.prose)
        is_list = (4 * self.box_sums(is_link) >= self.end - self.start) & (prose < prose[0] / 2)
        end = 0
        for index in np.flatnonzero(is_open & ~is_link & (self.length < 50)).tolist():
            if index < end or not (hint := label_hint(self.texts[index])):
                continue
            box, end = self.levels[0][index], index + 1
            if self.start[box] == index and is_list[box]:
                end = self.end[box]
            # A picture after a bare "Advertisement" is the story's: scripts fill the slot.
            while end < self.end[box] and self.link_share[end] > 0.5:
                end += 1
            if end > index + 1 or hint == Hint.ADVERT:
                self.minor_hints[index:end] |= hint

    def _find_headline(self, title: str) -> int | None:
        """The heading that the title repeats, or else the first <h1>."""
        best, best_score = None, 0.15
        is_doubtful = self.is_chrome | (self.link_share > 0.5)
        for index in np.flatnonzero(self.is_heading & (self.length > 0)).tolist():
            text = self.texts[index].casefold()
            score = len(text) / len(title) if text in title else 0.0
            if self.kind[index] == TOP_HEADING:
                score += 0.4
            if score and is_doubtful[index]:
                score *= 0.4
            if score > best_score:
                best, best_score = index, score
        return best
