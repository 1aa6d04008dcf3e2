"""Read one body of any kind for the archive. This is the one call that a worker gets."""

from collections.abc import Callable, Collection
from functools import cache
from hashlib import sha256

from selectolax.lexbor import LexborHTMLParser

from trapper.errors import RowFailure
from trapper.extract import walls
from trapper.extract.body import Body, PdfChoices
from trapper.extract.description import prose_of
from trapper.extract.fingerprint import text_fingerprint
from trapper.extract.kinds import identify
from trapper.extract.metadata.reader import read_metadata
from trapper.extract.passage import Passage
from trapper.extract.reading import Reading
from trapper.extract.tree import decode, parse
from trapper.scope import Scope


def read_document(
    body: Body,
    scope: Scope,
    choices: PdfChoices,
    known: Reading | None = None,
    accepted: Collection[str] | None = (),
    progress: Callable[[], None] = lambda: None,
) -> Reading:
    """Raise RowFailure for a wall, unless its detail is `accepted`; None accepts every wall.

    A web page is read no further once its outline or its fingerprint proves to be the `known` one.
    """

    def refuse(wall: RowFailure | None) -> None:
        if wall and accepted is not None and wall.detail not in accepted:
            raise wall

    if not body.data:
        raise RowFailure("empty_page", "the body is empty")
    kind, suffix = identify(body.data, body.content_type, body.final_url)
    if kind == "html":
        return _read_page(body, scope, known, refuse)
    if kind == "pdf":
        from trapper.extract.pdf import read_pdf

        return read_pdf(
            body.data,
            ocr=choices.ocr,
            ocr_language=choices.ocr_language,
            tables=choices.tables,
            progress=progress,
        )
    if kind == "text":
        text = decode(body.data, body.content_type)
        refuse(walls.judge_text(text, body.url, body.final_url))
        return Reading("text", suffix, text_fingerprint(text), text=text)
    return Reading("file", suffix, sha256(body.data).hexdigest())


def _read_page(
    body: Body, scope: Scope, known: Reading | None, refuse: Callable[[RowFailure | None], None]
) -> Reading:
    tree = parse(body.data, body.content_type)
    passage = Passage(tree, body.final_url, scope)
    metadata = cache(
        lambda: read_metadata(tree, body.final_url, None, lambda: prose_of(passage.text))
    )
    try:
        if not known:
            metadata()  # first, while the tree is still in the processor's cache
        elif known.outline_hash == passage.outline_hash:
            return known
        fingerprint = passage.fingerprint
    except RowFailure as failure:
        if failure.reason.endswith("_not_found"):  # a wall says more than "phrase not found"
            refuse(_judge_whole_page(tree, body))
        raise
    reading = Reading("html", "html", fingerprint, passage.page_hash, passage.outline_hash)
    if known and known.fingerprint == reading.fingerprint:
        return reading
    if scope.automatic:
        refuse(walls.judge_page(tree, passage.text, body.url, body.final_url))
    elif not scope.has_phrases:  # a wall has a <main> too
        refuse(_judge_whole_page(tree, body))
        if not (passage.text or passage.images or passage.media):
            raise RowFailure("selector_empty", f'what "{scope.selector}" matches is empty')
    else:  # a home page or a paywall's teaser may quote the opening
        refuse(walls.judge_redirect(body.url, body.final_url))
        if not scope.closing and (wall := _judge_whole_page(tree, body)):
            refuse(wall if wall.reason == "login_wall" else None)
    reading.text, reading.notes = passage.text, passage.notes
    reading.snippet = passage.snippet
    reading.links, reading.images, reading.media = passage.links, passage.images, passage.media
    reading.metadata = metadata()
    return reading


def _judge_whole_page(tree: LexborHTMLParser, body: Body) -> RowFailure | None:
    text = Passage(tree, body.final_url, Scope()).text
    return walls.judge_page(tree, text, body.url, body.final_url)
