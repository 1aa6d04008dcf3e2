"""Read the metadata of one body of any kind, for the meta job."""

import re
from functools import cache
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from trapper.errors import RowFailure
from trapper.extract import walls
from trapper.extract.body import Body
from trapper.extract.kinds import identify
from trapper.extract.metadata import FIELDS, MetaKeys
from trapper.extract.metadata.reader import read_metadata
from trapper.extract.passage import read_passage
from trapper.extract.tree import parse
from trapper.extract.walls.page import TITLE_BREAK
from trapper.scope import Scope

SMALL_PAGE = 32_000  # bytes
OPENING_SPAN = 2000  # characters
SENTENCE_END = re.compile(r"[.!?…؟।。！？][\"'”’»)」]?$")
LABEL = re.compile(r"^(?:By|Von|Par|Por) [A-Z]|\d:\d\d")  # a byline, or a time of day
# A teaser behind a paywall or a consent box still has the page's own tags.
WALLS_WITH_TRUE_TAGS = ("login_wall", "consent_wall", "empty_page", "script_shell")


def describe(body: Body, keys: MetaKeys | None) -> tuple[dict[str, str], RowFailure | None]:
    """The fields, and the wall (a script shell, say) that leaves them true but perhaps few.

    Raises RowFailure for a wall whose tags describe only the wall.
    """
    if not body.data:
        raise RowFailure("empty_page", "the body is empty")
    kind, suffix = identify(body.data, body.content_type, body.final_url)
    if kind != "html":
        fields = {**dict.fromkeys(FIELDS, ""), "url": body.final_url, "type": suffix}
        if kind == "pdf":
            from trapper.extract.pdf import pdf_metadata

            fields |= {name: value for name, value in pdf_metadata(body.data).items() if value}
        return fields, None
    tree = parse(body.data, body.content_type)
    main_text = cache(lambda: read_passage(tree, body.final_url or None, Scope()).text)
    fields = read_metadata(tree, body.final_url or None, keys, lambda: prose_of(main_text()))
    redirected = body.url != body.final_url
    # Finding the main text costs more than all the rest, so a page beyond suspicion is spared it.
    undescribed = main_text.cache_info().currsize
    if not (undescribed or redirected or len(body.data) < SMALL_PAGE or _is_headed_as_wall(tree)):
        return fields, None
    wall = walls.judge_page(tree, main_text(), body.url, body.final_url)
    led_to_gate = redirected and wall and wall.reason in ("login_wall", "consent_wall")
    if wall and (wall.reason not in WALLS_WITH_TRUE_TAGS or led_to_gate):
        raise wall
    if wall and wall.reason == "script_shell" and undescribed:
        fields["content"] = ""  # "Loading", or a plea for JavaScript
    return fields, wall


def _is_headed_as_wall(tree: LexborHTMLParser) -> bool:
    headings = (node.text()[:300] for tag in ("title", "h1") if (node := tree.css_first(tag)))
    parts = {part.strip() for heading in headings for part in TITLE_BREAK.split(heading)}
    return "404" in parts or any(walls.judge_text(part, "", "") for part in parts if part)


def prose_of(text: str) -> str:
    """The text from its first paragraph on, without the headline, byline and date above it."""
    lines = text[:OPENING_SPAN].split("\n")
    for number, line in enumerate(lines):
        size = len(line.encode(errors="replace"))  # a fair measure across scripts
        may_be_label = size < 100 and (number == 0 or LABEL.search(line))
        if size > 200 or (SENTENCE_END.search(line) and not may_be_label):
            return "\n".join(lines[number:])
    return text


def describe_file(
    path: str, limit: int, keys: MetaKeys | None
) -> tuple[dict[str, str], RowFailure | None]:
    try:
        if limit and Path(path).stat().st_size > limit:
            raise RowFailure("too_large", f"the file is larger than the limit of {limit:,} bytes")
        data = Path(path).read_bytes()
    except OSError as error:
        raise RowFailure("unreadable_file", str(error.strerror)) from None
    return describe(Body(data, "text/html"), keys)
