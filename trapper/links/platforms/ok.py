"""Odnoklassniki."""

import re
from functools import partial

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
PLAYERS = "[data-options*=flashvars]"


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
    return [Lookup(f"https://ok.ru/video/{escaped(post.id)}", partial(read_page, post.id))]


def read_page(video: str, answer: Answer) -> Author:
    if words := answer.text_of(".vp_video_stub_txt"):
        raise RowFailure("unavailable", f"OK says: {words[:200]}")
    # The page may hold the players of other videos too.
    players = (node.attributes["data-options"] or "" for node in answer.tree.css(PLAYERS))
    options = load_json(next((text for text in players if video in text), ""))
    if not options and "Access to this video is restricted" in answer.text:
        raise RowFailure("unavailable", "OK says that access to the video is restricted")
    metadata = value_at(options, "flashvars", "metadata")
    author = value_at(load_json(metadata) if isinstance(metadata, str) else metadata, "author")
    id, profile = text_at(author, "id"), text_at(author, "profile")
    return Author(profile, id) if profile else named("https://ok.ru/profile/", id, id)


PLATFORM = Platform("ok", ("ok.ru", "odnoklassniki.ru"), read_url, lookups)
