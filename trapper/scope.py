"""Which part of a page the user wants."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scope:
    """Phrases or a CSS selector. With none of them, trapper finds the main content itself."""

    opening: str = ""
    middle: str = ""
    closing: str = ""
    selector: str = ""

    @property
    def has_phrases(self) -> bool:
        return bool((self.opening + self.middle + self.closing).strip())

    @property
    def automatic(self) -> bool:
        return not (self.opening or self.middle or self.closing or self.selector)
