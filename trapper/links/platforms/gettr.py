"""Gettr."""

import re

from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    named,
    text_at,
    value_at,
)
from trapper.links.platform import Account, Platform, Post, Reading, Site
from trapper.links.url import Url

NAME = re.compile(r"\w+", re.ASCII)


def read_url(url: Url) -> Reading:
    if url.sub not in ("", "m"):
        return Site()
    match url.words:
        case ["user", text, *_] if name := NAME.match(text):
            return Account(f"gettr.com/user/{name[0]}")
        case ["post" | "streaming" | "comment" as kind, text, *_] if id := NAME.match(text):
            return Post("comment" if kind == "comment" else "post", id[0])
    return None


def lookups(post: Post, url: Url) -> list[Lookup]:
    query = "incl=%22poststats%7Cuserinfo%22"
    kinds = dict.fromkeys(("post", post.kind))
    return [
        Lookup(f"https://api.gettr.com/u/{kind}/{post.id}?{query}", read_post) for kind in kinds
    ]


def read_post(answer: Answer) -> Author:
    uid = answer.field("result", "data", "uid")
    user = value_at(answer.json, "result", "aux", "uinf", uid)
    return named("https://gettr.com/user/", text_at(user, "username") or text_at(user, "_id"), uid)


PLATFORM = Platform("gettr", ("gettr.com",), read_url, lookups)
