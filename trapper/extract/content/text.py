"""Blocks as clean text."""

import re
from collections.abc import Iterator

from trapper.extract.content.blocks import LINE_BREAK, Block, Box, boxes_around, raw_text

_UNPRINTED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\ufeff]")
_MAX_INDENT = 8


def clean_text(boxes: list[Box], blocks: list[Block]) -> str:
    """Paragraphs stand apart; the lines of one list, table or listing stay together."""
    return without_controls("".join(_pieces(boxes, blocks))).lstrip("\n")


def without_controls(text: str) -> str:
    return _UNPRINTED.sub("", text)


def _pieces(boxes: list[Box], blocks: list[Block]) -> Iterator[str]:
    items = _list_items(boxes, blocks)
    marked: set[int] = set()
    previous = None
    for block in blocks:
        if not block.text:
            continue
        box = boxes[block.box]
        item, depth, outer_list = items[block.box]
        group = (
            box.parent if block.is_row or (box.preformatted and box.tag != "pre") else outer_list
        )
        lines = _lines(block, box)
        if item:
            indent = "  " * min(depth - 1, _MAX_INDENT)
            bullet = f"{boxes[item].number}. " if boxes[boxes[item].parent].tag == "ol" else "- "
            hanging = indent + " " * len(bullet)
            opening = hanging if item in marked else indent + bullet
            lines = opening + lines.replace("\n", "\n" + hanging)
            marked.add(item)
        yield "\n" if group and group == previous else "\n\n"
        yield lines
        previous = group


def _list_items(boxes: list[Box], blocks: list[Block]) -> dict[int, tuple[int, int, int]]:
    """For each box: the list item that it is in, how deep that is, and the outermost list."""
    items = {0: (0, 0, 0)}
    for index in boxes_around(boxes, blocks):
        box = boxes[index]
        _, depth, outer_list = items[index] = items[box.parent]
        if box.tag == "li":
            items[index] = (index, depth + 1, outer_list or box.parent)
    return items


def _lines(block: Block, box: Box) -> str:
    if block.is_row:
        return block.text
    raw = raw_text(block.runs)
    if box.preformatted:
        return raw.replace("\xa0", " ").lstrip("\n").rstrip()
    if LINE_BREAK not in raw:
        return block.text
    return "\n".join(filter(None, (" ".join(line.split()) for line in raw.split(LINE_BREAK))))
