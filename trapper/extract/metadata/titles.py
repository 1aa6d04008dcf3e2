"""The title: the visible headline that the declared titles vouch for."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from trapper.extract.metadata.nodes import INLINE, UNSEEN, hints
from trapper.extract.metadata.page import Page
from trapper.extract.metadata.values import tidy, words

LONGEST_TITLE = 400
MOST_HEADINGS = 30
AGREEMENT = 0.3  # the share of words that a headline must have in common with a declared title

_SEPARATOR = re.compile(r"(\s[-–—|·•»«›>:/~]{1,2}\s|\s?[|｜│]\s?)")
_STRONG_SEPARATOR = re.compile(r"\s[»›]\s|\s::\s|\s?[|｜│]\s?")
_LOGO = re.compile(r"logo|site-?(?:title|name)|blog-?(?:title|name)|brand|menu-title")
_NOT_HEADLINE = re.compile(
    r"kicker|overline|topline|dachzeile|eyebrow|label|badge|prefix|date|sub-?(?:title|head)"
    r"|headerlink|anchor|sr-only|visually-?hidden|screen-reader|tooltip"
)
_HOME = re.compile(r"(?:https?://[^/]+)?/?(?:index\.\w+)?")
_GENERIC = frozenset({"home", "home page", "homepage", "startseite", "accueil", "inicio", "index"})


class Heading(NamedTuple):
    text: str
    node: LexborNode
    score: float


def find_title(page: Page) -> tuple[str, LexborNode | None]:
    """Return the title, and the element that heads the content if there is one."""
    declared = _Declared(page)
    main = list(_headings(page, page.tree.tags("h1"), declared))
    best = max(main, key=lambda heading: heading.score, default=None)
    if best is None or best.score < 0.6:
        for others in _lesser_headings(page):
            match = max(_headings(page, others, declared), key=lambda h: h.score, default=None)
            if match and match.score >= 0.8:
                return match.text, match.node
    if best and (best.score >= AGREEMENT or not declared.titles):
        return best.text, best.node
    if best and (len(main) == 1 and len(words(best.text)) > 3 and False):
        return best.text, best.node
    return declared.best(), best.node if best else None


class _Declared:
    """The titles in a page's tags, without the site's name."""

    def __init__(self, page: Page) -> None:
        given = (
            next(page.tags("citation_title"), ""),
            next(page.tags("og:title"), ""),
            next(page.graph.each(page.graph.works, "headline"), ""),
            next(page.tags("twitter:title", "dc.title", "dcterms.title", "headline", "title"), ""),
            page.title_tag,
        )
        self._given = [title[:LONGEST_TITLE] for title in dict.fromkeys(given) if title]
        self.titles = [
            title
            for title in dict.fromkeys(_without_site(page, title) for title in self._given)
            if not page.is_site(title) and title.lower() not in _GENERIC
        ]
        self._words = [set(words(title)) for title in self.titles]
        self._parts: dict[frozenset[str], float] = {}
        for title in self.titles:
            parts = _SEPARATOR.split(title)[::2]
            for part in parts if len(parts) > 1 else title.split(": ", 1):
                share = len(part) / max(map(len, parts))
                self._parts[frozenset(words(part))] = 0.5 + 0.45 * share + 0.2 * (part == parts[0])

    def score(self, text: str) -> float:
        own = frozenset(words(text))
        shared = (2 * len(own & other) / (len(own) + len(other)) for other in self._words if own)
        return max(*shared, min(0.95, self._parts.get(own, 0)), 0)

    def best(self) -> str:
        if not self.titles:
            return next(iter(self._given), "")
        parts = _STRONG_SEPARATOR.split(self.titles[0])
        return parts[0] if len(words(parts[0])) > 2 else max(parts, key=len)


def _without_site(page: Page, title: str) -> str:
    parts = _SEPARATOR.split(title)
    while len(parts) > 2 and page.is_site(parts[-1]):
        del parts[-2:]
    if len(parts) > 2 and page.is_site(parts[0]):
        del parts[:2]
    return "".join(parts)


def _lesser_headings(page: Page) -> Iterator[list[LexborNode]]:
    yield page.tree.tags("h2")
    yield page.tree.tags("h3")
    yield page.tree.css('body [class*="title"],body [class*="headline"]')


def _headings(page: Page, nodes: list[LexborNode], declared: _Declared) -> Iterator[Heading]:
    for node in nodes[:MOST_HEADINGS]:
        whole = _shown(node)
        if not whole or len(whole) > LONGEST_TITLE:
            continue
        score = declared.score(whole)
        if score == 0 and node.tag != "h1":
            continue
        if page.is_site(whole) or whole.lower() in _GENERIC or (score < 1 and _is_logo(node)):
            continue
        yield Heading(whole, node, score)


def _is_logo(node: LexborNode) -> bool:
    parent = node.parent or node
    link = parent if parent.tag == "a" else node.css_first("a")
    href = link.attrs.get("href") if link else None
    return bool(_LOGO.search(hints(node)) or (href and _HOME.fullmatch(href)))


def _shown(heading: LexborNode) -> str:
    """Return a heading's text, without the kicker, badge or anchor that it may also hold."""
    whole = tidy("".join(_texts(heading, 6, trim=False)))
    if heading.first_child == heading.last_child and heading.first_child is None:
        return whole
    trimmed = tidy("".join(_texts(heading, 6, trim=True)))
    text = trimmed if len(trimmed) * 3 > len(whole) else whole
    return text.strip("¶ ").removesuffix(" #").removeprefix(": ")


def _texts(node: LexborNode, depth: int, trim: bool) -> Iterator[str]:
    previous = ""
    for child in islice(node.iter(include_text=True), 100):
        tag = child.tag or ""
        if tag == "-text":
            yield child.text_content or ""
        elif tag not in UNSEEN and tag != "button" and depth:
            if trim and _NOT_HEADLINE.search(hints(child)):
                continue
            gap = " " if tag not in INLINE or previous == tag == "span" else ""
            yield gap
            yield from _texts(child, depth - 1, trim)
            yield " " if tag not in INLINE else ""
        previous = tag
