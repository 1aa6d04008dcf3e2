"""Blocks that stand for another page: a card, or an entry in a list."""

from itertools import islice

from selectolax.lexbor import LexborNode

from trapper.extract.metadata.dates import find_dates
from trapper.extract.metadata.names import PROFILE_LINK
from trapper.extract.metadata.nodes import is_small
from trapper.extract.metadata.values import tidy

CARD = 700  # characters; a longer block is more than a teaser
ROW = 160
RUN = 3  # so many blocks alike make a list

_HEADINGS = ("h2", "h3", "h4")
_LINKED_HEADING = (
    'h2>a[href],h3>a[href],h4>a[href],[class*="title"]>a[href],a[href] h2,a[href] h3,a[href] h4'
)


def is_teaser(node: LexborNode) -> bool:
    if node.tag in ("a", "span", "time") or not is_small(node):
        return False
    if heading := _linked_heading(node):
        if len(heading.split()) >= 4 and len(node.text(strip=True)) < CARD:
            return True
        # A thread's posts are alike too, but repeat one subject.
        headings = {_linked_heading(other).removeprefix("Re: ") for other in _alike(node)}
        return len(headings - {""}) == RUN
    if node.tag in ("li", "tr", "table") and _row_day(node):
        return len(set(map(_row_day, _alike(node))) - {""}) == RUN
    return _follows_linked_heading(node)


def _alike(node: LexborNode) -> list[LexborNode]:
    """Return the first few of `node` and its siblings that have its tag."""
    siblings = islice((node.parent or node).iter(), 30)
    return [other for other in siblings if other.tag == node.tag][:RUN]


def _linked_heading(node: LexborNode) -> str:
    """Return the text of the heading by which a small block links to another page."""
    link = node.css_first(_LINKED_HEADING) if is_small(node) else None
    if link is None or "#" in (href := link.attrs.sget("href")) or PROFILE_LINK.search(href):
        return ""
    return text if " " in (text := tidy(link.text()[:400])) or not text.isascii() else ""


def _row_day(node: LexborNode) -> str:
    """Return the day in a short row that also has a link."""
    text = tidy(node.text(separator=" ")) if is_small(node) and node.css_first("a[href]") else ""
    return next((found.day for found in find_dates(text)), "") if len(text) < ROW else ""


def _follows_linked_heading(node: LexborNode) -> bool:
    """Tell whether `node` is in a list whose entries have no element of their own."""
    before = node.prev
    if before and before.tag == "-text":
        before = before.prev
    if before is None or before.tag not in _HEADINGS or not _linked_heading(before):
        return False
    return sum(bool(_linked_heading(other)) for other in _alike(before)) == RUN
