"""What a reader sees around the headline, without what belongs to other pages or people."""

import re
from collections.abc import Iterator
from functools import cached_property

from selectolax.lexbor import LexborNode

from trapper.extract.metadata.nodes import Line, ancestors, hints, lines
from trapper.extract.metadata.page import Page

PROSE = 160  # a longer line is a paragraph
MOST_MARKED = 40

_FOREIGN_TAGS = frozenset({"nav", "figcaption", "blockquote", "dialog", "del"})
_FOREIGN = re.compile(
    r"(?<!has-)(?<!with-)(?<!no-)(?:comment(?!ary)|kommentar|related|recommend|sidebar|teaser"
    r"|popular|trending|recent|latest|newsletter|cookie|testimonial|caption|credit|copyright"
    r"|reviews|navbar|navigation|dropdown|menu|masthead|topbar|top-bar|lastpost|current-?date"
    r"|today|disqus|respond|site-footer|more-|-more|next|prev(?!iew))"
)
_CONTENT_CLASS = re.compile(r"\b(?:category|tag)-\S+")
_HEADINGS = "h2 a[href],h3 a[href],h4 a[href],a[href] h2,a[href] h3,a[href] h4"


class Surroundings:
    def __init__(self, page: Page, headline: LexborNode | None) -> None:
        self.page = page
        self.headline = headline
        above = [headline, *ancestors(headline, 80)] if headline else []
        self._levels = {node.mem_id: level for level, node in enumerate(above)}
        self._distances: dict[int, int | None] = {}

    @cached_property
    def nearby(self) -> list[Line]:
        """The short lines under the headline, up to the text itself, then those just above it."""
        if self.headline is None:
            return []
        below, paragraphs = [], 0
        for line in lines(self.headline, 400, _is_foreign):
            if len(line.text) <= PROSE:
                below.append(line)
            else:
                paragraphs += 1
            if paragraphs > 2 or len(below) >= 20:
                break
        walk = lines(self.headline, 80, _is_foreign, backwards=True)
        above = [line for line, _ in zip(walk, range(5), strict=False) if len(line.text) <= PROSE]
        return below[:6] + above + below[6:]

    def marked(self, selector: str) -> Iterator[LexborNode]:
        """Yield the page's own elements that match, those closest to the headline first."""
        found = []
        for node in (self.page.tree.body or self.page.tree).css(selector)[:MOST_MARKED]:
            distance = self.distance(node)
            if distance is not None and node.mem_id not in self._levels and node.tag != "body":
                found.append((distance, node))
        found.sort(key=lambda pair: pair[0])
        return (node for _, node in found if not self.in_teaser(node))

    def owns(self, node: LexborNode) -> bool:
        return self.distance(node) is not None and not self.in_teaser(node)

    def distance(self, node: LexborNode) -> int | None:
        """Count the levels from the headline up to an element that also holds `node`.

        Return None if `node` is in a comment, a menu, a side bar or the like.
        """
        path = []
        distance: int | None = len(self._levels)
        for step in (node, *ancestors(node)):
            key = step.mem_id
            if key in self._levels or key in self._distances:
                distance = self._levels.get(key, self._distances.get(key))
                break
            path.append(key)
            if _is_foreign(step):
                distance = None
                break
        self._distances.update(dict.fromkeys(path, distance))
        return distance

    def in_teaser(self, node: LexborNode) -> bool:
        """Tell whether `node` is on a card that links to another page by its heading."""
        for above in ancestors(node, 4):
            if above.mem_id in self._levels:
                break
            for link in above.css(_HEADINGS)[:1]:
                if len(link.text().split()) > 3:
                    return True
        return False


def _is_foreign(node: LexborNode) -> bool:
    if node.tag in _FOREIGN_TAGS:
        return True
    names = hints(node)
    return bool(_FOREIGN.search(names) and _FOREIGN.search(_CONTENT_CLASS.sub("", names)))
