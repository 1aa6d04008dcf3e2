"""A page as a flat list of blocks (paragraphs, items, rows), and the boxes that hold them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from trapper.extract.content.cloaks import PLACEHOLDER, uncloak

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELLS = frozenset({"td", "th"})
LINE_BREAK = "\0"  # the parser lets no NUL into a page's text

_BOXES = HEADINGS | CELLS | {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header",
    "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "p", "pre", "search", "section",
    "summary", "table", "tr", "ul",
}  # fmt: skip
# These and custom elements stay inside a sentence, and are boxes anywhere else.
_LOOSE_BOXES = frozenset({"button", "label", "noscript"})
_SENTENCE_BOXES = HEADINGS | {"p", "pre"}
_MARKS = frozenset(
    {"b", "strong", "i", "em", "u", "s", "del", "ins", "sub", "sup", "code", "kbd", "mark", "time"}
)
_EMBEDS = frozenset({"img", "amp-img", "iframe", "frame", "video", "audio", "embed", "object"})
_UNREAD = frozenset({
    "script", "style", "template", "svg", "head", "title", "select", "datalist", "textarea",
    "input", "canvas", "noembed", "noframes", "annotation", "annotation-xml", "rp", "source",
    "meta", "link", "-comment",
})  # fmt: skip

# A row with more than this in one cell lays out the page, and is not a line of data.
_CELL_BLOCKS = 6
_CELL_LENGTH = 1_000

Attributes = dict[str, str | None]


@dataclass(slots=True)
class Run:
    """Text in one style; or, with `node`, an image, a player or the start of a table cell."""

    text: str
    href: str | None = None
    marks: tuple[str, ...] = ()
    node: LexborNode | None = None


@dataclass(slots=True)
class Box:
    """An element that holds the blocks from `start` up to `end`."""

    tag: str
    attributes: Attributes
    parent: int
    start: int
    preformatted: bool = False
    end: int = 0
    number: int = 0  # of an item in a numbered list


@dataclass(slots=True)
class Block:
    runs: list[Run]
    text: str  # on one line, and empty when there are only pictures
    box: int
    is_row: bool = False


@dataclass(slots=True)
class Outline:
    """Both lists are in page order. Box 0 holds everything, and is its own parent."""

    boxes: list[Box]
    blocks: list[Block]


@dataclass(slots=True)
class Choice:
    """Numbers of blocks, in page order."""

    text: list[int]  # the main text
    watched: list[int]  # that, with its pictures and whatever may belong to it


def raw_text(runs: list[Run]) -> str:
    return runs[0].text if len(runs) == 1 else "".join([run.text for run in runs])


def one_line(runs: list[Run]) -> str:
    return " ".join(raw_text(runs).replace(LINE_BREAK, " ").split())


def outline(roots: Iterable[LexborNode]) -> Outline:
    reader = _Reader()
    for root in roots:
        reader.read(root)
    reader.boxes[0].end = len(reader.blocks)
    return Outline(reader.boxes, reader.blocks)


class _Reader:
    def __init__(self) -> None:
        self.box = Box("", {}, 0, 0)  # the innermost open box
        self.current = 0  # and its number
        self.boxes = [self.box]
        self.blocks: list[Block] = []
        self.runs: list[Run] = []
        self.cells: dict[int, list[tuple[LexborNode, Box]]] = {}  # of each open row

    def read(self, root: LexborNode) -> None:
        """Walk without recursion: unclosed tags nest real pages thousands deep."""
        runs = self.runs
        href: str | None = None
        marks: tuple[str, ...] = ()
        children: Iterator[LexborNode] = iter([root])
        above: list[tuple[Iterator[LexborNode], str | None, tuple[str, ...], bool]] = []
        while True:
            for node in children:
                tag = node.tag
                if tag == "-text":
                    text = node.text_content or ""
                    if text == PLACEHOLDER:
                        runs.append(_uncloaked(node, href))
                    elif runs or text.strip() or self.box.preformatted:
                        runs.append(Run(text, href, marks))
                elif tag is None or tag in _UNREAD:
                    pass
                elif tag == "br":
                    self._break_line()
                elif tag in _EMBEDS:
                    runs.append(Run("", href, marks, node))
                else:
                    is_box = tag in _BOXES or (
                        (tag in _LOOSE_BOXES or "-" in tag)
                        and not (runs or self.box.tag in _SENTENCE_BOXES)
                    )
                    above.append((children, href, marks, is_box))
                    if is_box:
                        self._open(node, tag)
                    elif tag == "a":
                        href = node.attrs.get("href")
                    elif tag in _MARKS and tag not in marks:
                        marks = (*marks, tag)
                    children = node.iter(True)
                    break
            else:
                if not above:
                    break
                children, href, marks, is_box = above.pop()
                if is_box:
                    self._close()
        self._end_block()

    def _break_line(self) -> None:
        """Two breaks in a row end a paragraph."""
        runs = self.runs
        if self.box.preformatted:
            runs.append(Run("\n"))
            return
        while runs and runs[-1].text.isspace():
            runs.pop()
        if runs and runs[-1].text == LINE_BREAK:
            runs.pop()
            self._end_block()
        elif runs:
            runs.append(Run(LINE_BREAK))

    def _end_block(self) -> None:
        runs = self.runs.copy()
        self.runs.clear()
        text = one_line(runs)
        if text or any(run.node is not None for run in runs):
            self.blocks.append(Block(runs, text, self.current))

    def _open(self, node: LexborNode, tag: str) -> None:
        if self.runs:
            self._end_block()
        parent, attributes = self.box, node.attributes
        preformatted = tag == "pre" or parent.preformatted
        box = self.box = Box(tag, attributes, self.current, len(self.blocks), preformatted)
        if tag == "li" and parent.tag == "ol":
            box.number = parent.number = _number(attributes.get("value"), parent.number + 1)
        elif tag == "ol":
            box.number = _number(attributes.get("start"), 1) - 1
        elif parent.tag == "tr" and tag in CELLS:
            self.cells.setdefault(self.current, []).append((node, box))
        self.current = len(self.boxes)
        self.boxes.append(box)

    def _close(self) -> None:
        if self.runs:
            self._end_block()
        box = self.box
        if box.tag == "tr":
            self._join_row(box, self.cells.pop(self.current, []))
        box.end = len(self.blocks)
        if box.start == box.end:
            self.boxes.pop()
        self.current = box.parent
        self.box = self.boxes[box.parent]

    def _join_row(self, row: Box, cells: list[tuple[LexborNode, Box]]) -> None:
        """Make one block of a row of data."""
        if len(cells) < 2 or row.start == len(self.blocks):
            return
        if any(cell.end - cell.start > _CELL_BLOCKS for _, cell in cells):
            return
        for block in self.blocks[row.start :]:
            box = self.boxes[block.box]
            if (
                block.is_row
                or len(block.text) > _CELL_LENGTH
                or box.preformatted
                or box.tag == "h1"
            ):
                return
        runs: list[Run] = []
        for node, cell in cells:
            runs.append(Run(" | " if runs else "", node=node))
            for index in range(cell.start, cell.end):
                if index > cell.start:
                    runs.append(Run(LINE_BREAK))
                runs += self.blocks[index].runs
        self.blocks[row.start :] = [Block(runs, one_line(runs), self.current, is_row=True)]
        del self.boxes[self.current + 1 :]


def _uncloaked(placeholder: LexborNode, href: str | None) -> Run:
    holder = placeholder.parent
    if holder is None or not (address := uncloak(holder.attrs.get("data-cfemail") or "")):
        return Run(PLACEHOLDER, href)
    return Run(address, f"mailto:{address}" if holder.tag == "a" else href)


def _number(written: str | None, default: int) -> int:
    return int(written) if written and written.isdecimal() and len(written) < 10 else default
