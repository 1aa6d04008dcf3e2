"""Tumblr."""

import re

from trapper.links.platform import Account, Platform, Reading, Short, names
from trapper.links.url import Url

RESERVED = names("""
    about api apps assets at blog communities dashboard docs embed explore following help inbox
    likes login logout media new oauth policy privacy reblog register safe-mode search secure
    settings share static support tagged widgets www
""")
NAME = re.compile(r"[a-z0-9][a-z0-9-]*")


def read_url(url: Url) -> Reading:
    if url.site == "tmblr.co":
        return Short() if url.words else None
    if url.sub not in ("", "at"):
        return _blog(url.sub, url.words[1:] if url.words[:1] == ["post"] else [])
    match url.words:
        case ["blog", "view", name, *rest] | ["dashboard", "blog", name, *rest]:
            return _blog(name, rest)
        case ["blog" | "reblog", name, *rest] | [name, *rest]:
            return _blog(name, rest)
    return None


def _blog(name: str, rest: list[str]) -> Account | None:
    if name in RESERVED or not NAME.fullmatch(name):
        return None
    return Account(f"{name}.tumblr.com", rest[0] if rest and rest[0].isdecimal() else "")


PLATFORM = Platform("tumblr", ("tumblr.com", "tmblr.co"), read_url)
