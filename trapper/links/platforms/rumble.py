"""Rumble. Channels and users are separate namespaces, as are page IDs and embed IDs."""

import re

from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    oembed,
    read_canonical,
)
from trapper.links.platform import Account, Platform, Post, Reading, Site, names
from trapper.links.url import Url

RESERVED = names("""
    account api battle-leaderboard browse c category editor-picks embed help latest license-videos
    live login logout my-library our-apps playlists premium register s search shorts subscriptions
    trending upload user videos
""")
VIDEO = re.compile(r"(v[a-z0-9]{3,8})(?:-.*|\.html)|(v[a-z0-9]{3,6})")
EMBED = re.compile(r"(?:\w+\.)?(v[a-z0-9]+)", re.ASCII)
NAME = re.compile(r"[\w-]+")


def read_url(url: Url) -> Reading:
    if url.sub not in ("", "m"):
        return Site()
    match url.words:
        case ["c" | "user" as space, text, *_] if name := NAME.match(text):
            return Account(f"rumble.com/{space}/{name[0]}")
        case ["embed", text, *_] if video := EMBED.match(text):
            return Post("embed", video[1])
        case ["shorts", text, *_] if video := EMBED.match(text):
            return Post("video", video[1])
        case [text, *_] if text not in RESERVED:
            if video := VIDEO.fullmatch(text):
                return Post("video", video[1] or video[2])
            return Post("name", text) if NAME.fullmatch(text) else None
    return None


def lookups(post: Post, url: Url) -> list[Lookup]:
    page = f"https://rumble.com{url.path}"
    if post.kind == "name":
        return [Lookup(page, read_canonical)]
    endpoint = oembed("https://rumble.com/api/Media/oembed.json", page)
    if post.kind == "embed":
        player = f"https://rumble.com/embedJS/u3/?request=video&ver=2&v={post.id}"
        return [Lookup(player, read_player), endpoint]
    return [endpoint, Lookup(page, read_page)]


def merges(account: str) -> list[Lookup]:
    numbered = re.fullmatch(r"rumble\.com/c/c-\d+", account)
    return [Lookup(f"https://{account}", read_canonical)] if numbered else []


def read_player(answer: Answer) -> Author:
    return Author(answer.field("author", "url"))


def read_page(answer: Answer) -> Author:
    return Author(answer.attribute("a.media-by--a[rel=author]", "href"))


PLATFORM = Platform("rumble", ("rumble.com",), read_url, lookups, merges)
