"""VK. The owner's number is in the link of every item: below zero for a community."""

import re

from trapper.links.platform import Account, Platform, Reading, Site, Wrapped, names
from trapper.links.url import Url

RESERVED = names("""
    about ads albums apps audio audios away blog bookmarks bugs clips dev docs edit events faq feed
    friends games groups help im jobs join legal login market mobile music photo photos podcasts
    privacy products restore search services settings share stickers support terms video videos
    vkpay wall
""")
ITEM = re.compile(
    r"(wall|videos?|clips?|photos?|albums?|audios?|docs?|topic|market|product"
    # With a bare number these could be names, such as story24.
    r"|(?:page|story|poll|podcasts?|note|audio_playlist|article)(?=-|\d+_))"
    r"(-?)(\d+)(?:_(\d+)\w*)?(?:[/-].*)?",
    re.ASCII,
)
NUMBERED = re.compile(r"(id|club|public|event|board|-)(\d+)", re.ASCII)
NAME = re.compile(r"(?!(?:app|write)\d+(?:_|\Z))[a-z0-9_.]+[a-z0-9_](?<!\.php)(?<!\.html)")


def read_url(url: Url) -> Reading:
    if url.words in (["away.php"], ["away"]):
        target = url.param("to")  # in UTF-8, or in the code page that VK's own pages have
        return Wrapped(url.param("to", "cp1251") if "\ufffd" in target else target)
    if url.sub not in ("", "m", "new", "0"):
        return Site()
    # An item that is open over a page is what was shared, whoever owns the page.
    if url.query and (item := _item(url.param("z")) or _item(url.param("w"))):
        return item
    match url.words:
        case ["video_ext.php" | "clip_ext.php"]:
            return _item(f"video{url.param('oid')}_{url.param('id') or 0}")
        case ["video", "playlist", id, *_] | ["playlist", id, *_]:
            return _item(f"album{id}")
        case ["video", name, *_] if name[0] == "@":
            return _page(name[1:])
        case ["clips", name, *_]:
            return _page(name.removeprefix("@"))
        case [name, *_] if name[0] == "@":
            owner, _, slug = name[2:].partition("-")
            return _page(name[1] + owner, slug) if name[1:] else None
        case [name, *_]:
            return _item(name) or (None if url.site == "vkvideo.ru" else _page(name))
    return None


def _item(text: str) -> Account | None:
    match = ITEM.fullmatch(text)
    if not match:
        return None
    kind, minus, owner, item = match.groups()
    return _owner(bool(minus), owner, f"{kind}{item}" if item else "")


def _page(name: str, post: str = "") -> Account | None:
    if match := NUMBERED.fullmatch(name):
        return _owner(match[1] != "id", match[2], post)
    if name in RESERVED or not NAME.fullmatch(name):
        return None
    return _item(name) or Account(f"vk.com/{name}", post)


def _owner(community: bool, number: str, post: str) -> Account:
    name = f"{'club' if community else 'id'}{number}"
    return Account(f"vk.com/{name}", post, name)


def wall(url: Url) -> str:
    return "rate_limited" if url.words in (["challenge.html"], ["429.html"]) else ""


PLATFORM = Platform("vk", ("vk.com", "vk.ru", "vkontakte.ru", "vkvideo.ru"), read_url, wall=wall)
