"""X, formerly Twitter, and the mirrors that keep its paths."""

import math
import re

from trapper.errors import RowFailure
from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    named,
    oembed,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, Site, names
from trapper.links.url import Url

HOSTS = (
    "x.com",
    "twitter.com",
    "fxtwitter.com",
    "vxtwitter.com",
    "fixupx.com",
    "fixvx.com",
    "twittpr.com",
    "twittervx.com",
    "xcancel.com",
)
RESERVED = names("""
    about account communities compose download explore hashtag home i intent jobs lists login logout
    messages notifications oauth pic privacy rules search search-advanced sessions settings share
    signup status statuses tos who_to_follow widgets
""")
HANDLE = re.compile(r"@?(\w{1,15})(?![\w.%-])", re.ASCII)
NUMBER = re.compile(r"\d{1,20}", re.ASCII)
DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def read_url(url: Url) -> Reading:
    if url.sub not in ("", "mobile", "m") and url.site in ("x.com", "twitter.com"):
        if url.sub == "platform" and url.param("id"):
            return _post("status", url.param("id"))
        return Short() if url.sub == "pic" and url.words else Site()
    words = url.words
    if not words and url.fragment.startswith("!"):
        words = Url("", "", url.fragment[1:]).words
    match words:
        case [name, "status" | "statuses", id, *_] if name != "i":
            number = NUMBER.match(id)
            return _account(name, number[0] if number else "") or _post("status", id)
        case ["i", "status", id, *_] | ["i", "web", "status", id, *_] | ["status" | "statuses", id]:
            return _post("status", id)
        case ["i", "user", id, *_]:
            return _post("user", id)
        case ["i", "broadcasts" | "spaces" as kind, _, *_] if url.parts:
            return Post(kind, url.parts[2])
        case ["intent", "user" | "follow"]:
            return _account(url.param("screen_name").lower()) or _post("user", url.param("user_id"))
        case [name, *_]:
            return _account(name)
    return None


def _account(text: str, post: str = "") -> Account | None:
    handle = HANDLE.match(text)
    return Account(f"x.com/{handle[1]}", post) if handle and handle[1] not in RESERVED else None


def _post(kind: str, text: str) -> Post | None:
    number = NUMBER.match(text)
    return Post(kind, number[0]) if number else None


def lookups(post: Post, url: Url) -> list[Lookup]:
    if post.kind != "status":
        return []
    query = f"id={post.id}&token={syndication_token(post.id)}"
    return [
        oembed("https://publish.x.com/oembed", f"https://twitter.com/i/status/{post.id}"),
        Lookup(f"https://cdn.syndication.twimg.com/tweet-result?{query}", read_syndication),
    ]


def read_syndication(answer: Answer) -> Author:
    if answer.field("__typename") == "TweetTombstone":
        words = answer.field("tombstone", "text", "text").lower()
        if "limits who can view" in words:
            raise RowFailure("private", "the post's account is protected")
        if "log in" in words:
            raise RowFailure("login_wall", "X asks for a login")
        raise RowFailure("gone", "X says that the post is unavailable")
    return named(
        "https://x.com/", answer.field("user", "screen_name"), answer.field("user", "id_str")
    )


def syndication_token(id: str) -> str:
    """ID / 1e15 * pi as JavaScript prints it in base 36, without zeros or the point."""
    value = int(id) / 1e15 * math.pi
    whole, fraction = int(value), value % 1
    precision = math.ulp(value) / 2
    while fraction >= precision > 0:
        digit, fraction = divmod(fraction * 36, 1)
        whole, precision = whole * 36 + int(digit), precision * 36
        if (fraction > 0.5 or (fraction == 0.5 and digit % 2)) and fraction + precision > 1:
            whole += 1
            break
    token = ""
    while whole:
        whole, last = divmod(whole, 36)
        token = DIGITS[last] + token
    return token.replace("0", "")


PLATFORM = Platform(
    "x", HOSTS, read_url, lookups, host_pattern=r"(?:(?P<sub>.+)\.)?(?P<site>nitter\..+)"
)
