"""Patreon."""

import re

from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    items_at,
    read_canonical,
    text_at,
)
from trapper.links.platform import Account, Platform, Post, Reading, Site, names
from trapper.links.url import Url

RESERVED = names("""
    about api apps bepatron c checkout collection create creation cw explore file home join login
    logout m messages notifications oauth2 policy posts pricing product profile rss search settings
    signup user
""")
NAME = re.compile(r"[\w-]+", re.ASCII)


def read_url(url: Url) -> Reading:
    if url.sub:
        return Site()
    match url.words:
        case ["posts", slug, *_] if id := _number(slug):
            return Post("post", id)
        case ["creation"] if url.param("hid").isdecimal():
            return Post("post", url.param("hid"))
        case ["user" | "bepatron" | "profile", *_] if url.param("u"):
            return Post("user", url.param("u"))
        case ["m" | "collection" as kind, id, *_]:
            return Post(kind, id)
        case ["c" | "cw", name, *rest] | [name, *rest] if name not in RESERVED and NAME.fullmatch(
            name
        ):
            return Account(f"patreon.com/{name}", _number(rest[1]) if len(rest) > 1 else "")
    return None


def _number(slug: str) -> str:
    last = slug.rpartition("-")[2]
    return last if last.isdecimal() else ""


def lookups(post: Post, url: Url) -> list[Lookup]:
    page = Lookup(url.on("www.patreon.com"), read_canonical)
    if post.kind != "post":
        return [page]
    api = f"https://www.patreon.com/api/posts/{post.id}?include=campaign"
    return [Lookup(api, read_post), page]


def read_post(answer: Answer) -> Author:
    id = answer.field("data", "relationships", "campaign", "data", "id")
    for item in items_at(answer.json, "included"):
        if (text_at(item, "type"), text_at(item, "id")) == ("campaign", id):
            return Author(text_at(item, "attributes", "url"), id)
    return Author("")


PLATFORM = Platform("patreon", ("patreon.com",), read_url, lookups)
