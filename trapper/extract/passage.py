"""The part of a page that is tracked: its text, snippet, addresses and fingerprint."""

from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import groupby

from msgspec import msgpack
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from trapper.errors import RowFailure
from trapper.extract.content.addresses import IMAGES, Addresses, written_addresses
from trapper.extract.content.banners import consent_banners
from trapper.extract.content.blocks import Block, Choice, Outline, outline
from trapper.extract.content.markup import safe_html
from trapper.extract.content.phrases import between_phrases
from trapper.extract.content.stamps import steady_text
from trapper.extract.content.text import clean_text, without_controls
from trapper.extract.fingerprint import (
    digest,
    image_identity,
    media_identity,
    single_spaced,
    text_fingerprint,
)
from trapper.extract.snippet import as_document
from trapper.scope import Scope


class Passage:
    """What `scope` asks for. Each part is worked out when it is first asked for, which raises
    RowFailure if a phrase or the selector is lost. The tree is left as it was.
    """

    def __init__(self, tree: LexborHTMLParser, url: str | None, scope: Scope) -> None:
        self._tree, self._url, self._scope = tree, url or "", scope
        self._addresses = Addresses(tree, url)

    @cached_property
    def outline_hash(self) -> str:
        """Of every word, link and picture, and of the boxes by which they would be chosen."""
        parts: list[object] = [self._url, self._addresses.base, self._text_hash, self._page.boxes]
        for block in self._page.blocks:
            parts.append(len(block.text))
            for run in block.runs:
                if run.href and not run.text.isspace():
                    parts.append(run.href)
                if run.node is not None:
                    parts.append(written_addresses(run.node))
        return sha256(msgpack.encode(parts)).hexdigest()

    @cached_property
    def text(self) -> str:
        return clean_text(self._page.boxes, self._text_blocks)

    @cached_property
    def notes(self) -> str:
        """The watched words that `text` leaves out, a block a line, without ticking labels."""
        in_text = set(map(id, self._text_blocks))
        pairs = zip(self._blocks, self._steady_texts, strict=True)
        lines = [
            single_spaced(without_controls(line))
            for block, line in pairs
            if id(block) not in in_text
        ]
        return "\n".join(filter(None, lines))

    @cached_property
    def snippet(self) -> str:
        return as_document(safe_html(self._page.boxes, self._blocks, self._addresses))

    @cached_property
    def links(self) -> list[str]:
        return list(dict.fromkeys(self._links_in_order))

    @cached_property
    def images(self) -> list[str]:
        return list(dict.fromkeys(self._images_in_order))

    @cached_property
    def media(self) -> list[str]:
        players = (node for node in self._embeds if node.tag not in IMAGES)
        return list(dict.fromkeys(url for node in players for url in self._addresses.media(node)))

    @cached_property
    def fingerprint(self) -> str:
        words = "\n".join(map(_words_that_count, self._blocks, self._steady_texts, strict=True))
        targets = [
            *self._links_in_order,
            *map(image_identity, self._images_in_order),
            *map(media_identity, self.media),
        ]
        return text_fingerprint(words, map(self._addresses.within_site, targets))

    @cached_property
    def page_hash(self) -> str:
        """Shows an edit outside the passage, when it was not the user who left that part out."""
        return self._text_hash if self._scope.automatic else ""

    @cached_property
    def _page(self) -> Outline:
        if selector := self._scope.selector.strip():
            return outline(_selected(self._tree, selector))
        return page_outline(self._tree, self._scope.automatic)

    @cached_property
    def _text_hash(self) -> str:
        blocks = self._page.blocks + self._page.set_aside
        return digest(" ".join([block.text for block in blocks if block.text]))

    @cached_property
    def _content(self) -> Choice:
        page = self._page
        if self._scope.selector.strip() or not page.blocks:
            everything = list(range(len(page.blocks)))
            return Choice(everything, everything)
        from trapper.extract.content.choice import main_content  # loads NumPy

        return main_content(page, page_title(self._tree), self._url)

    @cached_property
    def _blocks(self) -> list[Block]:
        """With the captions, bylines and notes around the text, where trapper chose it."""
        if self._scope.has_phrases:
            return between_phrases(self._page, self._scope, lambda: self._content.text)
        return [self._page.blocks[index] for index in self._content.watched]

    @cached_property
    def _text_blocks(self) -> list[Block]:
        if self._scope.has_phrases:
            return self._blocks
        return [self._page.blocks[index] for index in self._content.text]

    @cached_property
    def _steady_texts(self) -> list[str]:
        boxes = self._page.boxes
        return [steady_text(block, boxes[block.box]) for block in self._blocks]

    @cached_property
    def _embeds(self) -> list[LexborNode]:
        return [run.node for block in self._blocks for run in block.runs if run.node is not None]

    @cached_property
    def _images_in_order(self) -> list[str]:
        """With repeats, but a copy next to a picture is there for another screen."""
        urls = (self._addresses.image(node) for node in self._embeds if node.tag in IMAGES)
        return [url for url, _ in groupby(filter(None, urls))]

    @cached_property
    def _links_in_order(self) -> list[str]:
        """With repeats: a link that is turned to a target that the page already had is an edit."""
        urls: list[str] = []
        for block in self._blocks:
            for run in block.runs:
                if not run.href or run.text.isspace():  # indenting an empty link is no edit
                    continue
                if (url := self._addresses.link(run.href)) and urls[-1:] != [url]:
                    urls.append(url)
        return urls


def _words_that_count(block: Block, text: str) -> str:
    if block.is_row:  # the bars are markup, but an empty cell keeps the others in their columns
        return " ".join([cell.strip() or "|" for cell in text.split("|")])
    return text


def read_passage(tree: LexborHTMLParser, url: str | None, scope: Scope) -> Passage:
    """A passage that is known to be on the page."""
    passage = Passage(tree, url, scope)
    _ = passage.text
    return passage


def page_outline(tree: LexborHTMLParser, without_banners: bool = True) -> Outline:
    body = tree.body or tree.root  # a frameset has no body
    if body is None:
        return outline([])
    return outline([body], consent_banners(body) if without_banners else ())


def _selected(tree: LexborHTMLParser, selector: str) -> Iterator[LexborNode]:
    """Every match that is not inside another."""
    try:
        matches = tree.css(selector)
    except SelectolaxError:
        raise RowFailure("bad_selector", f'"{selector}" is not a CSS selector') from None
    if not matches:
        raise RowFailure("selector_not_found", f'nothing on the page matches "{selector}"')
    covered: set[int] = set()
    for node in matches:
        if node.mem_id not in covered:
            covered.update(inner.mem_id for inner in node.traverse())
            yield node


def page_title(tree: LexborHTMLParser) -> str:
    title = tree.css_first("title")
    return " ".join(title.text().split()) if title else ""
