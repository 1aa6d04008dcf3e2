"""A page as a flat list of blocks (paragraphs, items, rows), and the boxes that hold them."""

from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

from msgspec import Struct
from selectolax.lexbor import LexborNode

from trapper.extract.content.cloaks import PLACEHOLDER, uncloak
from trapper.extract.fingerprint import single_spaced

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
    "script", "style", "template", "svg", "head", "title", "datalist", "canvas", "noembed",
    "noframes", "annotation", "annotation-xml", "rp", "source", "meta", "link",
})  # fmt: skip
_FIELDS = frozenset({"input", "select", "textarea"})

_TEXT, _BOX, _LOOSE_BOX, _LINK, _MARK, _INLINE, _BREAK, _EMBED, _FIELD, _NOTHING = range(10)
_HOLDERS = frozenset({_BOX, _LOOSE_BOX, _LINK, _MARK, _INLINE})
_ROLES = {
    **dict.fromkeys(_BOXES, _BOX),
    **dict.fromkeys(_LOOSE_BOXES, _LOOSE_BOX),
    **dict.fromkeys(_MARKS, _MARK),
    **dict.fromkeys(_EMBEDS, _EMBED),
    **dict.fromkeys(_FIELDS, _FIELD),
    **dict.fromkeys([*_UNREAD, "-comment", ""], _NOTHING),
    "-text": _TEXT,
    "a": _LINK,
    "br": _BREAK,
}
# The parser's number for a standard tag is the same on every page, and quicker to read than its
# name. Other tags get a memory address.
_STANDARD_TAGS = 256
_known_tags: dict[int, tuple[str, int]] = {}

# A row with more than this in one cell lays out the page, and is not a line of data.
_CELL_BLOCKS = 6
_CELL_LENGTH = 1_000

Attributes = dict[str, str | None]


# A page makes a thousand of these, and a Struct is cheaper to make than a dataclass.
class Run(Struct, gc=False):
    """Text in one style; or, with `node`, an image or a player; or the start of a table cell."""

    text: str
    href: str | None = None
    marks: tuple[str, ...] = ()
    node: LexborNode | None = None
    cell: tuple[str, str, str] | None = None  # its tag, colspan and rowspan


class Box(Struct, gc=False, array_like=True):
    """An element that holds the blocks from `start` up to `end`."""

    tag: str
    classes: str | None
    attributes: Attributes | None  # the others, if it has any
    parent: int
    start: int
    preformatted: bool = False
    end: int = 0
    number: int = 0  # of an item in a numbered list
    has_field: bool = False  # for the reader to fill in


class Block(Struct, gc=False):
    runs: list[Run]
    text: str  # on one line, and empty when there are only pictures
    box: int
    is_row: bool = False


class Outline(Struct, gc=False):
    """The lists are in page order. Box 0 holds everything, and is its own parent."""

    boxes: list[Box]
    blocks: list[Block]
    set_aside: list[Block]  # not to be chosen from


class Choice(Struct, gc=False):
    """Numbers of blocks, in page order."""

    text: list[int]  # the main text
    watched: list[int]  # that, with its pictures and whatever may belong to it


def raw_text(runs: list[Run]) -> str:
    return runs[0].text if len(runs) == 1 else "".join([run.text for run in runs])


def one_line(runs: list[Run]) -> str:
    return single_spaced(raw_text(runs).replace(LINE_BREAK, " "))


def boxes_around(boxes: list[Box], blocks: list[Block]) -> list[int]:
    """The numbers of the boxes that hold any of these blocks, parents first, without box 0."""
    found = {0}
    for block in blocks:
        index = block.box
        while index not in found:
            found.add(index)
            index = boxes[index].parent
    return sorted(found)[1:]


def outline(roots: Iterable[LexborNode], aside: Sequence[LexborNode] = ()) -> Outline:
    """`aside` has the boxes of the body that are to be read apart."""
    reader = _Reader({node.mem_id for node in aside})
    for root in roots:
        reader.read(root)
    reader.boxes[0].end = len(reader.blocks)
    return Outline(reader.boxes, reader.blocks, outline(aside).blocks if aside else [])


class _Reader:
    def __init__(self, skipped: Container[int]) -> None:
        self.skipped = skipped
        self.box = Box("", None, None, 0, 0)  # the innermost open box
        self.current = 0  # and its number
        self.boxes = [self.box]
        self.blocks: list[Block] = []
        self.runs: list[Run] = []
        self.classes: dict[str | None, str | None] = {}  # most boxes share another's
        self.cells: dict[int, list[Box]] = {}  # of each open row

    def read(self, root: LexborNode) -> None:
        """Walk without recursion: unclosed tags nest real pages thousands deep."""
        runs = self.runs
        href: str | None = None
        marks: tuple[str, ...] = ()
        above: list[tuple[LexborNode, str | None, tuple[str, ...], bool]] = []
        node: LexborNode | None = root
        while node is not None:
            tag, role = _known_tags.get(node.tag_id) or _tag_and_role(node)
            if role == _TEXT:
                text = node.text_content or ""
                if text == PLACEHOLDER:
                    runs.append(_uncloaked(node, href))
                elif runs or not text.isspace() or self.box.preformatted:
                    runs.append(Run(text, href, marks))
            elif role in _HOLDERS and not (self.current == 1 and self._is_skipped(node, role)):
                is_box = role == _BOX or (
                    role == _LOOSE_BOX and not (runs or self.box.tag in _SENTENCE_BOXES)
                )
                child = node.first_child
                if is_box:
                    self._open(node, tag)
                if child is not None:
                    above.append((node, href, marks, is_box))
                    if role == _LINK:
                        href = node.attrs.get("href")
                    elif role == _MARK and tag not in marks:
                        marks = (*marks, tag)
                    node = child
                    continue
                if is_box:
                    self._close()
            elif role == _BREAK:
                self._break_line()
            elif role == _EMBED:
                runs.append(Run("", href, marks, node))
            elif role == _FIELD:
                self.box.has_field = True
            while above:  # go on to the next node, leaving each element that ends here
                node = node.next
                if node is not None:
                    break
                node, href, marks, is_box = above.pop()
                if is_box:
                    self._close()
            else:
                break
        self._end_block()

    def _is_skipped(self, node: LexborNode, role: int) -> bool:
        return role == _BOX and node.mem_id in self.skipped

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
        runs = self.runs
        while runs and runs[-1].text.isspace():
            runs.pop()
        text = one_line(runs)
        if text or any(run.node is not None for run in runs):
            self.blocks.append(Block(runs.copy(), text, self.current))
        runs.clear()

    def _open(self, node: LexborNode, tag: str) -> None:
        if self.runs:
            self._end_block()
        parent, attributes = self.box, node.attributes
        preformatted = tag == "pre" or parent.preformatted
        classes = attributes.pop("class", None)
        classes = self.classes.setdefault(classes, classes)
        box = Box(tag, classes, attributes or None, self.current, len(self.blocks), preformatted)
        self.box = box
        if tag == "li" and parent.tag == "ol":
            box.number = parent.number = _number(attributes.get("value"), parent.number + 1)
        elif tag == "ol":
            box.number = _number(attributes.get("start"), 1) - 1
        elif parent.tag == "tr" and tag in CELLS:
            self.cells.setdefault(self.current, []).append(box)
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
        if box.has_field:
            self.box.has_field = True

    def _join_row(self, row: Box, cells: list[Box]) -> None:
        """Make one block of a row of data."""
        if len(cells) < 2 or row.start == len(self.blocks):
            return
        if any(cell.end - cell.start > _CELL_BLOCKS for cell in cells):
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
        for cell in cells:
            columns, rows = map((cell.attributes or {}).get, ("colspan", "rowspan"))
            runs.append(_cell_start(" | " if runs else "", cell.tag, columns or "", rows or ""))
            for index in range(cell.start, cell.end):
                if index > cell.start:
                    runs.append(Run(LINE_BREAK))
                runs += self.blocks[index].runs
        self.blocks[row.start :] = [Block(runs, one_line(runs), self.current, is_row=True)]
        del self.boxes[self.current + 1 :]


def _tag_and_role(node: LexborNode) -> tuple[str, int]:
    tag = node.tag or ""
    found = tag, _ROLES.get(tag, _LOOSE_BOX if "-" in tag else _INLINE)
    if node.tag_id < _STANDARD_TAGS:
        _known_tags[node.tag_id] = found
    return found


@lru_cache(maxsize=64)
def _cell_start(text: str, tag: str, columns: str, rows: str) -> Run:
    """Shared, as a table may have a million cells."""
    return Run(text, cell=(tag, columns, rows))


def _uncloaked(placeholder: LexborNode, href: str | None) -> Run:
    holder = placeholder.parent
    if holder is None or not (address := uncloak(holder.attrs.get("data-cfemail") or "")):
        return Run(PLACEHOLDER, href)
    return Run(address, f"mailto:{address}" if holder.tag == "a" else href)


def _number(written: str | None, default: int) -> int:
    return int(written) if written and written.isdecimal() and len(written) < 10 else default
