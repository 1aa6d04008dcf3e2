"""SoundCloud."""

import re
from urllib.parse import unquote

from trapper.links.lookup import (
    Lookup,
    escaped,
    oembed,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, Site, Wrapped, names
from trapper.links.url import Url

RESERVED = names("""
    charts discover feed imprint jobs login logout messages mobile notifications oembed pages people
    popular pro search settings signin stations stream tags terms-of-use upload you
""")
NAME = re.compile(r"[\w-]+", re.ASCII)


def read_url(url: Url) -> Reading:
    match url.sub, url.words:
        case "on", [_, *_]:
            return Short()
        case "w", ["player"]:
            return Wrapped(url.param("url"))
        case "api", ["tracks" | "playlists" | "users" as kind, id, *_]:
            # Newer players write 12 as soundcloud:tracks:12.
            return Post(kind.removesuffix("s"), unquote(id).rpartition(":")[2])
        case "" | "m", [name, *rest] if name not in RESERVED and NAME.fullmatch(name):
            return Account(f"soundcloud.com/{name}", "/".join(rest[:2]))
    return None if url.sub in ("", "m", "on", "w", "api") else Site()


def lookups(post: Post, url: Url) -> list[Lookup]:
    item = f"https://api.soundcloud.com/{post.kind}s/{escaped(post.id)}"
    return [oembed("https://soundcloud.com/oembed?format=json", item)]


PLATFORM = Platform("soundcloud", ("soundcloud.com",), read_url, lookups)
