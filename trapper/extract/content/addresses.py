"""The absolute addresses of a page's links, images and embedded media."""

import re
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from trapper.extract.content.blocks import Attributes
from trapper.extract.content.cloaks import uncloak_link

IMAGES = frozenset({"img", "amp-img"})

_LINK_SCHEMES = frozenset({"http", "https", "ftp", "mailto", "tel"})
_WEB = frozenset({"http", "https"})
_SCHEME = re.compile(r"([a-z][a-z\d+.-]*+):", re.IGNORECASE)
_ORIGIN = re.compile(r"https?://[^/?#]+", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_LAZY_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_LAZY_SOURCES = (
    "data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-echo",
    "data-original-src", "data-hi-res-src", "data-cfsrc", "data-ezsrc", "nitro-lazy-src", "src",
)  # fmt: skip
# An address in a srcset may hold commas; only white space or a final comma ends it.
_CANDIDATE = re.compile(r"([^\s,]\S*+)(?:(?<=,)|\s*+(\d{1,9}(?:\.\d{1,9})?)?[^,]*+)")
_PLACEHOLDER = re.compile(
    r"/(?:spacer|blank|pixel|transparent|trans|clear|1x1|1px|lazy[\w-]{0,20}|[\w-]{0,20}placeholder)"
    r"\.(?:gif|png|svg)(?:\?|$)",
    re.IGNORECASE,
)
_BASE_LENGTH = 1_000  # every link repeats it
_NO_SIZE = frozenset({"0", "1", "0px", "1px"})


class Addresses:
    """Each method gives "" or nothing for an address that is broken, unsafe or leads nowhere."""

    def __init__(self, tree: LexborHTMLParser, url: str | None) -> None:
        self._page = self.base = (url or "").partition("#")[0]
        self._links: dict[str, str] = {}
        self._pictures: dict[int, str] = {}
        self._root = ""
        if bases := [base for base in tree.tags("base") if "href" in base.attrs]:
            named = self._absolute(bases[0].attrs["href"], _WEB)
            self.base = named if 0 < len(named) <= _BASE_LENGTH else self._page
        self._root, self._site = _origin(self.base), _origin(self._page)

    def link(self, href: str) -> str:
        if href not in self._links:
            url = self._absolute(uncloak_link(href), _LINK_SCHEMES)
            address, _, fragment = url.partition("#")
            stays_here = href.startswith("#") or (address == self._page and "#" in url)
            self._links[href] = "" if stays_here and not fragment.startswith(("/", "!")) else url
        return self._links[href]

    def image(self, node: LexborNode) -> str:
        """The largest form of a picture. A <noscript> copy of a lazy picture is not another."""
        parent = node.parent
        if parent is not None and parent.tag == "noscript":
            twin = _element_before(parent)
            if twin is not None and twin.tag == "img" and self._picture(twin):
                return ""
        return self._picture(node)

    def media(self, node: LexborNode) -> list[str]:
        attributes = node.attributes
        if _has_no_size(attributes):
            return []
        players = [
            attributes,
            *(child.attributes for child in node.iter() if child.tag == "source"),
        ]
        return [url for each in players if (url := self._first(each, (*_LAZY_SOURCES, "data")))]

    def within_site(self, url: str) -> str:
        """The address without this site's origin, which changes when the whole site moves."""
        return url.removeprefix(f"{self._site}/") if self._site else url

    def _picture(self, node: LexborNode) -> str:
        if node.mem_id not in self._pictures:
            self._pictures[node.mem_id] = self._find_picture(node)
        return self._pictures[node.mem_id]

    def _find_picture(self, node: LexborNode) -> str:
        attributes = node.attributes
        if _has_no_size(attributes) and "data-src" not in attributes:
            return ""
        url = self._largest(attributes) or self._first(attributes, _LAZY_SOURCES)
        if not url and (source := _first_source(node)) is not None:
            url = self._largest(source.attributes)
        return url

    def _largest(self, attributes: Attributes) -> str:
        for name in _LAZY_SETS:
            if name in attributes and (candidates := _CANDIDATE.findall(attributes[name] or "")):
                written, _ = max(candidates, key=lambda candidate: float(candidate[1] or 1))
                if url := self._file(written.rstrip(",")):
                    return url
        return ""

    def _first(self, attributes: Attributes, names: tuple[str, ...]) -> str:
        for name in names:
            if name in attributes and (url := self._file(attributes[name])):
                return url
        return ""

    def _file(self, written: str | None) -> str:
        url = self._absolute(written, _WEB)
        return "" if _PLACEHOLDER.search(url) or written in ("true", "false", "#") else url

    def _absolute(self, written: str | None, schemes: frozenset[str]) -> str:
        url = (written or "").strip()
        if not url or url.startswith("data:"):
            return ""
        url = (url if url.isprintable() else _CONTROL.sub("", url)).replace(" ", "%20")
        if url.startswith(("https://", "http://")):
            return url
        if self._root and url[0] == "/" and url[1:2] != "/" and "/." not in url:
            return self._root + url  # as most are, and urljoin is slow
        try:
            url = urljoin(self.base, url)
        except ValueError:
            return ""
        scheme = _SCHEME.match(url)
        return url if scheme is None or scheme[1].lower() in schemes else ""


def written_addresses(node: LexborNode) -> object:
    """All the markup that the address of a picture or a player may be read from."""
    if node.tag not in IMAGES:
        return node.html
    source = _first_source(node)
    return node.attributes, None if source is None else source.attributes


def _first_source(image: LexborNode) -> LexborNode | None:
    """Only the first: every <img> of one <picture> would otherwise read all its siblings."""
    parent = image.parent
    return next(parent.iter()) if parent is not None and parent.tag == "picture" else None


def _origin(url: str) -> str:
    return origin[0] if (origin := _ORIGIN.match(url)) else ""


def _has_no_size(attributes: Attributes) -> bool:
    return attributes.get("width") in _NO_SIZE and attributes.get("height") in _NO_SIZE


def _element_before(node: LexborNode) -> LexborNode | None:
    before = node.prev
    return before.prev if before is not None and before.is_text_node else before
