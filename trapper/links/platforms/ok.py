"""Odnoklassniki."""

import re

from trapper.errors import RowFailure
from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    escaped,
    load_json,
    named,
    text_at,
    value_at,
)
from trapper.links.platform import Account, Platform, Post, Reading, Site, names
from trapper.links.url import Url

RESERVED = names("""
    about app apps discovery discussions dk feed game games gifts group groups guests help live
    login market marks messages music notifications offer profile regulations search settings video
    videoembed vitrine
""")
NAME = re.compile(r"[\w.-]*\w", re.ASCII)


def read_url(url: Url) -> Reading:
    if url.sub not in ("", "m", "mobile"):
        return Site()
    match url.words:
        case ["profile" | "group" as space, id, *rest] if id.isdecimal():
            return Account(f"ok.ru/{space}/{id}", _item(rest), id)
        case ["video" | "videoembed" | "live", id, *_] if id[0].isdecimal():
            return Post("video", id)
        case [name, *rest] if name not in RESERVED and NAME.fullmatch(name):
            return Account(f"ok.ru/{name}", _item(rest))
    return None


def _item(rest: list[str]) -> str:
    return rest[-1] if len(rest) > 1 else ""


def lookups(post: Post, url: Url) -> list[Lookup]:
    return [Lookup(f"https://ok.ru/video/{escaped(post.id)}", read_page)]


def read_page(answer: Answer) -> Author:
    if words := answer.text_of(".vp_video_stub_txt"):
        raise RowFailure("unavailable", f"OK says: {words[:200]}")
    options = load_json(answer.attribute("[data-options*=flashvars]", "data-options"))
    author = value_at(load_json(text_at(options, "flashvars", "metadata")), "author")
    id, profile = text_at(author, "id"), text_at(author, "profile")
    return Author(profile, id) if profile else named("https://ok.ru/profile/", id, id)


PLATFORM = Platform("ok", ("ok.ru", "odnoklassniki.ru"), read_url, lookups)
