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
from trapper.extract.metadata.values import letters

PUBLISHED_TAGS = (
    "datepublished", "citation_publication_date", "citation_date", "citation_online_date",
    "dcterms.issued", "dc.date.issued", "dc.date", "dcterms.date", "dcterms.created",
    "dc.date.created", "date", "datecreated", "sailthru.date",
)  # fmt: skip
MODIFIED_TAGS = (
    "article:modified_time", "datemodified", "og:updated_time", "dcterms.modified",
    "dc.date.modified",
)  # fmt: skip
DATELINE = 100  # the longest line that can be there only to give a date
FIRST_WEB_YEAR = "1993"  # an older date in a page's text is its subject's

_PUBLISHED_KEY = re.compile(r"(?<!un)publi(?:sh|cation)(?!er)|pub[-_]?date|creat(?:ed|ion)")
_MODIFIED_KEY = re.compile(r"modified|updated|revised")
_YEAR_OR_MONTH = re.compile(r"(1[5-9]\d\d|20\d\d)(?:[-/](0?[1-9]|1[0-2]))?")
_MARKED = (
    'time,[class*="date" i],[class*="datum"],[class*="publish"],[class*="posted"],'
    '[class*="time"],[class*="meta"],[class*="byline"],[itemprop^="date"],[id*="date"]'
)
_MACHINE_KEYS = ("datetime", "content", "data-time", "data-timestamp", "data-date", "title")
_UPDATED = re.compile(
    r"updat|modif|edited|revis|reviewed|aktualis|geändert|änderung|bearbeitet|\bstand\b|mis à jour"
    r"|actualiz|atualiz|aggiorn|bijgewerkt|aktualiz|uppdater|güncel|обновл|оновл|更新|수정|تحديث"
)
_PUBLISHED = re.compile(
    r"publi[sécz]|posted|created|written|\bdat(?:e|um)\b|veröffentlicht|erschienen|erstellt"
    r"|pubblicat|gepubliceerd|opublikow|опубликов|发布|發布|公開|投稿|입력"
)
_OTHER_OCCASION = re.compile(
    r"\b(?:joined|join.?date|regist|member since|dabei seit|mitglied seit|beigetreten|expir"
    r"|deadline|until|bis\b|born\b|birth|died|founded|event.?date|deliver|today|heute|accessed"
    r"|retrieved|abgerufen|valid\b|ends\b|due\b|closing|copyright)|©"
)
_AFTER_DATELINE = re.compile(r"\s?[-–—|:/]\s")
_CLOCK = re.compile(r"\d\d?[:.h]\d\d.*")
_URL_DAY = re.compile(
    r"(?<![\da-z])(199\d|20\d\d)(?:([-/_])(\d\d?|[a-z]{3})\2(\d\d?)|(\d\d)(\d\d))(?![\da-z])"
)


class Dated(NamedTuple):
    value: str
    update: bool = False
    plain: bool = True  # it stands alone, is marked up as a date, or is labelled as the page's


def page_dates(page: Page, surroundings: Surroundings) -> tuple[str, str]:
    """Return when the page was published and when it was modified, in ISO 8601 or as ""."""
    close = surroundings.below(CLOSE_LINES, paragraphs=2)
    shown = list(filter(_is_possible, _in_lines(page, surroundings, close)))
    updated = next((found.value for found in shown if found.update), "")
    if published := _first(page, _declared_published(page)):
        # Tags often hold the day of a rebuild, or the day in UTC.
        if shown and shown[0].plain and not shown[0].update:
            published = min(published, shown[0].value, key=lambda value: value[:10])
    else:
        published = _year_or_month(page)
        for found in filter(_is_possible, _visible(page, surroundings)):
            if found.update:
                updated = updated or found.value
            elif found.value.startswith(published):
                published = found.value
                break
    # A page that shows "Updated ..." and no other date is cited by that day.
    return published or updated, _first(page, _declared_modified(page)) or updated


def _year_or_month(page: Page) -> str:
    for match in filter(None, map(_YEAR_OR_MONTH.fullmatch, _declared_published(page))):
        return match[1] + (f"-{int(match[2]):02}" if match[2] else "")
    return ""


def _first(page: Page, values: Iterable[str]) -> str:
    dates = (iso_date(value, page.date_language) for value in values)
    return next(filter(None, dates), "")


def _is_possible(found: Dated) -> bool:
    return FIRST_WEB_YEAR < found.value[:10] <= (date.today() + timedelta(days=1)).isoformat()


def _declared_published(page: Page) -> Iterator[str]:
    yield from page.graph.each(page.graph.articles, "datePublished")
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
        yield from _in_element(page, surroundings, node)
    for stretch in surroundings.stretches():
        yield from _in_lines(page, surroundings, stretch)
    if match := _URL_DAY.search(urlsplit(page.address).path.lower()):
        yield Dated(iso_date(f"{match[1]}-{match[3] or match[5]}-{match[4] or match[6]}"))
    for node in surroundings.marked(_MARKED):
        yield from _in_element(page, surroundings, node)
    if not page.is_index:
        yield from _further_down(page, surroundings)


def _further_down(page: Page, surroundings: Surroundings) -> list[Dated]:
    short = (line for line in surroundings.below(100, 100) if len(line.text) < DATELINE)
    plain, days = [], set()
    for found in _in_lines(page, surroundings, short):
        if found.plain:
            plain.append(found)
            if not found.update:
                days.add(found.value[:10])
            if len(days) > 1:
                return []  # several days down a page are a list's or a timeline's
    return plain


def _in_element(page: Page, surroundings: Surroundings, node: LexborNode) -> Iterator[Dated]:
    if _OTHER_OCCASION.search(hints(node)):
        return
    shown = [line for line in lines_within(node, 60)[:6] if len(line.text) <= PROSE]
    # The label may be outside the element: "Updated <span class=date>".
    before = node.prev.text()[-40:] if node.prev and node.prev.tag in ("-text", "span") else ""
    yield from _in_lines(page, surroundings, shown, before.strip())
    if not shown and (value := _machine_date(page, node)):
        yield Dated(value, _marks_update(node))


def _in_lines(
    page: Page, surroundings: Surroundings, lines: Iterable[Line], label: str = ""
) -> Iterator[Dated]:
    for line in lines:
        dates = list(_in_line(page, line, label))
        if dates and surroundings.owns(line.pieces[0].element):
            yield from dates
        # A label may have a line to itself, as in a table.
        label = line.text if not dates and len(line.text) < 20 else ""


def _in_line(page: Page, line: Line, label: str) -> Iterator[Dated]:
    text = line.text
    if len(text) > PROSE:
        # A paragraph's dates are its story's, unless one opens it: "5.3.2025 - The board".
        for day, start, end in find_dates(text[:30], page.date_language):
            if day and not start and _AFTER_DATELINE.match(text, end):
                yield Dated(day, plain=False)
        return
    before, marked = label, False
    for piece in line.pieces:
        before = f"{before} {piece.text}"
        if value := _machine_date(page, piece.element):
            if not _OTHER_OCCASION.search(before := before[-50:].lower()):
                yield Dated(value, bool(_UPDATED.search(before)) or _marks_update(piece.element))
            before, marked = "", True
    position = 0
    for day, start, end in () if marked else find_dates(text, page.date_language):
        before = (text[max(position, start - 35) : start] or label).lower()
        if day and not _OTHER_OCCASION.search(before):
            update = bool(_UPDATED.search(before))
            alone = len(letters(text[:start] + _CLOCK.sub("", text[end:]))) <= 12
            yield Dated(day, update, update or alone or bool(_PUBLISHED.search(before)))
        position = end


def _machine_date(page: Page, node: LexborNode) -> str:
    attributes = node.attributes
    if attributes.keys().isdisjoint(_MACHINE_KEYS):
        return ""
    for key in _MACHINE_KEYS if node.tag != "a" else _MACHINE_KEYS[:-1]:
        if (value := attributes.get(key)) and (found := iso_date(value, page.date_language)):
            return found
    return ""


def _marks_update(node: LexborNode) -> bool:
    names = f"{hints(node)} {hints(node.parent or node)}"
    return "modified" in names and "publish" not in names
