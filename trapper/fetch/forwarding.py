"""Pages that only say "this page has moved" and refresh to it, as static sites leave behind."""

import re

from trapper.fetch.reply import Reply

MAX_SIZE = 8192
META_REFRESH = re.compile(rb"http-equiv\s*=\W*refresh", re.IGNORECASE)


def forwarding(reply: Reply) -> str:
    """Where the page leads, or ""."""
    if len(reply.body) > MAX_SIZE or not reply.is_whole_page:
        return ""
    if not (META_REFRESH.search(reply.body) or reply.header("Refresh")):
        return ""
    from trapper.links import hops
    from trapper.links.lookup import Answer

    answer = Answer(reply.url, reply.body, reply.status, reply.content_type, None)
    if "html" not in (reply.content_type.lower() or "html") or hops.has_content(answer):
        return ""
    target = hops.refresh_target(reply.header("Refresh")) or hops.meta_target(
        answer, ":not(noscript) > "
    )
    target = hops.absolute(reply.url, target)
    return "" if target.partition("#")[0] == reply.url.partition("#")[0] else target
