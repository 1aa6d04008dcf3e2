"""Gab. Groups and Gab TV channels are namespaces of their own."""

import re

from trapper.links.platform import Account, Platform, Post, Reading, Site, names
from trapper.links.url import Url

RESERVED = names("""
    about api auth compose explore feed feeds groups hash home marketplace media media_proxy
    messages news notifications popular pro search settings shortcuts system tags timeline topic
    trends users
""")
NAME = re.compile(r"@?([\w-]+)(?![\w.-])", re.ASCII)


def read_url(url: Url) -> Reading:
    if url.sub == "tv":
        return _television(url)
    if url.sub:
        return Site()
    match url.words:
        case ["groups", id, *_] if id.isdecimal():
            return Account(f"gab.com/groups/{id}", id=id)
        case ["users", text, *rest] | [text, *rest]:
            name = NAME.match(text)
            if name and name[1] not in RESERVED:
                post = rest[-1] if rest and rest[-1].isdecimal() else ""
                return Account(f"gab.com/{name[1]}", post)
    return None


def _television(url: Url) -> Reading:
    match url.words:
        case ["channel", text, *rest] if name := NAME.match(text):
            return Account(f"tv.gab.com/channel/{name[1]}", rest[1] if len(rest) > 1 else "")
        case ["watch"] if url.param("v"):
            return Post("video", url.param("v"))
    return None


PLATFORM = Platform("gab", ("gab.com", "gab.ai"), read_url)
