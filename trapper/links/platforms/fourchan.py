"""4chan. Posts are anonymous, so the board stands for the account."""

import re

from trapper.links.platform import Account, Platform, Reading, Site, names
from trapper.links.url import Url

BOARD = re.compile(r"[a-z0-9]{1,4}|trash")
PAGES = names("blog css faq img jobs js pass")


def read_url(url: Url) -> Reading:
    if url.sub not in ("", "boards", "i", "is", "is2", "a", "sys"):
        return Site()
    match url.words:
        case [board, *rest] if BOARD.fullmatch(board) and board not in PAGES:
            if url.site == "4cdn.org":
                return Account(f"4chan.org/{board}", rest[-1] if rest else "")
            is_thread = len(rest) > 1 and rest[0] in ("thread", "res")
            return Account(f"4chan.org/{board}", rest[1] if is_thread else "")
    return None


PLATFORM = Platform("4chan", ("4chan.org", "4channel.org", "4cdn.org"), read_url)
