"""Bounded walks over a parsed page. None of them changes it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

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


@dataclass(slots=True)
class Piece:
    text: str
    element: LexborNode


@dataclass(slots=True)
class Line:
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
    attributes = node.attributes
    names = ""
    for key in ("class", "id", "itemprop", "itemtype"):
        if key in attributes and (name := attributes[key]):
            names = f"{names} {name}" if names else name
    return names[:400].lower()


def _line(pieces: list[Piece], backwards: bool) -> Line:
    if backwards:
        pieces.reverse()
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
    limit = inside.mem_id if inside else 0
    pieces: list[Piece] = []
    node, enter = start, inside is not None
    for _ in range(steps):
        if node.is_text_node:
            if (
                not node.is_empty_text_node
                and (text := tidy(node.text_content or ""))
                and (parent := node.parent)
            ):
                pieces.append(Piece(text, parent))
        elif enter or pieces:
            tag = node.tag
            if pieces and tag not in INLINE and tag != "-comment":
                yield _line(pieces, backwards)
                pieces = []
            if enter and tag not in UNSEEN:
                child = node.last_child if backwards else node.first_child
                if child is not None and not (skip and skip(node)):
                    node = child
                    continue
        following = node.prev if backwards else node.next
        enter = following is not None
        if following is None:
            following = node.parent
            if following is None or (limit and following.mem_id == limit):
                break
        node = following
    if pieces:
        yield _line(pieces, backwards)
