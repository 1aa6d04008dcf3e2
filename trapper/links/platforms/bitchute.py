"""BitChute. A channel has an ID and a slug that look alike, so names keep their case."""

import re

from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    named,
    oembed,
)
from trapper.links.platform import Account, Platform, Post, Reading, Site, names
from trapper.links.url import Url

RESERVED = names("""
    accounts all api category channel channels embed feeds hashtag help help-us-grow listing live
    login playlist playlists policy popular profile search settings shorts subscriptions torrent
    trending video
""")
NAME = re.compile(r"[\w-]+", re.ASCII)
API = "https://api.bitchute.com/api/beta"
ID_LENGTH = 12


def read_url(url: Url) -> Reading:
    if url.sub not in ("", "old", "api"):
        return Site()
    match url.words:
        case ["channel" | "profile" as space, _, *_] if name := NAME.match(url.parts[1]):
            return Account(f"bitchute.com/{space}/{name[0]}")
        case ["feeds", "rss", "channel", _] if name := NAME.match(url.parts[3]):
            return Account(f"bitchute.com/channel/{name[0]}")
        case ["video" | "embed", _, *_] if name := NAME.match(url.parts[1]):
            return Post("video", name[0])
        case ["torrent", _, _] if name := NAME.match(url.parts[2]):
            return Post("video", name[0])
        case [word] if word not in RESERVED and NAME.fullmatch(word):
            return Post("name", url.parts[0])
    return None


def lookups(post: Post, url: Url) -> list[Lookup]:
    if post.kind == "name":
        return [_channel(post.id), Lookup(f"https://old.bitchute.com/{post.id}/", read_page)]
    page = f"https://www.bitchute.com/video/{post.id}/"
    return [
        Lookup(f"{API}/video", read_video, json={"video_id": post.id}),
        oembed("https://api.bitchute.com/oembed/?format=json", page),
        Lookup(f"https://old.bitchute.com/video/{post.id}/", read_page),
    ]


def merges(account: str) -> list[Lookup]:
    _, space, name = account.split("/")
    surely_a_slug = name.islower() and len(name) != ID_LENGTH
    return [_channel(name)] if space == "channel" and not surely_a_slug else []


def _channel(name: str) -> Lookup:
    return Lookup(f"{API}/channel", read_channel, json={"channel_id": name})


def read_video(answer: Answer) -> Author:
    id, url = answer.field("channel", "channel_id"), answer.field("channel", "channel_url")
    return Author(url, id) if url else named("/channel/", id, id)


def read_channel(answer: Answer) -> Author:
    id = answer.field("channel_id")
    return named("/channel/", answer.field("url_slug") or id, id)


def read_page(answer: Answer) -> Author:
    return Author(answer.attribute(".channel-banner p.name a", "href"))


PLATFORM = Platform("bitchute", ("bitchute.com",), read_url, lookups, merges)
