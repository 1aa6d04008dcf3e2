"""The snippet as a file, and the pictures that it shows."""

import re
from collections.abc import Mapping
from html import escape, unescape

ATTRIBUTES = {  # all that a snippet may have, but for the `rel` that every link gets
    "*": {"dir"},
    "a": {"href"},
    "img": {"data-url", "alt"},
    "li": {"value"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_HEAD = (
    '<!DOCTYPE html>\n<meta charset="utf-8">\n'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    "<style>body{max-width:48em;margin:2em auto;padding:0 1em;font:1rem/1.5 sans-serif}"
    "img{max-width:100%}pre{overflow:auto}table{border-collapse:collapse}"
    "td,th{border:1px solid #bbb;padding:.2em .5em;vertical-align:top}</style>\n"
)
# A snippet has "<" escaped in its text and quotes in its attributes, so only real tags match.
_IMAGE = re.compile(r'<img data-url="([^"]*)"(?: src="[^"]*")?')


def as_document(sanitised: str) -> str:
    """A page that opens from disk with the right charset."""
    return f"{_HEAD}{sanitised}\n"


def show_images(snippet: str, sources: Mapping[str, str]) -> str:
    """Give each image the path that `sources` has for its URL. Other images get no `src`."""

    def point(image: re.Match[str]) -> str:
        path = sources.get(unescape(image[1]))
        return f'<img data-url="{image[1]}"' + (f' src="{escape(path)}"' if path else "")

    return _IMAGE.sub(point, snippet)
