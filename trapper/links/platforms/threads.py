"""Threads."""

import re

from trapper.links.lookup import (
    Lookup,
    escaped,
    read_canonical,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, Wrapped
from trapper.links.url import Url

NAME = re.compile(r"@[a-z0-9_.]*[a-z0-9_]")


def read_url(url: Url) -> Reading:
    if url.sub == "l":
        return Wrapped(url.param("u"))
    match url.words:
        case ["t", _, *_]:
            return Post("post", url.parts[1])
        case ["share", _, *_]:
            return Short()
        case [text, *rest] if name := NAME.match(text):
            return Account(f"threads.com/{name[0]}", url.parts[2] if len(rest) > 1 else "")
    return None


def lookups(post: Post, url: Url) -> list[Lookup]:
    return [Lookup(f"https://www.threads.com/t/{escaped(post.id)}", read_canonical)]


def wall(url: Url) -> str:
    if url.param("error") == "invalid_post":  # for deleted posts and unwelcome visitors alike
        return "unavailable"
    return "login_wall" if url.words[:1] == ["login"] else ""


PLATFORM = Platform("threads", ("threads.com", "threads.net"), read_url, lookups, wall=wall)
