"""The title: the visible headline that the declared titles vouch for."""

import re

from selectolax.lexbor import LexborNode

from trapper.extract.metadata.page import Page
from trapper.extract.metadata.surroundings import visible_text
from trapper.extract.metadata.values import words

LONGEST_TITLE = 400
MOST_HEADINGS = 30

_SEPARATOR = re.compile(r"(\s[-–—|·•»«›>:/~]{1,2}\s|\s?[|｜]\s?)")


def find_title(page: Page) -> tuple[str, LexborNode | None]:
    """Return the title, and the element that shows it if there is one."""
    declared = [_without_site(page, title[:LONGEST_TITLE]) for title in _declared(page)]
    wanted = [set(words(title)) for title in declared]
    best, best_score = None, 0.0
    for node in page.tree.tags("h1")[:MOST_HEADINGS]:
        text = visible_text(node)
        own = set(words(text))
        if own and not page.is_site(text):
            score = max((2 * len(own & w) / (len(own) + len(w)) for w in wanted), default=1)
            if score > best_score:
                best, best_score = node, score
    if best is not None and best_score > 0.3:
        return visible_text(best), best
    return next(iter(declared), ""), None


def _declared(page: Page) -> list[str]:
    titles = (
        next(page.tags("citation_title"), ""),
        next(page.tags("og:title"), ""),
        next(page.graph.each(page.graph.works, "headline"), ""),
        next(page.tags("twitter:title", "dc.title", "dcterms.title", "headline", "title"), ""),
        page.title_tag,
    )
    return list(dict.fromkeys(filter(None, titles)))


def _without_site(page: Page, title: str) -> str:
    parts = _SEPARATOR.split(title)
    if len(parts) > 2 and page.is_site(parts[-1]):
        return "".join(parts[:-2])
    if len(parts) > 2 and page.is_site(parts[0]):
        return "".join(parts[2:])
    return title
