"""Who wrote the page."""

from trapper.extract.metadata.page import Page
from trapper.extract.metadata.surroundings import Surroundings


def find_author(page: Page, surroundings: Surroundings) -> str:
    graph = page.graph
    lists = [graph.values(work, "author") for work in graph.works]
    lists += map(page.tag_values, ("citation_author", "author", "article:author", "dc.creator"))
    for names in lists:
        if names := [name for name in names if "://" not in name]:
            return "; ".join(dict.fromkeys(names))
    return ""
