"""Bounded walks over a parsed page. None of them changes it."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from trapper.extract.metadata.values import tidy

SMALL = 150  # elements

UNSEEN = frozenset(
    {"script", "style", "svg", "noscript", "template", "rt", "rp", "select", "textarea", "iframe",
     "head", "title", "-comment", "-doctype", "-document", None}
)  # fmt: skip
INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "cite", "code", "em", "font", "i", "img", "mark", "ruby", "rb",
     "small", "span", "strong", "sub", "sup", "time", "u", "wbr", "nobr", "label"}
)  # fmt: skip


class Piece(NamedTuple):
    text: str
    element: LexborNode


class Line(NamedTuple):
    """The texts of one block, as a reader sees them side by side."""

    pieces: list[Piece]
    text: str


def ancestors(node: LexborNode, most: int = 40) -> Iterator[LexborNode]:
    for _ in range(most):
        if (parent := node.parent) is None or parent.tag in ("body", "html"):
            return
        yield (node := parent)


def is_small(node: LexborNode) -> bool:
    """Tell whether `node` could be a heading, a byline or a card, without walking all of it."""
    return next(islice(node.traverse(), SMALL, None), None) is None


def hints(node: LexborNode) -> str:
    """Return the names that a page's maker gave an element."""
    if not (attributes := node.attributes):
        return ""
    names = map(attributes.get, ("class", "id", "itemprop", "itemtype"))
    return " ".join(filter(None, names))[:400].lower()


def _line(pieces: list[Piece]) -> Line:
    return Line(pieces, " ".join([piece.text for piece in pieces]))


def lines_within(node: LexborNode, steps: int = 120) -> list[Line]:
    first = node.first_child
    return list(lines(first, steps, inside=node)) if first else []


def lines(
    start: LexborNode,
    steps: int,
    skip: Callable[[LexborNode], bool] | None = None,
    *,
    backwards: bool = False,
    inside: LexborNode | None = None,
) -> Iterator[Line]:
    """Yield the lines from `start` on. Unless the walk is `inside` a node, `start` is left out."""
    order = -1 if backwards else 1
    limit = inside.mem_id if inside else 0
    pieces: list[Piece] = []
    node, enter = start, inside is not None
    for _ in range(steps):
        tag, following = node.tag, None
        if tag == "-text":
            raw = node.text_content or " "
            if not raw.isspace() and (text := tidy(raw)) and (parent := node.parent):
                pieces.append(Piece(text, parent))
        else:
            if pieces and tag not in INLINE and tag != "-comment":
                yield _line(pieces[::order])
                pieces = []
            if enter and tag not in UNSEEN and not (skip and skip(node)):
                following = node.last_child if backwards else node.first_child
        following = following or (node.prev if backwards else node.next)
        enter = following is not None
        following = following or node.parent
        if following is None or following.mem_id == limit:
            break
        node = following
    if pieces:
        yield _line(pieces[::order])
