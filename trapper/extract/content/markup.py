"""Blocks as HTML. Nothing of the page's markup is copied: only these tags, around escaped text."""

from html import escape

from selectolax.lexbor import LexborNode

from trapper.extract.content.addresses import IMAGES, Addresses
from trapper.extract.content.blocks import (
    CELLS,
    HEADINGS,
    LINE_BREAK,
    Block,
    Box,
    Run,
    boxes_around,
)

_TEXT_BOXES = HEADINGS | CELLS | {"p", "li", "pre", "dt", "dd", "caption", "figcaption"}
_SHAPES = _TEXT_BOXES | {"ul", "ol", "dl", "table", "tr", "blockquote", "figure"}
_MAX_NESTING = 32
_LONG_LINK = 500
_ABSOLUTE = ("https://", "http://", "ftp://", "mailto:", "tel:")

Shape = tuple[int, str, str]  # a box's number, start tag and end tag


def safe_html(boxes: list[Box], blocks: list[Block], addresses: Addresses) -> str:
    paths = _shape_paths(boxes, blocks)
    pieces: list[str] = []
    opened: tuple[Shape, ...] = ()
    long_links: set[str] = set()
    for block in blocks:
        inline = _inline(block.runs, addresses, long_links)
        if not inline or inline.isspace():
            continue
        path = paths[block.box]
        goes_on = path == opened
        if not goes_on:
            while opened and opened != path[: len(opened)]:
                pieces.append(opened[-1][2])
                opened = opened[:-1]
            for _, start_tag, _ in path[len(opened) :]:
                pieces.append(start_tag)
            opened = path
        if block.is_row:
            pieces.append(inline)
        elif path and boxes[path[-1][0]].tag in _TEXT_BOXES:
            if goes_on:
                pieces.append("\n" if boxes[block.box].preformatted else "<br>")
            pieces.append(inline)
        else:
            pieces.append(f'<p dir="auto">{inline}</p>\n')
    pieces += [end_tag for _, _, end_tag in reversed(opened)]
    return "".join(pieces).replace(LINE_BREAK, "<br>")


def _shape_paths(boxes: list[Box], blocks: list[Block]) -> dict[int, tuple[Shape, ...]]:
    """For each box, the lists, tables, quotations and the like that it is in."""
    paths: dict[int, tuple[Shape, ...]] = {0: ()}
    for index in boxes_around(boxes, blocks):
        box = boxes[index]
        path = paths[box.parent]
        if box.tag in _SHAPES and len(path) < _MAX_NESTING:
            path += (_shape(index, box, boxes[box.parent].tag),)
        paths[index] = path
    return paths


def _shape(index: int, box: Box, parent: str) -> Shape:
    tag = box.tag
    if tag == "li" and parent == "ol":
        return index, f'<li value="{box.number}">', "</li>\n"
    if tag == "tr" and parent != "table":  # a selector picked the row alone
        return index, "<table><tr>", "</tr></table>\n"
    start_tag = f"<{tag}>" if tag in ("li", "tr", "pre") else f'<{tag} dir="auto">'
    return index, start_tag, f"</{tag}>\n"


def _inline(runs: list[Run], addresses: Addresses, long_links: set[str]) -> str:
    pieces: list[str] = []
    href, start = None, 0  # of the link that is open
    cell_end = ""
    for run in runs:
        if run.href != href:
            if href:
                pieces[start:] = [_link(href, "".join(pieces[start:]), addresses, long_links)]
            href, start = run.href, len(pieces)
        if run.cell:
            pieces.append(cell_end + _cell_start(*run.cell))
            cell_end = f"</{run.cell[0]}>"
        elif run.node is not None:
            pieces.append(_embed(run.node, addresses))
        else:
            html = escape(run.text, False)
            for mark in run.marks:
                html = f"<{mark}>{html}</{mark}>"
            pieces.append(html)
    if href:
        pieces[start:] = [_link(href, "".join(pieces[start:]), addresses, long_links)]
    return "".join(pieces) + cell_end


def _link(href: str, inner: str, addresses: Addresses, long_links: set[str]) -> str:
    url = inner and addresses.link(href)
    if not url or url in long_links:  # one link may be wrapped around any number of blocks
        return inner
    if len(url) > _LONG_LINK:
        long_links.add(url)
    return _anchor(url, inner)


def _anchor(url: str, inner: str) -> str:
    """An address that is still relative would point into the reader's own disk."""
    if not url[:8].lower().startswith(_ABSOLUTE):
        return inner
    return f'<a href="{escape(url)}" rel="noopener noreferrer">{inner}</a>'


def _cell_start(tag: str, columns: str, rows: str) -> str:
    if not (columns or rows):
        return f"<{tag}>"
    return f'<{tag} colspan="{escape(columns) or 1}" rowspan="{escape(rows) or 1}">'


def _embed(node: LexborNode, addresses: Addresses) -> str:
    if node.tag in IMAGES:
        url, alt = addresses.image(node), node.attributes.get("alt") or ""
        return url and f'<img data-url="{escape(url)}" alt="{escape(alt)}">'
    return " ".join(_anchor(url, escape(url)) for url in addresses.media(node))
