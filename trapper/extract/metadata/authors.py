"""Who wrote the page."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest

from selectolax.lexbor import LexborNode

from trapper.extract.metadata.dates import find_dates
from trapper.extract.metadata.names import OPENER, PROFILE_LINK, declared_names, written_names
from trapper.extract.metadata.nodes import Line, Piece, ancestors, hints, is_small, lines_within
from trapper.extract.metadata.page import Page
from trapper.extract.metadata.surroundings import PROSE, Surroundings
from trapper.extract.metadata.values import letters

AUTHOR_TAGS = (
    "author", "article:author", "dc.creator", "dcterms.creator", "parsely-author",
    "sailthru.author", "byl", "byline", "og:article:author", "og:author", "article:author_name",
    "authors", "dc.contributor", "creator",
)  # fmt: skip

_MARKED = (
    '[class*="author" i],[class*="byline" i],[class*="autor" i],[rel~="author"],'
    '[itemprop~="author"],[class*="username"],[class*="user-name" i],a[href*="/author/"]'
)
_BY_WITHIN = re.compile(r"(?:^|\s)(?:by|von|par|por|door|przez|oleh)(?::?\s|:?$)", re.IGNORECASE)
_OTHER_CREDIT = re.compile(
    r"©|photo|foto|image|bild|illustrat|review|edited|check|powered|sponsor|present|design|translat"
    r"|sort|filter|shop|browse|trusted|used|sold|music|inspired|approved"
    r"|updated by|last (?:post|repl)",
    re.IGNORECASE,
)
_NOT_A_PERSON = re.compile(r"categor|authori[tzs]|date|time|desc|role|job|position|social|review")
_WRITTEN = re.compile(r"\b(?:written|posted|published)\b", re.IGNORECASE)
_TOPIC = re.compile(r"/(?:categor(?:y|ies)|kategorie|rubri[ck]a?|section|tags?|topics?)/")
_FIRM = re.compile(r"\b(?:GmbH|AG|Inc|Ltd|LLC)\b")
_JOINER = re.compile(r"[,&]|,? ?(?:and|und|et|y|e|и)")


def find_author(page: Page, surroundings: Surroundings) -> str:
    """Return the authors' names joined by "; ". The site's own name is the last resort."""
    site: list[str] = []
    for names in _candidates(page, surroundings):
        if people := [name for name in names if not (page.is_site(name) or _FIRM.search(name))]:
            return "; ".join(people)
        site = site or names
    return "; ".join(site)


def _candidates(page: Page, surroundings: Surroundings) -> Iterator[list[str]]:
    yield declared_names(page.tag_values("citation_author"), one_each=True)
    for work in page.graph.works:
        yield declared_names(page.graph.values(work, "author"))
    for key in AUTHOR_TAGS:
        if values := page.tag_values(key):
            yield declared_names(values)
    for rank, stretch in enumerate(surroundings.stretches()):
        for line, following in zip_longest(stretch, stretch[1:]):
            names = _introduced(line, following) if len(line.text) <= PROSE else []
            if not names and rank < 2 and len(line.text) <= PROSE // 2:
                names = _profiled(page, line)
            if names and surroundings.owns(line.pieces[0].element):
                yield names
    for node in surroundings.marked(_MARKED):
        if names := _marked_names(node):
            names += (name for other in _siblings_alike(node) for name in _marked_names(other))
            yield list(dict.fromkeys(names))
    for key in ("twitter:label1", "twitter:label2"):
        if OPENER.fullmatch(next(page.tags(key), "")):
            yield declared_names(page.tags(key.replace("label", "data")))


def _introduced(line: Line, following: Line | None) -> list[str]:
    """Return the names after "By" or the like."""
    before = ""
    for index, piece in enumerate(line.pieces):
        opener = OPENER.match(piece.text)
        if opener and before[-1:] and before[-2].islower() and len(before) > 60:
            return []  # the middle of a sentence
        if opener and opener[0].strip().lower() in ("di", "da", "de", "av", "af", "text"):
            opener = opener if opener.end() == len(piece.text) and not index else None
        if not opener and (opener := _BY_WITHIN.search(piece.text)):
            lead = before + piece.text[: opener.start()]
            if letters(lead) and not (_WRITTEN.search(lead) or next(find_dates(lead), None)):
                opener = None
        if opener and not _OTHER_CREDIT.search((before + piece.text[: opener.end()])[-25:]):
            rest = line.pieces[index + 1 :]
            if text := piece.text[opener.end() :]:
                rest.insert(0, Piece(text, piece.element))
            if not rest and following and not index:
                rest = following.pieces
            return _leading_names(rest)
        before += piece.text + " "
    return []


def _profiled(page: Page, line: Line) -> list[str]:
    """Return the names that link to a writer's profile."""
    for index, piece in enumerate(line.pieces):
        for node in (piece.element, *ancestors(piece.element, 2)):
            href = node.attrs.sget("href") if node.tag == "a" else ""
            if PROFILE_LINK.search(href) and ("//" not in href or page.host in href):
                return (
                    [] if _OTHER_CREDIT.search(line.text) else _leading_names(line.pieces[index:])
                )
    return []


def _leading_names(pieces: list[Piece]) -> list[str]:
    """Read names for as long as commas or "and" lead from one piece to the next."""
    names: list[str] = []
    expected = True
    for piece in pieces:
        if _JOINER.fullmatch(piece.text):
            expected = True
        elif (
            expected
            and not _is_topic(piece.element)
            and (found := written_names(piece.text, linked=_is_profile(piece.element)))
        ):
            if names and (piece.element.tag != pieces[0].element.tag or " " not in found[0]):
                break
            names += found
            expected = False
        else:
            break
    return list(dict.fromkeys(names))


def _is_topic(element: LexborNode) -> bool:
    return element.tag == "a" and bool(_TOPIC.search(element.attrs.sget("href")))


def _is_profile(element: LexborNode) -> bool:
    names = hints(element)
    return element.tag == "a" or "author" in names or "name" in names or "fn" in names.split()


def _siblings_alike(node: LexborNode) -> Iterator[LexborNode]:
    """Yield the co-authors' elements: those beside `node` that are marked just as it is."""
    kind = (node.tag, hints(node), node.attrs.get("rel"))
    if node.tag in ("a", "span", "li") and node.parent and (kind[1] or kind[2]):
        for sibling in islice(node.parent.iter(), 30):
            alike = sibling.tag == node.tag and kind[1:] == (
                hints(sibling),
                sibling.attrs.get("rel"),
            )
            if alike and sibling.mem_id != node.mem_id:
                yield sibling


def _marked_names(node: LexborNode) -> list[str]:
    if node.tag == "meta" or _NOT_A_PERSON.search(hints(node)) or not is_small(node):
        return []
    if named := node.css_first('[itemprop="name"][content]'):
        return declared_names([named.attrs.sget("content")])
    shown = lines_within(node.css_first('[itemprop="name"],.fn,[class*="name"]') or node)
    for line, following in zip_longest(shown[:3], shown[1:3]):
        if names := _introduced(line, following):
            return names
    if not shown or _OTHER_CREDIT.search(shown[0].text[:25]) or len(shown[0].text) > PROSE:
        return []
    if _NOT_A_PERSON.search(hints(shown[0].pieces[0].element)):
        return []
    return _leading_names(shown[0].pieces)
