"""When the page was published and last changed."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import NamedTuple
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from trapper.extract.metadata.dates import find_dates, iso_date
from trapper.extract.metadata.nodes import Line, hints, lines_within
from trapper.extract.metadata.page import Page
from trapper.extract.metadata.surroundings import CLOSE_LINES, PROSE, Surroundings

PUBLISHED_TAGS = (
    "datepublished", "citation_publication_date", "citation_date", "citation_online_date",
    "dcterms.issued", "dc.date.issued", "dc.date", "dcterms.date", "dcterms.created",
    "dc.date.created", "date", "datecreated", "sailthru.date",
)  # fmt: skip
MODIFIED_TAGS = (
    "article:modified_time", "datemodified", "og:updated_time", "dcterms.modified",
    "dc.date.modified",
)  # fmt: skip

DATELINE = 50

_PUBLISHED_KEY = re.compile(r"publi(?:sh|cation)(?!er)|pub[-_]?date|creat(?:ed|ion)|release_?date")
_MODIFIED_KEY = re.compile(r"modified|updated|revised")
_MARKED = (
    'time,[class*="date" i],[class*="datum" i],[class*="publish" i],[class*="posted" i],'
    '[class*="time"],[class*="meta"],[class*="byline"],[itemprop^="date"],[id*="date" i]'
)
_UPDATE = re.compile(
    r"updat|modif|edited|revis|reviewed|aktualis|geändert|änderung|bearbeitet|\bstand\b|mis à jour"
    r"|actualiz|atualiz|aggiorn|bijgewerkt|aktualiz|uppdater|güncel|обновл|оновл|更新|수정|تحديث",
    re.IGNORECASE,
)
_PUBLISHED = re.compile(
    r"publi[sécz]|posted|created|written|\bdat(?:e|um)\b|veröffentlicht|erschienen|erstellt"
    r"|pubblicat|gepubliceerd|opublikow|опубликов|发布|發布|公開|投稿|입력",
    re.IGNORECASE,
)
_NOT_PUBLISHED = re.compile(
    r"join|regist|member since|dabei seit|mitglied seit|beigetreten|expir|deadline|until|\bbis\b|born"
    r"|event|deliver|today|heute|accessed|retrieved|abgerufen|valid|\bends\b",
    re.IGNORECASE,
)
_AFTER_DATELINE = re.compile(r"\s?[-–—|:/]\s")
_URL_DAY = re.compile(
    r"(?<![\da-z])((?:19|20)\d\d)(?:([-/_])(\d\d?|[a-z]{3})\2(\d\d?)|(\d\d)(\d\d))(?![\da-z])"
)


class Dated(NamedTuple):
    value: str
    update: bool


def page_dates(page: Page, surroundings: Surroundings) -> tuple[str, str]:
    """Return when the page was published and when it was modified, in ISO 8601 or as ""."""
    published = _first(page, _declared_published(page))
    modified = _first(page, _declared_modified(page))
    if published:
        return _corrected(page, surroundings, published), modified
    updated = ""
    for found in _visible(page, surroundings):
        if _has_passed(found.value):
            if not found.update:
                return found.value, modified or updated
            updated = updated or found.value
    # A page that shows "Updated ..." and nothing else is dated, and cited, by that day.
    return updated, modified or updated


def _corrected(page: Page, surroundings: Surroundings, declared: str) -> str:
    """Prefer an earlier date under the headline: tags often hold a rebuild's date, or UTC's."""
    for line in surroundings.below(CLOSE_LINES):
        for found in _in_line(page, line) if len(line.text) < DATELINE else ():
            earlier = not found.update and found.value[:10] < declared[:10]
            return (
                found.value if earlier and surroundings.owns(line.pieces[0].element) else declared
            )
    return declared


def _first(page: Page, values: Iterable[str]) -> str:
    dates = (iso_date(value, page.date_language) for value in values)
    return next(filter(None, dates), "")


def _has_passed(value: str) -> bool:
    return value[:10] <= (date.today() + timedelta(days=1)).isoformat()


def _declared_published(page: Page) -> Iterator[str]:
    yield from page.graph.each(page.graph.articles[:3], "datePublished")
    yield from page.tags("article:published_time")
    yield from page.graph.each(page.graph.works, "datePublished")
    yield from page.tags(*PUBLISHED_TAGS)
    yield from page.tags(*filter(_PUBLISHED_KEY.search, page.tag_keys()))
    yield from page.graph.each(page.graph.works, "dateCreated")
    if "video" in next(page.tags("og:type"), ""):
        yield from page.graph.each(page.graph.media, "uploadDate")
        yield from page.tags("uploaddate", "og:video:release_date")


def _declared_modified(page: Page) -> Iterator[str]:
    yield from page.graph.each(page.graph.works, "dateModified")
    yield from page.tags(*MODIFIED_TAGS)
    yield from page.tags(*filter(_MODIFIED_KEY.search, page.tag_keys()))


def _visible(page: Page, surroundings: Surroundings) -> Iterator[Dated]:
    for node in surroundings.marked('[itemprop~="datePublished"]'):
        yield from _in_element(page, node)
    for stretch in surroundings.stretches():
        for line in stretch:
            for found in _in_line(page, line):
                if surroundings.owns(line.pieces[0].element):
                    yield found
    if day := _url_day(page):
        yield Dated(day, False)
    for node in surroundings.marked(_MARKED):
        yield from _in_element(page, node)
    if not page.is_index:
        yield from _sign_off(page, surroundings)


def _sign_off(page: Page, surroundings: Surroundings) -> list[Dated]:
    """Return the date that stands alone or labelled further down, unless it is one of a list."""
    found: dict[str, Dated] = {}
    for line in surroundings.below(200, paragraphs=200):
        if len(line.text) < 100 and (
            first := next(find_dates(line.text, page.date_language), None)
        ):
            before, after = line.text[: first.start], line.text[first.end :]
            labelled = _PUBLISHED.search(before) or _UPDATE.search(before)
            if (labelled or len(before + after) < 12) and surroundings.owns(line.pieces[0].element):
                found.update((dated.value[:10], dated) for dated in _in_line(page, line))
    return list(found.values()) if sum(not dated.update for dated in found.values()) < 2 else []


def _in_element(page: Page, node: LexborNode) -> Iterator[Dated]:
    if _NOT_PUBLISHED.search(hints(node)):
        return
    shown = lines_within(node, 60)[:6]
    for line in shown:
        if len(line.text) <= PROSE:
            yield from _in_line(page, line)
    if not shown and (value := _machine_date(page, node)):
        yield Dated(value, _marks_update(node))


def _in_line(page: Page, line: Line) -> Iterator[Dated]:
    if len(line.text) > PROSE:
        # A paragraph's dates are those of its story, unless one opens it: "5.3.2025 - The board".
        for day, start, end in find_dates(line.text[:50], page.date_language):
            if day and not start and _AFTER_DATELINE.match(line.text, end):
                yield Dated(day, False)
        return
    before = ""
    for piece in line.pieces:
        if value := _machine_date(page, piece.element):
            label = (before + piece.text)[-50:]
            if not _NOT_PUBLISHED.search(label):
                yield Dated(value, bool(_UPDATE.search(label)) or _marks_update(piece.element))
            return
        before += piece.text + " "
    text, position = line.text, 0
    for day, start, end in find_dates(text, page.date_language):
        label = text[max(position, start - 35) : start]
        if day and not _NOT_PUBLISHED.search(label):
            yield Dated(day, bool(_UPDATE.search(label)))
        position = end


def _machine_date(page: Page, node: LexborNode) -> str:
    attributes = node.attributes
    keys = ("datetime", "content", "data-time", "data-timestamp", "data-date", "title")
    return _first(page, filter(None, map(attributes.get, keys)))


def _marks_update(node: LexborNode) -> bool:
    names = hints(node) + hints(node.parent or node)
    return "modified" in names and "publish" not in names


def _url_day(page: Page) -> str:
    if match := _URL_DAY.search(urlsplit(page.address).path.lower()):
        return iso_date(f"{match[1]}-{match[3] or match[5]}-{match[4] or match[6]}")
    return ""
