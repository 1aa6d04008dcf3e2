"""Mastodon, on known instances only: `/@name` on any other host proves nothing."""

import re

from trapper.links.platform import Account, Platform, Reading, Site
from trapper.links.url import Url

HOSTS = (
    "mastodon.social",
    "mastodon.online",
    "mastodon.world",
    "mstdn.social",
    "mstdn.jp",
    "mas.to",
    "fosstodon.org",
    "hachyderm.io",
    "infosec.exchange",
    "pawoo.net",
    "chaos.social",
    "journa.host",
    "mastodon.art",
    "mastodon.cloud",
    "mastodon.green",
    "mastodonapp.uk",
    "mathstodon.xyz",
    "newsie.social",
    "piaille.fr",
    "techhub.social",
    "troet.cafe",
    "universeodon.com",
)
NAME = re.compile(r"@(\w(?:[\w.-]*\w)?)(?:@([\w-]+(?:\.[\w-]+)+))?", re.ASCII)


def read_url(url: Url) -> Reading:
    if url.sub:
        return Site()
    match url.words:
        case ["users", name, *rest]:
            return _account(url.site, f"@{name}", rest)
        case ["web" | "deck", name, *rest] | [name, *rest]:
            return _account(url.site, name, rest)
    return None


def _account(instance: str, text: str, rest: list[str]) -> Account | None:
    name = NAME.match(text)
    post = next(filter(str.isdecimal, rest), "")
    return Account(f"{name[2] or instance}/@{name[1]}", post) if name else None


PLATFORM = Platform("mastodon", HOSTS, read_url)
