"""Rutube."""

import re

from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    escaped,
    named,
)
from trapper.links.platform import Account, Platform, Post, Reading, Site
from trapper.links.url import Url

VIDEO = re.compile(r"[0-9a-f]{32}|\d+", re.ASCII)
NAME = re.compile(r"[\w-]+", re.ASCII)


def read_url(url: Url) -> Reading:
    if url.sub not in ("", "m"):
        return Site()
    match url.words:
        case ["channel", id, *_] | ["video", "person", id, *_] if id.isdecimal():
            return Account(f"rutube.ru/channel/{id}", id=id)
        case ["u", text, *_] if name := NAME.match(text):
            return Account(f"rutube.ru/u/{name[0]}")
        case ["video" | "play" | "shorts" | "embed" | "live", *_, text] if video := VIDEO.match(
            text
        ):
            return Post("video", video[0])
    return None


def lookups(post: Post, url: Url) -> list[Lookup]:
    if len(post.id) < 32:  # an old player's number, which is not the video's ID
        return []
    key = f"&p={escaped(url.param('p'))}" if url.param("p") else ""  # of a private video
    return [Lookup(f"https://rutube.ru/api/video/{post.id}/?format=json{key}", read_video)]


def read_video(answer: Answer) -> Author:
    id = answer.field("author", "id")
    return named("https://rutube.ru/channel/", id, id)


PLATFORM = Platform("rutube", ("rutube.ru",), read_url, lookups)
