"""TikTok."""

import re

from trapper.errors import RowFailure
from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    escaped,
    load_json,
    named,
    oembed,
    read_oembed,
    text_at,
    value_at,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, Site, Wrapped
from trapper.links.url import Url

NAME = re.compile(r"@([a-z0-9_.]{0,31}[a-z0-9_])\.*")
# What TikTok puts in the user's place when it does not give the name.
STAND_IN = re.compile(r"@(?:_?|\d{15,}|ms4wljab.*)")
NUMBER = re.compile(r"\d+", re.ASCII)
REFUSALS = {"10216": "private", "10222": "private", "10204": "unavailable"}


def read_url(url: Url) -> Reading:
    if url.sub in ("vm", "vt"):
        return Short() if url.words else None
    if url.sub not in ("", "m", "t", "us"):
        return Site()
    match url.words:
        case ["t", _, *_]:
            return Short()
        case ["link", *_]:
            return Wrapped(url.param("target"))
        case [name, "video" | "photo", id, *_] if name[0] == "@":
            video = _video(id)
            return video if STAND_IN.fullmatch(name) else _account(name, video.id if video else "")
        case ["embed", name] if name[0] == "@":
            return _account(name, "")
        case ["v", id] | ["embed" | "player", *_, id] | ["share", "video", id, *_]:
            return _video(id)
        case ["share", "user", id, *_]:
            return Post("user", id)
        case [name, *_] if STAND_IN.fullmatch(name):
            return Post("user", url.parts[0][1:]) if len(name) > 2 else None
        case [name, *_]:
            return _account(name, "")
    return None


def _account(text: str, post: str) -> Account | None:
    name = NAME.fullmatch(text)
    if not name or STAND_IN.fullmatch(f"@{name[1]}"):
        return None
    return Account(f"tiktok.com/@{name[1]}", post)


def _video(text: str) -> Post | None:
    number = NUMBER.match(text)
    return Post("video", number[0]) if number else None


def lookups(post: Post, url: Url) -> list[Lookup]:
    if post.kind == "user":
        return [Lookup(f"https://www.tiktok.com/@{escaped(post.id)}", read_page)]
    page = f"https://www.tiktok.com/@/video/{post.id}"
    return [
        oembed("https://www.tiktok.com/oembed", page)._replace(read=read_embed),
        Lookup(page, read_page),
    ]


def read_embed(answer: Answer) -> Author:
    name = answer.field("author_unique_id")
    return named("https://www.tiktok.com/@", name) if name else read_oembed(answer)


def read_page(answer: Answer) -> Author:
    data = load_json(answer.text_of("script#__UNIVERSAL_DATA_FOR_REHYDRATION__"))
    video = value_at(data, "__DEFAULT_SCOPE__", "webapp.video-detail")
    user = value_at(video, "itemInfo", "itemStruct", "author") or value_at(
        data, "__DEFAULT_SCOPE__", "webapp.user-detail", "userInfo", "user"
    )
    if not user and (reason := REFUSALS.get(code := text_at(video, "statusCode"))):
        raise RowFailure(reason, f"TikTok says that the video is {reason} (status {code})")
    return named("https://www.tiktok.com/@", text_at(user, "uniqueId"), text_at(user, "id"))


HOSTS = ("tiktok.com", "tiktokv.com", "vxtiktok.com", "tnktok.com")
PLATFORM = Platform("tiktok", HOSTS, read_url, lookups)
