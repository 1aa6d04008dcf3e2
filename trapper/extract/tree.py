"""Bytes to text, and text to a tree."""

import re

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from trapper.errors import RowFailure

MAX_DEPTH = 5_000

# With fewer tags than this, even the worst nesting is parsed in a moment.
_FEW_TAGS = 20_000
_PIECE = 20_000
_USUAL_DEPTH = 24
_NOT_MARKUP = re.compile(r"<script\b.*?(?:</script|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.I)
# Browsers skip <noscript>, so sites never notice an open frame in it that swallows the page.
_OPEN_FRAME = re.compile(r"<iframe\b[^<>]*+>(?=\s*+</noscript)")


def decode(body: bytes, content_type: str = "") -> str:
    """Decode as a browser does: by the BOM, the header, the markup, or else the bytes."""
    return html_to_unicode(content_type, body)[1]


def parse(html: str | bytes, content_type: str = "") -> LexborHTMLParser:
    text = decode(html, content_type) if isinstance(html, bytes) else html
    if text.count("<") > _FEW_TAGS:
        _refuse_deep_nesting(text)
    return LexborHTMLParser(_OPEN_FRAME.sub(r"\g<0></iframe>", text))


def _refuse_deep_nesting(html: str) -> None:
    """Parsing time is quadratic in depth, so add up what short pieces of the page leave open."""
    markup = _NOT_MARKUP.sub("", html)
    left_open = 0
    for start in range(0, len(markup), _PIECE):
        node, depth = LexborHTMLParser(markup[start : start + _PIECE]).root, 0
        while node is not None:
            node, depth = node.last_child, depth + 1
        left_open = max(0, left_open + depth - _USUAL_DEPTH)
        if left_open > MAX_DEPTH:
            raise RowFailure("too_deep", f"the page nests elements more than {MAX_DEPTH:,} deep")
