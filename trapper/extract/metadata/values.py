"""Tidying the strings that a page hands over."""

import html
import re
import unicodedata
from urllib.parse import urljoin, urlsplit

LONGEST_VALUE = 10_000

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060\ufeff]")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_MARKUP = re.compile(r"</?(?:p|br|b|i|em|strong|span|div|a|sup|sub)(?:\s[^<>]{0,300})?/?>")
_WORD = re.compile(r"[\u0e00-\u0eff\u3041-\u30fa\u3400-\u9fff]|[^\W_\u0e00-\u0eff\u3041-\u9fff]+")
_NO_VALUE = frozenset({"null", "undefined", "none", "false", "[object object]"})


def tidy(text: str) -> str:
    """Collapse white space and drop control characters."""
    text = " ".join(text.strip()[:LONGEST_VALUE].split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


def declared_text(text: str) -> str:
    """Tidy a tag's or JSON-LD's value, which templates often escape twice or leave markup in."""
    text = tidy(text)
    if "&" in text:
        for _ in range(2):
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        text = tidy(text)
    if "</" in text or "<br" in text:
        text = tidy(_MARKUP.sub(lambda tag: " " if tag[0][1:3] in ("br", "/p") else "", text))
    return "" if text.lower() in _NO_VALUE or (text[:2], text[-2:]) == ("{{", "}}") else text


def words(text: str) -> list[str]:
    """Split for comparing. In scripts written without spaces each character is a word."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def letters(text: str) -> str:
    return "".join(words(text))


def web_url(link: str, base: str = "") -> str:
    """Return the absolute http(s) address of `link`, or "" if it has none."""
    if not 0 < len(link) < LONGEST_VALUE:
        return ""
    try:
        url = link if link.startswith(("https://", "http://")) else urljoin(base, link)
        parts = urlsplit(url)
    except ValueError:
        return ""
    return url.replace(" ", "%20") if parts.scheme in ("http", "https") and parts.hostname else ""
