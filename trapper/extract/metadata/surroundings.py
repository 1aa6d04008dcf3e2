"""What a reader sees around the headline, without what belongs to other pages or people."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from trapper.extract.metadata.nodes import Line, ancestors, hints, lines
from trapper.extract.metadata.page import Page
from trapper.extract.metadata.teasers import is_teaser

PROSE = 160  # a longer line is a paragraph
CLOSE_LINES = 6
MOST_MARKED = 40

_CONTENT_TAGS = ("article", "main")
_FOREIGN_TAGS = frozenset({"nav", "figcaption", "blockquote", "dialog", "del"})
_FOREIGN = re.compile(
    r"comment(?!ar[yi])|kommentar|related|recommend|sidebar|widget-area|popular|trending|recent"
    r"|latest|newsletter|cookie|testimonial|credit|copyright|reviews|navbar|navigation"
    r"|dropdown|menu|masthead|top-?bar|last-?post|current-?date|today|disqus|respond|site-footer"
    r"|wp.caption|image.caption|photo.caption"
    r"|quote|org/answer|org/review|swiper|carousel|slider|next|prev(?!iew)"
)
# Classes that say what an element has or is filed under, not what it is.
_NOT_ITS_ROLE = re.compile(r"\b(?:has|with|(?:category|tag|no|layout)[-_])\S*|sidebar-wrap")


class Surroundings:
    def __init__(self, page: Page, headline: LexborNode | None) -> None:
        self.page = page
        self.headline = headline
        self._spine = [headline, *ancestors(headline, 80)] if headline else []
        self._levels = {node.mem_id: level for level, node in enumerate(self._spine)}
        self._distances: dict[int, int | None] = {}
        self._cards: dict[int, bool] = {}
        self._below: list[Line] = []
        self._walk = lines(headline, 1000, _is_foreign) if headline else iter(())

    def below(self, count: int, paragraphs: int = 3) -> Iterator[Line]:
        """Yield up to `count` lines under the headline, ending early after some paragraphs."""
        known = self._below
        for index in range(count):
            if not paragraphs:
                return
            if index == len(known):
                if (line := next(self._walk, None)) is None:
                    return
                known.append(line)
            paragraphs -= len(known[index].text) > PROSE
            yield known[index]

    @cached_property
    def above(self) -> list[Line]:
        """The last few lines before the headline, in reading order."""
        if self.headline is None:
            return []
        return list(islice(lines(self.headline, 60, _is_foreign, backwards=True), 4))[::-1]

    def stretches(self) -> Iterator[list[Line]]:
        """Yield the runs of lines where a byline or date may be, the likeliest first."""
        if self.page.is_index:
            yield list(self.below(2))
            return
        yield list(self.below(CLOSE_LINES))
        yield self.above
        yield list(self.below(20))[CLOSE_LINES - 1 :]

    def marked(self, selector: str) -> Iterator[LexborNode]:
        """Yield the page's own elements that match, those closest to the headline first."""
        content = [node for node in self._spine if node.tag in _CONTENT_TAGS]
        within = content[-1] if content else self.page.tree.body
        if self.page.is_index or within is None:
            return
        found = [
            (distance, node)
            for node in within.css(selector)[:MOST_MARKED]
            if node.tag != "body"
            and node.mem_id not in self._levels
            and (distance := self._distance(node)) is not None
        ]
        found.sort(key=lambda pair: pair[0])
        # Of a run of posts or teasers only the first can be the page's own.
        kinds = set()
        for distance, node in found:
            if (kind := (distance, node.tag, node.attrs.get("class"))) not in kinds:
                kinds.add(kind)
                if not self._in_teaser(node):
                    yield node

    def owns(self, node: LexborNode) -> bool:
        """Tell whether `node` speaks of this page, and not of a comment, a teaser or the site."""
        return self._distance(node) is not None and not self._in_teaser(node)

    def _distance(self, node: LexborNode) -> int | None:
        """Count the levels from the headline up to an element that also holds `node`."""
        path: list[LexborNode] = []
        distance: int | None = len(self._spine)
        for step in (node, *ancestors(node)):
            if (key := step.mem_id) in self._distances:
                distance = self._distances[key]
                break
            if key in self._levels or (step.tag == "main" and not self._spine):
                distance = self._levels.get(key, 0)
                break
            path.append(step)
            if _is_foreign(step):
                distance = None
                break
        if distance and path and self._is_outside(path, distance):
            distance = None
        self._distances.update((step.mem_id, distance) for step in path)
        return distance

    def _is_outside(self, path: list[LexborNode], level: int) -> bool:
        """Tell whether a branch off the headline's ancestors is beside its article or before it."""
        inner = {node.tag for node in self._spine[:level]}
        outer = {node.tag for node in self._spine[level:]}
        if "article" in inner and any(node.tag in ("aside", "article") for node in path):
            return True
        if not outer.isdisjoint(_CONTENT_TAGS):
            return False
        # Before the content and its menu, a date is today's.
        content = self._spine[level - 1].mem_id
        past_menu = not inner.isdisjoint(_CONTENT_TAGS)
        sibling: LexborNode | None = path[-1]
        for _ in range(200):
            if sibling is None:
                break
            if sibling.mem_id == content:
                return past_menu
            past_menu = past_menu or sibling.tag in ("nav", "header")
            sibling = sibling.next
        return False

    def _in_teaser(self, node: LexborNode) -> bool:
        for above in (node, *ancestors(node, 5)):
            if (key := above.mem_id) in self._levels:
                break
            if key not in self._cards:
                self._cards[key] = is_teaser(above)
            if self._cards[key]:
                return True
        return False


def in_furniture(node: LexborNode) -> bool:
    """Tell whether `node` is in a menu, a side bar or the like."""
    return any(map(_is_foreign, (node, *ancestors(node, 3))))


def _is_foreign(node: LexborNode) -> bool:
    return node.tag in _FOREIGN_TAGS or _names_foreign(hints(node))


@lru_cache(maxsize=512)
def _names_foreign(names: str) -> bool:
    return bool(_FOREIGN.search(names) and _FOREIGN.search(_NOT_ITS_ROLE.sub("", names)))
