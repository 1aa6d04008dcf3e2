"""Saved images in a form that cannot run, even when one is opened in a tab of its own."""

import base64
import re
from typing import NamedTuple

MEDIA_TYPES = {
    "avif": "image/avif",
    "bmp": "image/bmp",
    "gif": "image/gif",
    "ico": "image/x-icon",
    "jpeg": "image/jpeg",
    "jpg": "image/jpeg",
    "png": "image/png",
    "svg": "image/svg+xml",
    "webp": "image/webp",
}
SVG_ROOT = re.compile(rb"<svg\s[^<>]*")
SVG_SIZE = re.compile(
    rb"""\s(width|height|viewBox)=["']([-\d.,\s]{1,80}(?:px|pt|[cme]m|in)?)["']"""
)


class Picture(NamedTuple):
    content: bytes
    suffix: str

    @property
    def data_url(self) -> str:
        return f"data:{MEDIA_TYPES[self.suffix]};base64,{base64.b64encode(self.content).decode()}"


def is_picture(filename: str) -> bool:
    """Whether a file is of a kind that browsers show."""
    return filename.rpartition(".")[2] in MEDIA_TYPES


def inert_picture(filename: str, content: bytes) -> Picture | None:
    if not is_picture(filename):
        return None
    picture = Picture(content, filename.rpartition(".")[2])
    return _wrapped(picture) if picture.suffix == "svg" else picture


def _wrapped(svg: Picture) -> Picture:
    """An SVG is a document that may hold scripts. As an image inside ours, it only draws."""
    root = SVG_ROOT.search(svg.content)
    sizes = dict(SVG_SIZE.findall(root[0])) if root else {}
    if box := sizes.pop(b"viewBox", b"").replace(b",", b" ").split()[2:]:
        sizes[b"viewBox"] = b" ".join((b"0 0", *box))
    attributes = b"".join(b' %s="%s"' % size for size in sizes.items())
    image = f'<image width="100%" height="100%" href="{svg.data_url}"/>'.encode()
    return Picture(
        b'<svg xmlns="http://www.w3.org/2000/svg"%s>%s</svg>' % (attributes, image), "svg"
    )
