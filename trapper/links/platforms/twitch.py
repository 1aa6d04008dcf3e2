"""Twitch."""

import re

from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    escaped,
    named,
    read_canonical,
)
from trapper.links.platform import Account, Platform, Post, Reading, Site, names
from trapper.links.url import Url

RESERVED = names("""
    bits broadcast clip collections creatorcamp directory downloads drops embed friends inventory
    jobs legal login messages moderator p popout prime products search settings signup store subs
    subscriptions team turbo user videos wallet
""")
NAME = re.compile(r"\w{2,25}(?![\w.-])", re.ASCII)
# A display name is the login in another case, unless it is in another script.
TITLE = re.compile(r" - (\w{2,25}) on Twitch\Z", re.ASCII)


def read_url(url: Url) -> Reading:
    match url.sub, url.words:
        case "player", _:
            video = url.param("video").removeprefix("v")
            return _account(url.param("channel").lower()) or (
                Post("video", video) if video else None
            )
        case "clips", ["embed"]:
            return Post("clip", url.param("clip")) if url.param("clip") else None
        case ("clips", [*_, _]) | ("" | "m", ["clip", _]):
            return Post("clip", url.parts[-1])
        case "clips", _:
            return None
        case sub, _ if sub not in ("", "m", "go"):
            return Site()
        case _, ["videos", id, *_] if id.isdecimal():
            return Post("video", id)
        case _, [name, "clip" | "v" | "video", _, *_]:
            return _account(name, url.parts[2])
        case _, ["popout" | "embed" | "subs", name, *_] | [name, *_]:
            return _account(name)
    return None


def _account(text: str, post: str = "") -> Account | None:
    name = NAME.match(text)
    return Account(f"twitch.tv/{name[0]}", post) if name and name[0] not in RESERVED else None


def lookups(post: Post, url: Url) -> list[Lookup]:
    if post.kind == "clip":  # its title is written by whoever clipped it
        return [Lookup(f"https://clips.twitch.tv/{escaped(post.id)}", read_canonical)]
    return [Lookup(f"https://www.twitch.tv/videos/{escaped(post.id)}", read_page)]


def read_page(answer: Answer) -> Author:
    name = TITLE.search(answer.meta("og:title"))
    return named("https://www.twitch.tv/", name[1] if name else "")


PLATFORM = Platform("twitch", ("twitch.tv",), read_url, lookups)
