"""Hosts that belong to no platform and carry another link in their own."""

import re
from base64 import urlsafe_b64decode
from collections.abc import Callable
from urllib.parse import unquote

from trapper.links.platform import Platform, Reading, Site, Wrapped
from trapper.links.url import Url

WAYBACK = re.compile(r"/web/(?:[\d*]+(?:[a-z]{2}_)?/)?(.+)")
ARCHIVE_TODAY = re.compile(r"/(?:[\d.-]{8,}|newest|oldest|latest)/(http.+)")
AMP_CACHE = re.compile(r"/(?:amp|[cvi])/(s/)?(.+)")
PROOFPOINT_RUN = re.compile(r"\*\*([\w-])|\*", re.ASCII)
RUN_LENGTHS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"


def _parameter(name: str, *first_words: str) -> Callable[[Url], Reading]:
    def read(url: Url) -> Reading:
        if first_words and not (url.words and url.words[0] in first_words):
            return Site()
        return Wrapped(url.param(name))

    return read


def _after(pattern: re.Pattern[str]) -> Callable[[Url], Reading]:
    def read(url: Url) -> Reading:
        match = pattern.fullmatch(_with_fragment(url))
        if not match:
            return Site()
        return Wrapped(unquote(match[1]) if "%3a" in match[1][:8].lower() else match[1])

    return read


def _with_fragment(url: Url) -> str:
    return f"{url.target}#{url.fragment}" if url.fragment else url.target


def _amp(url: Url) -> Reading:
    match = AMP_CACHE.fullmatch(url.target)
    return Wrapped(f"{'https' if match[1] else 'http'}://{match[2]}") if match else Site()


def _google(url: Url) -> Reading:
    match url.sub, url.words:
        case _, ["url"]:
            return Wrapped(url.param("url") or url.param("q"))
        case "", ["amp", *_]:
            return _amp(url)
        case "translate", ["translate" | "website"]:
            return Wrapped(url.param("u"))
    return Site()


def _translated(url: Url) -> Reading:
    host = "-".join(piece.replace("-", ".") for piece in url.sub.split("--"))
    query = "&".join(pair for pair in url.query.split("&") if not pair.startswith("_x_tr_"))
    return Wrapped(f"https://{host}{url.path}{'?' if query else ''}{query}")


def _proofpoint(url: Url) -> Reading:
    match url.words:
        case ["v1", "url"]:
            return Wrapped(url.param("u"))
        case ["v2", "url"]:
            return Wrapped(unquote(url.param("u").replace("-", "%").replace("_", "/")))
        case ["v3", *_]:
            return Wrapped(_proofpoint_v3(_with_fragment(url).removeprefix("/v3/__")))
    return Site()


def _proofpoint_v3(text: str) -> str:
    """Each `*` stands for one of the characters listed in base64, and `**X` for a run of them."""
    target, found, tail = text.rpartition("__;")
    if not found:
        return text.removesuffix("__")
    try:
        hidden = iter(urlsafe_b64decode(tail.partition("!")[0] + "==").decode())
    except ValueError:
        return target

    def restore(run: re.Match[str]) -> str:
        size = RUN_LENGTHS.index(run[1]) + 2 if run[1] else 1
        restored = ""
        while size > 0 and (character := next(hidden, "")):
            restored += character
            size -= len(character.encode())
        return restored

    return PROOFPOINT_RUN.sub(restore, target)


ARCHIVE_TODAY_HOSTS = tuple(
    f"archive.{end}" for end in ("today", "ph", "is", "fo", "md", "vn", "li")
)
GOOGLE_HOSTS = r"(?:(?P<sub>.+)\.)?(?P<site>google\.(?:com|cat|(?:com?\.)?[a-z]{2}))"

WRAPPERS = (
    Platform("", (), _google, host_pattern=GOOGLE_HOSTS),
    Platform("", ("cdn.ampproject.org",), _amp),
    Platform("", ("translate.goog",), _translated),
    Platform("", ("urldefense.com", "urldefense.us", "urldefense.proofpoint.com"), _proofpoint),
    Platform("", ("web.archive.org",), _after(WAYBACK)),
    Platform("", ARCHIVE_TODAY_HOSTS, _after(ARCHIVE_TODAY)),
    Platform("", ("safelinks.protection.outlook.com", "gate.sc", "exit.sc"), _parameter("url")),
    Platform("", ("steamcommunity.com",), lambda url: (
        Wrapped(url.param("url") or url.param("u")) if url.words == ["linkfilter"] else Site()
    )),
    Platform("", ("slack-redir.net",), _parameter("url", "link")),
    Platform("", ("duckduckgo.com",), _parameter("uddg", "l")),
    Platform("", ("l.messenger.com", "redirect.viglink.com"), _parameter("u")),
    Platform("", ("t.umblr.com",), _parameter("z", "redirect")),
    Platform("", ("href.li",), lambda url: Wrapped(url.query)),
)  # fmt: skip
