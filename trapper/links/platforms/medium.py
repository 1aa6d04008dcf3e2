"""Medium."""

import re

from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, Site, Wrapped, names
from trapper.links.url import Url

NOT_WRITERS = re.compile(r"api|cdn-.*|help|miro|policy|status|.*\..*")
RESERVED = names("about m me membership plans search tag tags topic topics")
NAME = re.compile(r"@[\w.-]*\w")
STORY = re.compile(r"(?:.*-)?([0-9a-f]{8,12})")


def read_url(url: Url) -> Reading:
    if url.sub == "link":
        return Short() if url.words else None
    story = STORY.fullmatch(url.words[-1]) if url.words else None
    id = story[1] if story else ""
    if url.sub:
        return Site() if NOT_WRITERS.fullmatch(url.sub) else Account(f"medium.com/@{url.sub}", id)
    match url.words:
        case ["r"]:
            return Wrapped(url.param("url"))
        case ["m", "global-identity" | "global-identity-2"]:
            return Wrapped(url.param("redirectUrl"))
        case ["feed", text, *_] | [text, *_] if name := NAME.match(text):
            return Account(f"medium.com/{name[0]}", id)
        case ["p", code, *_]:
            return Post("story", code)
        case [publication, _] if id and publication not in RESERVED:
            return Post("story", id)
    return None


def lookups(post: Post, url: Url) -> list[Lookup]:
    return [Lookup(f"https://medium.com{url.path}", read_page, own_domains=True)]


def read_page(answer: Answer) -> Author:
    """The canonical link is no help: a writer can point it at any site."""
    return Author(answer.attribute("link[rel=author]", "href"))


PLATFORM = Platform("medium", ("medium.com",), read_url, lookups)
