"""What may become the document of a tab, and how it is handed over."""

from w3lib.encoding import html_to_unicode

from trapper.errors import RowFailure
from trapper.extract.kinds import identify
from trapper.extract.tree import parse
from trapper.extract.walls import judge_page
from trapper.extract.walls.markup import visible_text
from trapper.fetch.failures import status_failure
from trapper.fetch.reply import Reply

LARGEST_BOT_CHECK = 256 * 1024  # a larger page is not parsed here, on the event loop


def is_page(reply: Reply) -> bool:
    return identify(reply.body, reply.content_type, reply.url)[0] == "html"


def refuse_bot_check(reply: Reply) -> None:
    """Many checks are passed just by running their script, so it must never run."""
    if len(reply.body) <= LARGEST_BOT_CHECK:
        tree = parse(reply.body, reply.content_type)
        wall = judge_page(tree, visible_text(tree.body, LARGEST_BOT_CHECK), reply.url, reply.url)
        if wall and wall.reason == "blocked":
            raise wall


def check_destination(reply: Reply) -> None:
    """Raise unless the tab may go on to this answer, at the wish of a script."""
    if not reply.is_whole_page:
        raise status_failure(reply.status)
    if not is_page(reply):
        raise RowFailure("script_redirect", "that is a file and not a page; give its own URL")
    refuse_bot_check(reply)


def page_type(reply: Reply) -> str:
    """Left to guess, Chromium would read some pages differently from the extractor."""
    kind = "application/xhtml+xml" if "xhtml" in reply.content_type.lower() else "text/html"
    codec = html_to_unicode(reply.content_type, reply.body)[0]
    # Chromium has other names for the legacy codecs, and finds their declarations by itself.
    if codec in ("utf8", "utf-8"):
        return f"{kind}; charset=utf-8"
    return ";".join([kind, *reply.content_type.split(";")[1:]])
