"""Reading pages that Trapper Keeper saved re-indented, with white space round every tag.

These functions run in a worker process.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from trapper.errors import RowFailure
from trapper.extract.body import RENDERED_TYPE, Body, PdfChoices
from trapper.extract.kinds import identify
from trapper.extract.passage import read_passage
from trapper.extract.reading import Reading
from trapper.extract.tree import decode, parse
from trapper.scope import Scope
from trapper.tracking.keeper_folder import LINKS_HEADING
from trapper.workers.calls import read_document

_NOT_TEXT = ("script", "style", "template")


def read_copy(raw: bytes, text: bytes, url: str, scope: Scope) -> tuple[Reading, Scope, str]:
    """The reading, the phrases that gave it, and the copy's content type.

    The scripts took phrases in any order, so those that mark no passage here are let go.
    """
    if not raw.strip():
        raise RowFailure("empty_page", "its raw copy is empty")
    kind, _ = identify(raw, "text/html", url)
    content_type = "application/pdf" if kind == "pdf" else "application/octet-stream"
    body = Body(raw, content_type, url, url)
    if kind != "html":
        return read_document(body, Scope(), PdfChoices(), None, None), scope, content_type
    content_type = f"text/html; charset={_charset(raw)}"
    tree = parse(raw, content_type)
    _close_up(tree, decode(text, content_type).replace("\r\n", "\n").partition(LINKS_HEADING)[0])
    body = Body((tree.html or "").encode(errors="replace"), RENDERED_TYPE, url, url)
    for phrases in (scope, replace(scope, middle="")):
        with suppress(RowFailure):
            return read_document(body, phrases, PdfChoices(), None, None), phrases, content_type
    return read_document(body, Scope(), PdfChoices(), None, None), Scope(), content_type


def _charset(raw: bytes) -> str:
    """The scripts wrote in the machine's encoding, whatever the markup says."""
    return "utf-8" if raw.decode(errors="ignore").encode() == raw else "windows-1252"


def _close_up(tree: LexborHTMLParser, passage: str) -> None:
    """Take out the spaces that the passage lacks: its text was saved before the re-indenting."""
    nodes = list(_text_nodes(tree))
    texts = [node.text_content or "" for node in nodes]
    letters = ["".join(text.split()) for text in texts]
    words = passage.split()
    start = "".join(letters).find("".join(words))
    if start < 0 or not words:
        return
    gaps = set(accumulate(map(len, words), initial=start))
    end = max(gaps)

    def is_closed(place: int) -> bool:
        return start < place < end and place not in gaps

    places = accumulate(map(len, letters), initial=0)
    for node, text, own, place in zip(nodes, texts, letters, places, strict=False):
        closed = text.lstrip() if is_closed(place) else text
        closed = closed.rstrip() if is_closed(place + len(own)) else closed
        if closed != text:
            node.replace_with(closed)


def is_same_page(saved: Body, served: Body, scope: Scope) -> bool:
    """Whether an imported copy says what a page does today, once both have the same spacing.

    The scripts did not note redirects, so the copy's links are read from today's address.
    """

    def fingerprint(body: Body) -> str:
        tree = parse(body.data, body.content_type)
        for node in list(_text_nodes(tree)):
            node.replace_with(f" {node.text_content} ")
        return read_passage(tree, served.final_url, scope).fingerprint

    try:
        return fingerprint(saved) == fingerprint(served)
    except RowFailure:
        return False


def _text_nodes(tree: LexborHTMLParser) -> Iterator[LexborNode]:
    for node in tree.body.traverse(include_text=True) if tree.body else ():
        if node.is_text_node and node.parent is not None and node.parent.tag not in _NOT_TEXT:
            yield node
