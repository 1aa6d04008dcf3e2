"""Which part of a page the user wants."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Scope:
    """Phrases or a CSS selector. With none of them, trapper finds the main content itself."""

    opening: str = ""
    middle: str = ""
    closing: str = ""
    selector: str = ""

    @property
    def automatic(self) -> bool:
        return not (self.opening or self.middle or self.closing or self.selector)
