"""When the page was published and last changed."""

from trapper.extract.metadata.dates import iso_date
from trapper.extract.metadata.page import Page
from trapper.extract.metadata.surroundings import Surroundings


def find_dates(page: Page, surroundings: Surroundings) -> tuple[str, str]:
    def first(tag: str, key: str) -> str:
        values = (*page.tags(tag, key.lower()), *page.graph.each(page.graph.works, key))
        return next(filter(None, map(iso_date, values)), "")

    return (
        first("article:published_time", "datePublished"),
        first("article:modified_time", "dateModified"),
    )
