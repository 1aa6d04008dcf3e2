"""The part of a page that is tracked: its text, snippet, addresses and fingerprint."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from trapper.errors import RowFailure
from trapper.extract.content.addresses import IMAGES, Addresses
from trapper.extract.content.banners import consent_banners
from trapper.extract.content.blocks import Block, Choice, Outline, outline
from trapper.extract.content.markup import sanitised_html
from trapper.extract.content.phrases import between_phrases
from trapper.extract.content.stamps import steady_text
from trapper.extract.content.text import clean_text, printable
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
    """Each part is worked out when it is first asked for.

    `text` comes from `text_blocks`, and all else from `blocks`. They differ only where trapper
    chose the passage: it then also watches the captions, bylines and notes around the main text.
    """

    def __init__(
        self,
        page: Outline,
        blocks: list[Block],
        text_blocks: list[Block],
        addresses: Addresses,
        *,
        automatic: bool,
    ) -> None:
        self._page = page
        self._blocks = blocks
        self._text_blocks = text_blocks
        self._addresses = addresses
        self._automatic = automatic

    @cached_property
    def text(self) -> str:
        return clean_text(self._page.boxes, self._text_blocks)

    @cached_property
    def notes(self) -> str:
        """The watched words that `text` leaves out, a block a line, without ticking labels."""
        in_text = set(map(id, self._text_blocks))
        pairs = zip(self._blocks, self._steady_texts, strict=True)
        lines = [
            single_spaced(printable(line)) for block, line in pairs if id(block) not in in_text
        ]
        return "\n".join(filter(None, lines))

    @cached_property
    def snippet(self) -> str:
        return as_document(sanitised_html(self._page.boxes, self._blocks, self._addresses))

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
        words = "\n".join(map(_words_that_count, self._blocks, self._steady_texts))
        targets = [
            *self._links_in_order,
            *map(image_identity, self._images_in_order),
            *map(media_identity, self.media),
        ]
        return text_fingerprint(words, map(self._addresses.within_site, targets))

    @cached_property
    def page_hash(self) -> str:
        """Shows an edit outside the passage, when it was not the user who left that part out."""
        if not self._automatic:
            return ""
        return digest(" ".join([block.text for block in self._page.blocks if block.text]))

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
                if run.href and (url := self._addresses.link(run.href)) and urls[-1:] != [url]:
                    urls.append(url)
        return urls


def _words_that_count(block: Block, text: str) -> str:
    if block.is_row:  # the bars are markup, but an empty cell keeps the others in their columns
        return " ".join([cell.strip() or "|" for cell in text.split("|")])
    return text


def read_passage(tree: LexborHTMLParser, url: str | None, scope: Scope) -> Passage:
    """Find what `scope` asks for. The tree is left as it was."""
    selector = scope.selector.strip()
    page = outline(_selected(tree, selector)) if selector else page_outline(tree, scope.automatic)

    @cache
    def content() -> Choice:
        if selector or not page.blocks:
            everything = list(range(len(page.blocks)))
            return Choice(everything, everything)
        from trapper.extract.content.choice import main_content  # loads NumPy

        return main_content(page, page_title(tree), url or "")

    if (scope.opening + scope.middle + scope.closing).strip():
        blocks = text_blocks = between_phrases(page, scope, lambda: content().text)
    else:
        blocks = [page.blocks[index] for index in content().watched]
        text_blocks = [page.blocks[index] for index in content().text]
    return Passage(page, blocks, text_blocks, Addresses(tree, url), automatic=scope.automatic)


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
