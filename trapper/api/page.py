"""`extract_page`."""

from trapper.extract.passage import Passage, read_passage
from trapper.extract.tree import parse
from trapper.scope import Scope


def extract_page(
    html: str | bytes,
    url: str | None = None,
    opening: str | None = None,
    middle: str | None = None,
    closing: str | None = None,
    selector: str | None = None,
) -> Passage:
    """The passage of a page, with `.text`, `.snippet`, `.links`, `.images` and `.media`.

    Raises RowFailure when a phrase or the selector is not found.
    """
    scope = Scope(opening or "", middle or "", closing or "", selector or "")
    return read_passage(parse(html), url, scope)
