"""Numbers that describe each block: its text, its place and the boxes around it."""

from collections.abc import Iterator

import numpy as np

from trapper.extract.content.hints import Hint
from trapper.extract.content.layout import (
    CODE,
    ITEM,
    OTHER,
    PARAGRAPH,
    ROW,
    Array,
    Layout,
    ratio,
    running,
)

Features = Iterator[tuple[str, Array]]

_HINTS = {name.lower(): bit for name, bit in vars(Hint).items() if name.isupper()}
_HINT_NAMES = [f"in {name}" for name in _HINTS]
_HINT_BITS = np.array([[bit] for bit in _HINTS.values()])
_OPENING_PROSE = 400


def describe(layout: Layout) -> Features:
    """Every feature by name. A change here calls for scripts/train_content.py to be run again."""
    yield "copies", layout.copies
    yield from _own(layout)
    yield from _among_prose(layout)
    yield from _surroundings(layout)
    yield "forum address", np.full(layout.size, layout.is_forum)
    yield "reader's comment", layout.has(Hint.COMMENTS) & (not layout.is_forum)


def _own(layout: Layout) -> Features:
    yield "length", layout.length
    yield "link share", layout.link_share
    for name, count in layout.counts.items():
        yield f"share of {name}", ratio(count, layout.length)
    yield "ends a sentence", layout.ends_sentence
    yield "is a heading", layout.is_heading
    for name, kind in (
        ("loose text", OTHER), ("a paragraph", PARAGRAPH), ("an item", ITEM), ("a row", ROW),
        ("code", CODE),
    ):  # fmt: skip
        yield f"is {name}", layout.kind == kind
    yield from zip(_HINT_NAMES, layout.minor_hints & _HINT_BITS != 0, strict=True)
    yield "in chrome", layout.is_chrome
    for name in ("main", "article", "prose"):
        yield f"in the page's {name}", layout.major_hints & _HINTS[name] != 0


def _among_prose(layout: Layout) -> Features:
    """Where each block stands among the prose that no hint speaks against."""
    prose = layout.prose * ~(layout.is_chrome | layout.has(Hint.COMMENTS))
    before, by_box = running(prose), layout.box_sums(prose)
    total, headline = before[-1], layout.headline or 0
    yield "prose after", ratio(total - before[1:], total)
    yield "prose since the headline", ratio(before[:-1] - before[headline], total)
    yield "blocks since the headline", layout.places - headline
    yield "prose on the path", ratio(layout.path_sums(prose), total)
    for number, level in enumerate(layout.levels[:2]):
        yield f"prose in box {number}", ratio(by_box[level], total)
    opening = int(before.searchsorted(before[headline] + min(_OPENING_PROSE, total / 2)))
    holders = {
        "the core": by_box >= 0.55 * total,
        "the story": (layout.start <= headline) & (layout.end >= max(opening, headline + 1)),
    }
    for name, boxes in holders.items():
        distance = layout.distance_past(layout.smallest(boxes) if total else 0)
        yield f"blocks past {name}", distance
        yield f"in {name}", distance == 0
    first = min(max(opening - 1, 0), layout.size - 1)
    yield "on the opening's path", layout.path == layout.path[first]
    yield "blocks past the opening's box", layout.distance_past(int(layout.levels[0][first]))
    # A page of short lines, such as a list of goods, has no prose to set them against.
    body = layout.length * ~layout.is_chrome
    yield "page's share of prose", np.full(layout.size, ratio(total, body.sum()))
    yield "text on the path", ratio(layout.path_sums(body), body.sum())


def _surroundings(layout: Layout) -> Features:
    length, linked = layout.length, layout.linked
    path_size, path_length = layout.path_sums(length > 0), layout.path_sums(length)
    yield "blocks on the path", path_size
    yield "mean length on the path", ratio(path_length, path_size)
    yield "link share on the path", ratio(layout.path_sums(linked), path_length)

    sizes, lengths = layout.sizes, layout.box_length
    by_box = {
        "blocks": sizes,
        "mean length": ratio(lengths, sizes),
        "link share": ratio(layout.box_sums(linked), lengths),
    }
    for number, level in enumerate(layout.levels[:2]):
        for name, values in by_box.items():
            yield f"{name} in box {number}", values[level]
    yield "blocks before in the box", layout.places - layout.start[layout.levels[0]]
    yield "blocks after in the box", layout.end[layout.levels[0]] - layout.places
