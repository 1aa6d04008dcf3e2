"""Scripts and styles that the pages of a run share, so that a site is asked for each once."""

import re
from collections import OrderedDict
from collections.abc import Hashable

from trapper.fetch.reply import Reply

MAX_SIZE = 64 * 2**20
ENTRY_SIZE = 4096  # besides the body


class StaticCache:
    def __init__(self) -> None:
        self._replies: OrderedDict[Hashable, Reply] = OrderedDict()
        self._size = 0

    def get(self, key: Hashable) -> Reply | None:
        if key in self._replies:
            self._replies.move_to_end(key)
        return self._replies.get(key)

    def offer(self, key: Hashable, reply: Reply) -> None:
        if key in self._replies or not _is_static(reply):
            return
        self._replies[key] = reply
        self._size += len(reply.body) + ENTRY_SIZE
        while self._size > MAX_SIZE:
            self._size -= len(self._replies.popitem(last=False)[1].body) + ENTRY_SIZE


def _is_static(reply: Reply) -> bool:
    """Only on the server's word: a script can also be data, made for one page or one visitor."""
    control = ",".join(reply.header_values("Cache-Control")).lower()
    varies = ",".join(reply.header_values("Vary")).lower()
    return bool(
        reply.status == 200
        and (reply.header("ETag") or reply.header("Last-Modified") or "max-age" in control)
        and not re.search(r"no-store|no-cache|private|max-age=0\b", control)
        and not re.search(r"cookie|referer|authorization|\*", varies)
        and not reply.header("Set-Cookie")
    )
