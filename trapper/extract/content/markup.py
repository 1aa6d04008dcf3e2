"""Blocks as sanitised HTML."""

from collections.abc import Iterator
from html import escape

import nh3

from trapper.extract.content.addresses import IMAGES, LINK_SCHEMES, Addresses
from trapper.extract.content.blocks import (
    CELLS,
    HEADINGS,
    LINE_BREAK,
    Block,
    Box,
    Run,
    boxes_around,
)
from trapper.extract.snippet import ATTRIBUTES

_TEXT_BOXES = HEADINGS | CELLS | {"p", "li", "pre", "dt", "dd", "caption", "figcaption"}
_SHAPES = _TEXT_BOXES | {"ul", "ol", "dl", "table", "tr", "blockquote", "figure"}
_MAX_NESTING = 32
_LONG_LINK = 500
# The sanitiser builds a tree many times the size of its input, so a huge passage goes in parts.
_PART_LENGTH = 1_000_000

_CLEANER = nh3.Cleaner(
    attributes=ATTRIBUTES,
    url_schemes=set(LINK_SCHEMES),
    url_relative="deny",
)


def sanitised_html(boxes: list[Box], blocks: list[Block], addresses: Addresses) -> str:
    return "".join(map(_CLEANER.clean, _parts(boxes, blocks, addresses)))


def _parts(boxes: list[Box], blocks: list[Block], addresses: Addresses) -> Iterator[str]:
    paths = _shape_paths(boxes, blocks)
    pieces: list[str] = []
    length = 0
    opened: tuple[int, ...] = ()
    long_links: set[str] = set()
    previous = None
    for block in blocks:
        inline = _inline(block.runs, addresses, long_links)
        if not inline or inline.isspace():
            continue
        if length > _PART_LENGTH:
            yield "".join(pieces)
            pieces, length, opened, previous = [], 0, (), None
        length += len(inline)
        path = paths[block.box]
        if path != opened:
            while opened and opened != path[: len(opened)]:
                pieces.append(f"</{boxes[opened[-1]].tag}>\n")
                opened = opened[:-1]
            for index in path[len(opened) :]:
                pieces.append(_start_tag(boxes, boxes[index]))
            opened = path
        if block.is_row:
            pieces.append(inline)
        elif path and boxes[path[-1]].tag in _TEXT_BOXES:
            if path == previous:
                pieces.append("\n" if boxes[block.box].preformatted else "<br>")
            pieces.append(inline)
        else:
            pieces.append(f'<p dir="auto">{inline}</p>\n')
        previous = path
    yield "".join(pieces)


def _shape_paths(boxes: list[Box], blocks: list[Block]) -> dict[int, tuple[int, ...]]:
    """For each box, the lists, tables, quotations and the like that it is in."""
    paths: dict[int, tuple[int, ...]] = {0: ()}
    for index in boxes_around(boxes, blocks):
        box = boxes[index]
        path = paths[box.parent]
        paths[index] = (*path, index) if box.tag in _SHAPES and len(path) < _MAX_NESTING else path
    return paths


def _start_tag(boxes: list[Box], box: Box) -> str:
    parent = boxes[box.parent]
    if box.tag == "li" and parent.tag == "ol":
        return f'<li value="{box.number}">'
    if box.tag == "tr" and parent.tag != "table":  # a selector picked the row alone
        return "<table><tr>"
    return f"<{box.tag}>" if box.tag in ("li", "tr", "pre") else f'<{box.tag} dir="auto">'


def _inline(runs: list[Run], addresses: Addresses, long_links: set[str]) -> str:
    pieces: list[str] = []
    href, start = None, 0  # of the link that is open
    for run in runs:
        if run.href != href:
            if href:
                pieces[start:] = [_link(href, "".join(pieces[start:]), addresses, long_links)]
            href, start = run.href, len(pieces)
        pieces.append(_run(run, addresses))
    if href:
        pieces[start:] = [_link(href, "".join(pieces[start:]), addresses, long_links)]
    return "".join(pieces)


def _link(href: str, inner: str, addresses: Addresses, long_links: set[str]) -> str:
    url = inner and addresses.link(href)
    if not url or url in long_links:  # one link may be wrapped around any number of blocks
        return inner
    if len(url) > _LONG_LINK:
        long_links.add(url)
    return f'<a href="{escape(url)}">{inner}</a>'


def _run(run: Run, addresses: Addresses) -> str:
    if run.cell:
        tag, columns, rows = run.cell
        if not (columns or rows):
            return f"<{tag}>"
        return f'<{tag} colspan="{escape(columns) or 1}" rowspan="{escape(rows) or 1}">'
    if (node := run.node) is None:
        html = escape(run.text, quote=False).replace(LINE_BREAK, "<br>")
        for mark in run.marks:
            html = f"<{mark}>{html}</{mark}>"
        return html
    if node.tag in IMAGES:
        url, alt = addresses.image(node), node.attrs.get("alt") or ""
        return url and f'<img data-url="{escape(url)}" alt="{escape(alt)}">'
    return " ".join(f'<a href="{url}">{url}</a>' for url in map(escape, addresses.media(node)))
