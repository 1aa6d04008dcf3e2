"""LinkedIn. A post's link names its author, but not whether that is a person or a company."""

import re

from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    load_json,
    text_at,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, Site, Wrapped
from trapper.links.url import Url

NAME = re.compile(r"[\w&'.-]*[\w-]")


def read_url(url: Url) -> Reading:
    if len(url.sub) > 2:
        return Site()
    match url.words:
        case ["redir", "redirect"] | ["safety", "go"]:
            return Wrapped(url.param("url"))
        case ["slink"] if url.param("code"):
            return Short(anywhere=True)
        case ["in" | "company" | "school" | "showcase" as space, text, *_] if name := NAME.match(
            text
        ):
            return Account(f"linkedin.com/{space}/{name[0]}")
        case ["feed", "update", id, *_] | ["embed", "feed", "update", id]:
            return Post("post", id)
        case ["pulse" | "posts", _, *_]:
            return Post("post", "/".join(url.words[1:]))
    return None


def lookups(post: Post, url: Url) -> list[Lookup]:
    return [Lookup(f"https://www.linkedin.com{url.path.removeprefix('/embed')}", read_page)]


def read_page(answer: Answer) -> Author:
    """The post's own author in the schema.org data. Its comments have authors too."""
    for script in answer.tree.css('script[type="application/ld+json"]'):
        if url := text_at(load_json(script.text()), "author", "url"):
            return Author(url)
    return Author("")


def wall(url: Url) -> str:
    walls = ("authwall", "checkpoint", "login", "signup", "uas")
    return "login_wall" if url.words and url.words[0] in walls else ""


PLATFORM = Platform("linkedin", ("linkedin.com",), read_url, lookups, wall=wall)
