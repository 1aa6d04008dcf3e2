"""Instagram."""

import re

from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    named,
    oembed,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, Site, Wrapped, names
from trapper.links.url import Url

RESERVED = names("""
    _n _u about accounts ads api challenge developer direct directory emails explore graphql invites
    legal locations oauth p press privacy push reel reels s session settings share static stories
    terms tv web
""")
NAME = re.compile(r"@?([a-z0-9_.]{0,29}[a-z0-9_])\.*")
CODE = re.compile(r"[\w-]+", re.ASCII)
# The last bracket counts: a display name can hold a mention of its own.
TITLE = re.compile(r"(?:^@|\(@)([\w.]{1,30})\)? • Instagram[^@]*\Z")


def read_url(url: Url) -> Reading:
    if url.sub == "l":
        return Wrapped(url.param("u"))
    if url.sub not in ("", "m") and url.site == "instagram.com":
        return Site()
    match url.words:
        case ["reels", "audio", *_]:
            return None
        case ["reels", "videos", _, *_]:
            return _post("post", url.parts[2])
        case ["p" | "reel" | "reels" | "tv", _, *_]:
            return _post("post", url.parts[1])
        case ["stories", "highlights", *rest]:
            return _post("highlight", rest[0]) if rest else None
        case ["share" | "s", _, *_]:
            return Short()
        case ["stories" | "_u", name, *rest]:
            return _account(name, rest[0] if rest else "")
        case [name, "p" | "reel" | "tv", _, *_]:
            return _account(name, url.parts[2])
        case [name, *_]:
            return _account(name, "")
    return None


def _account(text: str, post: str) -> Account | None:
    name = NAME.fullmatch(text)
    return Account(f"instagram.com/{name[1]}", post) if name and name[1] not in RESERVED else None


def _post(kind: str, text: str) -> Post | None:
    code = CODE.match(text)
    return Post(kind, code[0]) if code else None


def lookups(post: Post, url: Url) -> list[Lookup]:
    if post.kind == "highlight":
        return [Lookup(url.on("www.instagram.com"), read_page)]
    page = f"https://www.instagram.com/p/{post.id}/"
    return [
        oembed("https://i.instagram.com/api/v1/oembed/", page),
        Lookup(f"{page}embed/captioned/", read_embed),
        Lookup(page, read_page),
    ]


def read_embed(answer: Answer) -> Author:
    return named("https://www.instagram.com/", answer.text_of(".UsernameText"))


def read_page(answer: Answer) -> Author:
    name = TITLE.search(answer.meta("twitter:title")[:500])
    id = answer.meta("instapp:owner_user_id")
    return named("https://www.instagram.com/", name[1] if name else "", id)


def wall(url: Url) -> str:
    match url.words:
        case [] | ["accounts", "login", *_] if url.sub != "l":
            return "login_wall"
        case ["challenge", *_]:
            return "blocked"
    return ""


HOSTS = ("instagram.com", "instagr.am", "ddinstagram.com", "kkinstagram.com")
PLATFORM = Platform("instagram", HOSTS, read_url, lookups, wall=wall)
