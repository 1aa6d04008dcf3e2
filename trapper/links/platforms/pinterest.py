"""Pinterest, on all its country hosts."""

import re

from trapper.links.lookup import (
    Lookup,
    escaped,
    oembed,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, Site, names
from trapper.links.url import Url

RESERVED = names("""
    _ about business categories discover docs explore homefeed ideas login news_hub offsite password
    pin resource search settings shopping signup source today topics url_shortener videos
""")
NAME = re.compile(r"[\w-]+", re.ASCII)
COUNTRY_HOSTS = r"(?:(?P<sub>.+)\.)?(?P<site>pinterest\.(?:com?\.)?[a-z]{2})"


def read_url(url: Url) -> Reading:
    if url.site == "pin.it" or (url.sub == "api" and url.words[:1] == ["url_shortener"]):
        return Short() if url.words else None
    if len(url.sub) > 2:
        return Site()
    match url.words:
        case ["pin", slug, *_] if slug not in ("create", "find"):
            return Post("pin", url.parts[1].rpartition("--")[2])
        case [name, *_] if name not in RESERVED and NAME.fullmatch(name):
            return Account(f"pinterest.com/{name}")
    return None


def lookups(post: Post, url: Url) -> list[Lookup]:
    pin = f"https://www.pinterest.com/pin/{escaped(post.id)}/"
    return [oembed("https://www.pinterest.com/oembed.json", pin)]


PLATFORM = Platform(
    "pinterest", ("pinterest.com", "pin.it"), read_url, lookups, host_pattern=COUNTRY_HOSTS
)
