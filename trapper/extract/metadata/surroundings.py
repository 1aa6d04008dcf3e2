"""The text that a reader sees around the headline."""

from selectolax.lexbor import LexborNode

from trapper.extract.metadata.page import Page
from trapper.extract.metadata.values import tidy


class Surroundings:
    def __init__(self, page: Page, headline: LexborNode | None) -> None:
        self.page = page
        self.headline = headline


def visible_text(node: LexborNode) -> str:
    return tidy(node.text())
