"""Reddit. A post counts for its community, not for the person who posted it."""

import re

from trapper.errors import RowFailure
from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    escaped,
    oembed,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, Wrapped, names
from trapper.links.url import Url

NOT_COMMUNITIES = names("all friends mod popular random")
NAME = re.compile(r"[\w-]{2,}(?![\w+-])", re.ASCII)


def read_url(url: Url) -> Reading:
    if url.site == "redd.it":
        return Short() if url.sub in ("", "v") and url.words else None
    if url.sub == "out":
        return Wrapped(url.param("url"))
    match url.words:
        case ["r", name, *rest] if name.startswith("u_"):
            return _account("user", name[2:], rest)
        case ["r", name, "comments", id, *_] if name in NOT_COMMUNITIES:
            return Post("comments", id)
        case ["r", name, *rest] if name not in NOT_COMMUNITIES:
            return _account("r", name, rest)
        case ["user" | "u", name, *rest] if name != "me":
            return _account("user", name, rest)
        case ["comments" | "gallery" | "tb", id, *_]:
            return Post("comments", id)
        case ["video", id, *_]:
            return Post("video", id)
    return None


def _account(space: str, text: str, rest: list[str]) -> Account | None:
    name = NAME.match(text)
    post = rest[1] if len(rest) > 1 and rest[0] in ("comments", "s") else ""
    return Account(f"reddit.com/{space}/{name[0]}", post) if name else None


def lookups(post: Post, url: Url) -> list[Lookup]:
    page = Lookup(f"https://www.reddit.com/{post.kind}/{escaped(post.id)}", read_page)
    if post.kind == "video":  # its ID is not the post's
        return [page]
    # oEmbed wants a community in the address, takes any, and answers with the real one.
    address = f"https://www.reddit.com/r/all/comments/{escaped(post.id)}/"
    return [oembed("https://www.reddit.com/oembed", address)._replace(read=read_embed), page]


def read_embed(answer: Answer) -> Author:
    """The embed's first link is the post's own address; `author_name` is only the poster."""
    embed = Answer(
        answer.url, answer.field("html").encode(), content_type="text/html; charset=utf-8"
    )
    return Author(embed.attribute("blockquote a", "href"))


def read_page(answer: Answer) -> Author:
    if answer.field("reason") in ("private", "quarantined"):
        raise RowFailure("private", f"the community is {answer.field('reason')}")
    return Author(answer.meta("og:url") or answer.canonical)


PLATFORM = Platform("reddit", ("reddit.com", "redditmedia.com", "redd.it"), read_url, lookups)
