"""A page as a flat list of blocks (paragraphs, items, rows), and the boxes that hold them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from trapper.extract.content.cloaks import uncloak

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
    "meta", "link", "-comment", None,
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
    end: int = 0
    preformatted: bool = False
    number: int = 0  # of a list item


@dataclass(slots=True)
class Block:
    runs: list[Run]
    box: int
    is_row: bool = False
    text: str = field(init=False)  # on one line, and empty when there are only pictures

    def __post_init__(self) -> None:
        self.text = " ".join(self.raw_text().replace(LINE_BREAK, " ").split())

    def raw_text(self) -> str:
        return "".join([run.text for run in self.runs])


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


def outline(roots: Iterable[LexborNode]) -> Outline:
    reader = _Reader()
    for root in roots:
        reader.read(root)
    reader.boxes[0].end = len(reader.blocks)
    return Outline(reader.boxes, reader.blocks)


class _Reader:
    def __init__(self) -> None:
        self.boxes = [Box("", {}, 0, 0)]
        self.blocks: list[Block] = []
        self.runs: list[Run] = []
        self.current = 0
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
                    text = node.text_content
                    if text and (runs or not text.isspace() or self._preformatted()):
                        runs.append(Run(text, href, marks))
                elif tag in _UNREAD:
                    pass
                elif tag == "br":
                    self._break_line()
                elif tag in _EMBEDS:
                    runs.append(Run("", href, marks, node))
                else:
                    assert tag is not None
                    attributes = node.attributes
                    if cloaked := attributes.get("data-cfemail"):
                        address = uncloak(cloaked)
                        runs.append(Run(address, f"mailto:{address}" if tag == "a" else href))
                        continue
                    is_box = tag in _BOXES or (
                        (tag in _LOOSE_BOXES or "-" in tag) and not self._in_sentence()
                    )
                    above.append((children, href, marks, is_box))
                    if is_box:
                        self._open(node, tag, attributes)
                    elif tag == "a":
                        href = attributes.get("href")
                    elif tag in _MARKS and tag not in marks:
                        marks = (*marks, tag)
                    children = node.iter(include_text=True)
                    break
            else:
                if not above:
                    break
                children, href, marks, is_box = above.pop()
                if is_box:
                    self._close()
        self._end_block()

    def _preformatted(self) -> bool:
        return self.boxes[self.current].preformatted

    def _in_sentence(self) -> bool:
        return bool(self.runs) or self.boxes[self.current].tag in _SENTENCE_BOXES

    def _break_line(self) -> None:
        """Two breaks in a row end a paragraph."""
        runs = self.runs
        if self._preformatted():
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
        block = Block(self.runs.copy(), self.current)
        self.runs.clear()
        if block.text or any(run.node is not None for run in block.runs):
            self.blocks.append(block)

    def _open(self, node: LexborNode, tag: str, attributes: Attributes) -> None:
        if self.runs:
            self._end_block()
        parent = self.boxes[self.current]
        box = Box(tag, attributes, self.current, len(self.blocks))
        box.preformatted = tag == "pre" or parent.preformatted
        if tag == "li":
            box.number = parent.number = _number(attributes.get("value"), parent.number + 1)
        elif tag == "ol":
            box.number = _number(attributes.get("start"), 1) - 1
        elif tag in CELLS and parent.tag == "tr":
            self.cells.setdefault(self.current, []).append((node, box))
        self.current = len(self.boxes)
        self.boxes.append(box)

    def _close(self) -> None:
        if self.runs:
            self._end_block()
        box = self.boxes[self.current]
        if box.tag == "tr":
            self._join_row(box, self.cells.pop(self.current, []))
        box.end = len(self.blocks)
        if box.start == box.end:
            del self.boxes[self.current :]
        self.current = box.parent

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
        self.blocks[row.start :] = [Block(runs, self.current, is_row=True)]
        del self.boxes[self.current + 1 :]


def _number(written: str | None, default: int) -> int:
    return int(written) if written and written.isdecimal() and len(written) < 10 else default
