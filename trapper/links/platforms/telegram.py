"""Telegram. Every link names its chat, so nothing is ever looked up."""

import re

from trapper.links.platform import Account, Platform, Reading, Wrapped, names
from trapper.links.url import Url

RESERVED = names("""
    addemoji addlist addstickers addstyle addtheme auction auth bg boost call confirmphone contact
    giftcode invoice joinchat login msg newbot nft proxy setlanguage share socks web
""")
NAME = re.compile(r"@?([a-z]\w{2,31})(?![\w.-])", re.ASCII)
INVITE = re.compile(r"[\w-]+", re.ASCII)


def read_url(url: Url) -> Reading:
    if url.site == "tg":
        return _app_link(url)
    if url.sub:
        return _public(url.sub, url.words)
    match url.words:
        case ["s", name, *rest] | ["boost", name, *rest]:
            return _public(name, rest)
        case ["c", id, *rest]:
            return _private(id, rest)
        case ["joinchat", _, *_]:
            return _invite(url.parts[1])
        case ["boost"]:
            return _private(url.param("c"), [])
        case ["iv"]:
            return Wrapped(url.param("url"))
        case [name, *_] if name[0] in "+ ":
            return _invite(url.parts[0][1:])
        case [name, *rest]:
            return _public(name, rest)
    return None


def _app_link(url: Url) -> Reading:
    post = [url.param("post")]
    match url.words:
        case ["resolve" | "privatepost" | "boost"]:
            return _public(url.param("domain").lower(), post) or _private(
                url.param("channel"), post
            )
        case ["join"]:
            return _invite(url.param("invite"))
    return None


def _public(text: str, rest: list[str]) -> Account | None:
    name = NAME.match(text)
    return Account(f"t.me/{name[1]}", _post(rest)) if name and name[1] not in RESERVED else None


def _private(id: str, rest: list[str]) -> Account | None:
    return Account(f"t.me/c/{id}", _post(rest), id) if id.isdecimal() else None


def _invite(text: str) -> Account | None:
    code = INVITE.match(text)
    # Digits alone are somebody's phone number.
    return Account(f"t.me/+{code[0]}") if code and not code[0].isdigit() else None


def _post(rest: list[str]) -> str:
    if not rest or not rest[-1].isdecimal():
        return ""
    return f"story{rest[-1]}" if rest[0] == "s" else rest[-1]


PLATFORM = Platform("telegram", ("t.me", "telegram.me", "telegram.dog"), read_url, scheme="tg")
