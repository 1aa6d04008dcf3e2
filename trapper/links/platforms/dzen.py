"""Dzen, formerly Yandex Zen. No field of a post's page is known to give its channel's address."""

import re

from trapper.links.platform import Account, Platform, Post, Reading, Site, Wrapped, names
from trapper.links.url import Url

RESERVED = names("""
    a about articles away b embed help id legal login media news pogoda profile search shorts sport
    subscriptions suite t topic user video
""")
NAME = re.compile(r"[\w.-]*\w", re.ASCII)


def read_url(url: Url) -> Reading:
    if url.sub not in ("", "m"):
        return Site()
    match url.words:
        case ["away"]:
            return Wrapped(url.param("to"))
        case ["id", id, *rest] | ["media", "id", id, *rest] if id.isalnum():
            return Account(f"dzen.ru/id/{id}", rest[0] if rest else "", id)
        case ["a" | "b" | "shorts" | "embed", _] | ["video", "watch", _]:
            return Post("post", url.parts[-1])
        case ["media", name, *rest] | [name, *rest] if name not in RESERVED and NAME.fullmatch(
            name
        ):
            return Account(f"dzen.ru/{name}", rest[0] if rest else "")
    return None


PLATFORM = Platform("dzen", ("dzen.ru", "zen.yandex.ru", "zen.yandex.com"), read_url)
