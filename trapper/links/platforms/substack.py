"""Substack. A publication is a subdomain, and `substack.com/@name` is a person."""

import re

from trapper.links.lookup import (
    Lookup,
    escaped,
    read_canonical,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, names
from trapper.links.url import Url

NOT_PUBLICATIONS = names("api cdn email open reader support www")
NAME = re.compile(r"[a-z0-9][\w-]*", re.ASCII)


def read_url(url: Url) -> Reading:
    if url.sub.startswith("email.") or (not url.sub and url.words[:1] == ["redirect"]):
        return Short(anywhere=True) if url.words else None
    if url.sub not in ("", "open"):
        return _publication(url.sub, url.words)
    match url.words:
        case ["pub", name, *rest]:
            return _publication(name, rest)
        case ["home" | "inbox", "post", id, *_]:
            return Post("post", id.removeprefix("p-"))
        case ["app-link", "post"] if url.param("post_id"):
            return Post("post", url.param("post_id"))
        case ["profile", id, *_]:
            return Post("user", id)
        case [text, *rest] if text[0] == "@" and (person := NAME.match(text, 1)):
            return Account(
                f"substack.com/@{person[0]}", rest[-1] if rest and "-" in rest[-1] else ""
            )
    return None


def _publication(name: str, rest: list[str]) -> Account | None:
    if name in NOT_PUBLICATIONS or not NAME.fullmatch(name):
        return None
    return Account(f"{name}.substack.com", rest[1] if len(rest) > 1 and rest[0] == "p" else "")


def lookups(post: Post, url: Url) -> list[Lookup]:
    path = (
        f"home/post/p-{escaped(post.id)}" if post.kind == "post" else f"profile/{escaped(post.id)}"
    )
    return [Lookup(f"https://substack.com/{path}", read_canonical, own_domains=True)]


PLATFORM = Platform("substack", ("substack.com",), read_url, lookups)
