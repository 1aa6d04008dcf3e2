"""GitHub. The account is the owner: a person or an organisation."""

import re

from trapper.links.lookup import (
    Lookup,
    read_canonical,
)
from trapper.links.platform import Account, Platform, Post, Reading, Site, names
from trapper.links.url import Url

RESERVED = names("""
    about account advisories apps codespaces collections contact copilot customer-stories dashboard
    discover enterprise events explore features issues join login logout marketplace new
    notifications organizations orgs pricing pulls readme resources search security sessions
    settings signup site solutions sponsors starred stars team topics trending user-attachments
    users
""")
NAME = re.compile(r"[a-z0-9][\w-]{0,38}", re.ASCII)
GIST = re.compile(r"[0-9a-f]{20,}|\d+")


def read_url(url: Url) -> Reading:
    if url.sub not in ("", "gist"):
        return Site()
    match url.words:
        case [id] if url.sub and GIST.fullmatch(id):
            return Post("gist", id)
        case ["anonymous", *_] if url.sub:  # all the gists that were made without an account
            return None
        case ["orgs" | "sponsors" | "users", name, *rest] | [name, *rest]:
            if name not in RESERVED and NAME.fullmatch(name):
                return Account(f"github.com/{name}", rest[0] if rest else "")
    return None


def lookups(post: Post, url: Url) -> list[Lookup]:
    return [Lookup(f"https://gist.github.com/{post.id}", read_canonical)]


PLATFORM = Platform("github", ("github.com",), read_url, lookups)
