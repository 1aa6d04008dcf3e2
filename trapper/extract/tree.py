"""Bytes to text, and text to a tree."""

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode


def decode(body: bytes, content_type: str = "") -> str:
    return html_to_unicode(content_type, body)[1]


def parse(html: str | bytes, content_type: str = "") -> LexborHTMLParser:
    return LexborHTMLParser(decode(html, content_type) if isinstance(html, bytes) else html)
