"""The title: the visible headline that the declared titles vouch for."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from trapper.extract.metadata.nodes import INLINE, UNSEEN, ancestors, hints, is_small, lines_within
from trapper.extract.metadata.page import Page
from trapper.extract.metadata.surroundings import in_furniture
from trapper.extract.metadata.values import tidy, words

LONGEST_TITLE = 400
MOST_HEADINGS = 30
# How far a heading's words agree with a declared title's, from 0 to 1.
FAINT, FAIR, STRONG = 0.3, 0.6, 0.8

_SEPARATOR = re.compile(r"(\s[-–—|·•»«›>:/~]{1,2}(?:\s|$)|\s?[|｜│]\s?)")
# Chinese sites put their name after a bare hyphen or underscore.
_CHINESE_SITE = re.compile(r"(?:[-_][\u3400-\u9fff]{1,8}(?:[网網报報社]|新[闻聞]|博客|频道)){1,3}$")
_BAR = re.compile(r"\s[»›]\s|\s::\s|\s?[|｜│]\s?")
_LOGO = re.compile(r"logo|site-?(?:title|name)|blog-?name|(?:^|\s)brand|menu-title|widget-title")
_NOT_HEADLINE = re.compile(
    r"kicker|overline|topline|dachzeile|eyebrow|\blabel|badge|prefix|\bdate|sub-?(?:title|head)"
    r"|supertitle|headerlink|sr-only|visually-?hidden|screen-reader|tooltip"
)
_NAMED_HEADLINE = re.compile(r"title|headline")
_SPACE_BEFORE_STOP = re.compile(r" (?=[.,](?: |$))")
_HOME = re.compile(r"(?:https?://[^/]+)?/?(?:index\.\w+)?")
_GENERIC = frozenset({"home", "home page", "homepage", "startseite", "accueil", "inicio", "index"})


class Heading(NamedTuple):
    text: str
    node: LexborNode
    score: float


def find_title(page: Page) -> tuple[str, LexborNode | None]:
    """Return the title, and the element that heads the content if there is one."""
    declared = _Declared(page)
    main = list(_headings(page, page.main_headings, declared))
    best = _best(main)
    # In "Blog » Headline", an h1 with the short part names the blog if it links or comes late.
    doubtful = (
        best and 0 < declared.share(best.text) < 1 and (best is not main[0] or _has_link(best))
    )
    if best is None or best.score < FAIR or doubtful:
        lesser = _best_lesser(page, declared)
        if lesser and (best is None or lesser.score >= max(STRONG, best.score + 0.01)):
            return lesser.text, lesser.node
    if best and _outranks_tags(page, declared, best, alone=len(main) == 1):
        return best.text, best.node
    only = None if best or declared.given_by_tags else _only_subheading(page, declared)
    if only and (only.score or not declared.titles):
        return only.text, only.node
    return declared.best(), best.node if best else _plain_headline(page, declared)


def _outranks_tags(page: Page, declared: _Declared, heading: Heading, alone: bool) -> bool:
    """Tell a headline from a slogan or a section's name, which the declared title beats."""
    if heading.score == 1 or not declared.given:
        return True
    signs = (
        2 * bool(page.graph.articles)
        + (next(page.tags("og:type"), "") == "article")
        + bool(_NAMED_HEADLINE.search(hints(heading.node)))
        + any(above.tag == "article" for above in ancestors(heading.node))
        + declared.includes(heading.text)
        - (not alone)
    )
    if page.is_home and declared.titles:
        return signs > 2
    if declared.share(heading.text) >= 1:
        return True
    # <title> is often the site's or a section's, while the other tags are written for the page.
    if heading.score < FAINT:
        return alone and bool(not declared.given_by_tags or page.graph.articles)
    return signs >= 2 or not declared.given_by_tags or bool(_SEPARATOR.search(declared.titles[0]))


def _only_subheading(page: Page, declared: _Declared) -> Heading | None:
    nodes = [node for node in page.tree.tags("h2")[:MOST_HEADINGS] if not in_furniture(node)]
    if len(nodes) == 1 and is_small(nodes[0]) and 0 < len(text := _shown(nodes[0])) < LONGEST_TITLE:
        return Heading(text, nodes[0], declared.score(text))
    return None


class _Declared:
    """The titles in a page's tags, without the site's name."""

    def __init__(self, page: Page) -> None:
        tagged = (
            next(page.tags("citation_title"), ""),
            next(page.tags("og:title"), ""),
            next(page.graph.each(page.graph.works, "headline"), ""),
            next(
                page.tags(
                    "twitter:title", "dc.title", "dcterms.title", "headline", "title", "name"
                ),
                "",
            ),
        )
        self.given = [t[:LONGEST_TITLE] for t in dict.fromkeys((*tagged, page.title_tag)) if t]
        self.titles = [
            title
            for title in dict.fromkeys(_without_site(page, title) for title in self.given)
            if (page.is_home or not page.is_site(title)) and title.lower() not in _GENERIC
        ]
        self.given_by_tags = any(tagged) and bool(self.titles)
        self._is_home = page.is_home
        self._words = [set(words(title)) for title in self.titles]
        # Each part of "Section - Headline", with its length as a share of the longest part's
        # or of half the title.
        self._parts: dict[frozenset[str], float] = {}
        for title in self.titles:
            parts = _SEPARATOR.split(title)[::2]
            parts = parts if len(parts) > 1 else title.split(": ", 1)
            longest = max(1, *map(len, parts))
            for part in parts if len(parts) > 1 else ():
                self._parts[frozenset(words(part))] = len(part) / max(longest, len(title) / 2)

    def score(self, text: str) -> float:
        if not (own := frozenset(words(text))):
            return 0
        shared = (2 * len(own & other) / (len(own) + len(other)) for other in self._words)
        return max([*shared, 0.55 + 0.4 * self._parts[own] if own in self._parts else 0])

    def includes(self, text: str) -> bool:
        own = set(words(text))
        return any(own <= other for other in self._words)

    def share(self, text: str) -> float:
        """1 for the main part of "Section - Headline", less for another part, else 0."""
        return self._parts.get(frozenset(words(text)), 0)

    def best(self) -> str:
        if not self.titles:
            return next(iter(self.given), "")
        if self._is_home:
            return self.titles[0]
        parts = _BAR.split(self.titles[0])
        return parts[0] if len(words(parts[0])) > 2 else max(parts, key=len)


def _without_site(page: Page, title: str) -> str:
    parts = _SEPARATOR.split(_CHINESE_SITE.sub("", title))
    if len(parts) > 2 and parts[0].lower() in _GENERIC:
        del parts[:2]
    while len(parts) > 2 and _names_site(page, parts[-1]):
        del parts[-2:]
    # A home page is about the site.
    if len(parts) > 2 and page.is_site(parts[0]) and not page.is_home:
        del parts[:2]
    return "".join(parts)


def _names_site(page: Page, part: str) -> bool:
    return all(word in page.host for word in words(part) if word != "s") or page.is_site(part)


def _lesser_headings(page: Page) -> Iterator[list[LexborNode]]:
    yield page.tree.tags("h2")
    yield page.tree.tags("h3")
    if page.tree.body:
        yield page.tree.body.css('[class*="title"],[class*="headline"]')


def _best_lesser(page: Page, declared: _Declared) -> Heading | None:
    found: list[Heading] = []
    for nodes in _lesser_headings(page):
        found += (
            heading
            for heading in _headings(page, nodes, declared)
            if (heading.score >= STRONG or declared.includes(heading.text))
            and not in_furniture(heading.node)
        )
        if any(heading.score >= STRONG for heading in found):
            break
    return _best(found)


def _plain_headline(page: Page, declared: _Declared) -> LexborNode | None:
    """Find the title on a page that marks no headings."""
    for line in lines_within(page.tree.body, 600) if page.tree.body else ():
        element = line.pieces[-1].element
        if declared.score(line.text[:LONGEST_TITLE]) >= STRONG and not in_furniture(element):
            return element
    return None


def _has_link(heading: Heading) -> bool:
    return heading.node.css_first("a") is not None


def _best(headings: list[Heading]) -> Heading | None:
    top = max((heading.score for heading in headings), default=0)
    tied = [heading for heading in headings if heading.score == top]
    own = (heading for heading in tied if len(tied) == 1 or not in_furniture(heading.node))
    return next(own, tied[0] if tied else None)


def _headings(page: Page, nodes: list[LexborNode], declared: _Declared) -> Iterator[Heading]:
    for node in nodes[:MOST_HEADINGS]:
        text = _shown(node) if is_small(node) else ""
        if not text or len(text) > LONGEST_TITLE or text.lower() in _GENERIC:
            continue
        score = declared.score(text)
        if (score < FAIR and node.tag != "h1") or page.is_site(text):
            continue
        if "breadcrumb" in hints(node) or (score < 1 and _is_logo(node)):
            continue
        if (rest := _after_kicker(node, text)) and declared.score(rest) >= STRONG:
            text, score = rest, max(score, declared.score(rest))
        if score < 1:
            # A kicker, a subtitle or the site's name may share the element with the headline.
            for part in _heading_parts(node, text):
                if 3 * len(part) > len(text) and declared.score(part) == 1:
                    text, score = part, 1
                    break
        yield Heading(text, node, score)


def _heading_parts(node: LexborNode, text: str) -> Iterator[str]:
    yield text.rpartition(" | ")[0]
    yield tidy(node.text(deep=False)).lstrip(": ")
    yield from map(_shown, node.css("span,div,a,strong")[:6])


def _after_kicker(node: LexborNode, text: str) -> str:
    """Return the second part of a heading that is two elements and nothing else, or ""."""
    parts = [part for part in map(_shown, islice(node.iter(), 4)) if words(part)]
    if len(parts) == 2 and words(" ".join(parts)) == words(text) and 3 * len(parts[1]) > len(text):
        return parts[1]
    return ""


def _is_logo(node: LexborNode) -> bool:
    parent = node.parent or node
    link = parent if parent.tag == "a" else node.css_first("a")
    href = link.attrs.get("href") if link else None
    return bool(_LOGO.search(hints(node)) or (href and _HOME.fullmatch(href)))


def _shown(heading: LexborNode) -> str:
    """Return a heading's text, without the kicker, badge or anchor that it may also hold."""
    first = heading.first_child
    if first is None or (first.next is None and first.tag == "-text"):
        return tidy(heading.text())
    pieces = list(islice(_texts(heading, 6, aside=False), 200))
    whole = tidy("".join(text for text, _ in pieces))
    trimmed = tidy("".join(text for text, aside in pieces if not aside))
    text = trimmed if len(trimmed) * 3 > len(whole) else whole
    # Layouts for two screen sizes may each have a copy.
    if len(text) > 20 and (repeat := f"{text} {text}".find(text, 1)) < len(text):
        text = text[: repeat - 1]
    text = _SPACE_BEFORE_STOP.sub("", text)
    return text.strip("¶ ").removesuffix(" #").lstrip(":–— ")


def _texts(node: LexborNode, depth: int, aside: bool) -> Iterator[tuple[str, bool]]:
    previous = ""
    for child in islice(node.iter(include_text=True), 100):
        tag = child.tag or ""
        if tag == "-text":
            yield child.text_content or "", aside
        elif tag not in UNSEEN and tag != "button" and depth:
            apart = tag not in INLINE
            yield " " if apart or previous == tag == "span" else "", False
            yield from _texts(child, depth - 1, aside or bool(_NOT_HEADLINE.search(hints(child))))
            yield " " if apart else "", False
        previous = tag
