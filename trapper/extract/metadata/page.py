"""The places where a page declares things about itself, gathered once."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from trapper.extract.metadata.jsonld import Graph
from trapper.extract.metadata.nodes import ancestors
from trapper.extract.metadata.overrides import KEY_ATTRIBUTES
from trapper.extract.metadata.values import declared_text, letters, tidy, web_url

MOST_TAGS = 5_000

_DECLARING = (
    'meta,title,h1,link[rel="canonical" i],link[rel="image_src"],base[href],'
    'script[type*="ld+json" i]'
)
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?![a-z])", re.I)
_CREDENTIALS = re.compile(r"(?:(?<=^http:)|(?<=^https:))//[^/?#]*@")
_OWN_ITEM = re.compile(r"article|posting|page|blog|creativework|recipe|video|question|report", re.I)
_GENERIC_LABELS = frozenset({"www", "com", "org", "net", "co", "gov", "edu", "ac"})
_DAY_FIRST_DOMAINS = frozenset(
    {"uk", "au", "nz", "ie", "in", "za", "eu", "de", "at", "ch", "fr", "es", "it", "nl", "be",
     "pl", "pt", "br", "ru", "dk", "no", "fi", "cz", "gr", "tr", "mx", "ar", "sg", "ng", "pk"}
)  # fmt: skip


class Page:
    def __init__(self, tree: LexborHTMLParser, url: str | None) -> None:
        self.tree = tree
        self.url = _CREDENTIALS.sub("//", web_url((url or "").strip()), count=1)
        found: defaultdict[str | None, list[LexborNode]] = defaultdict(list)
        for node in tree.css(_DECLARING):
            found["link" if node.tag == "base" else node.tag].append(node)
        self.main_headings = found["h1"]
        self._titles = found["title"]
        self._tags = _by_key(found["meta"][:MOST_TAGS])
        self._links: dict[str, str] = {}
        for node in found["link"]:
            kind = node.attrs.sget("rel", "base").lower()
            self._links.setdefault(kind, tidy(node.attrs.sget("href")))
        self.graph = Graph(node.text() for node in found["script"][:MOST_TAGS])

    def tag_values(self, key: str) -> list[str]:
        return list(self.tags(key)) if key in self._tags else []

    def tags(self, *keys: str) -> Iterator[str]:
        """Yield the non-empty values of these meta tags, in the order of the keys."""
        for key in keys:
            for raw in self._tags.get(key, ()):
                if text := declared_text(raw):
                    yield text

    def tag_keys(self) -> list[str]:
        return list(self._tags)

    def link(self, rel: str) -> str:
        return self._links.get(rel, "")

    @cached_property
    def address(self) -> str:
        """Where the page is. A saved file has only its own word for that."""
        declared = chain([self.link("canonical")], self.tags("og:url"), [self.link("base")])
        return self.url or next(filter(None, map(web_url, declared)), "")

    @cached_property
    def base(self) -> str:
        return web_url(self.link("base"), self.address) or self.address

    @cached_property
    def host(self) -> str:
        return urlsplit(self.address).hostname or ""

    @cached_property
    def title_tag(self) -> str:
        for node in self._titles[:50]:
            if not any(above.tag == "svg" for above in ancestors(node, 8)):
                return declared_text(node.text())
        return ""

    @cached_property
    def site_name(self) -> str:
        return (
            next(self.tags("og:site_name"), "")
            or next(self.graph.each(self.graph.of_type("website"), "name"), "")
            or next(self.graph.each(self.graph.works, "publisher"), "")
            or next(self.tags("application-name", "apple-mobile-web-app-title"), "")
        )

    @cached_property
    def publisher(self) -> str:
        names = chain(
            self.graph.each(self.graph.works + self.graph.of_type("website"), "publisher"),
            self.tags("citation_publisher", "dc.publisher", "dcterms.publisher", "publisher"),
        )
        return next((name for name in names if "://" not in name), "")

    @cached_property
    def _own_names(self) -> set[str]:
        labels = self.host.removeprefix("www.").split(".")
        names = [self.site_name, self.publisher, self.host, ".".join(labels)]
        names += [".".join(labels[-2:]), *(set(labels[:-1]) - _GENERIC_LABELS)]
        # Some templates put the headline where the site's name belongs.
        return {letters(name).removeprefix("the") for name in names if name.count(" ") < 7} - {""}

    def is_site(self, name: str) -> bool:
        """Tell whether `name` is what the site calls itself."""
        return letters(name).removeprefix("the") in self._own_names

    @cached_property
    def is_home(self) -> bool:
        parts = urlsplit(self.address)
        return bool(self.address) and parts.path in ("", "/") and not parts.query

    @cached_property
    def is_index(self) -> bool:
        """Whether this is a home, shop or list page, whose names and dates are other pages'."""
        if self.graph.articles:
            return False
        return (
            self.is_home
            or "product" in next(self.tags("og:type"), "").lower()
            or any(map(self.graph.of_type, ("product", "collectionpage", "searchresultspage")))
        )

    @cached_property
    def language(self) -> str:
        root = self.tree.root.attributes if self.tree.root else {}
        for value in chain(
            [root.get("lang") or root.get("xml:lang") or ""],
            self.tags("content-language", "og:locale", "dc.language", "dcterms.language"),
            self.tags("citation_language", "language", "inlanguage"),
            self.graph.each(self.graph.works, "inLanguage", ("alternateName",)),
        ):
            if (match := _LANGUAGE.match(value.strip())) and match[1].lower() != "und":
                code, script, region = match.groups("")
                return "-".join(filter(None, (code.lower(), script.title(), region.upper())))
        return ""

    @cached_property
    def date_language(self) -> str:
        """The language to read dates by. Templates say "en-US" wherever they are used."""
        if self.language in ("", "en", "en-US"):
            ending = self.host.rpartition(".")[2]
            if ending in _DAY_FIRST_DOMAINS:
                return "en-GB"
            if ending in ("us", "gov", "edu", "mil") or "en_US" in self.tags("og:locale"):
                return "en-US"
        return self.language


def _by_key(tags: list[LexborNode]) -> dict[str, list[str]]:
    """Gather the values of meta tags under each of their names."""
    values: dict[str, list[str]] = {}
    for node in tags:
        attributes = node.attributes
        if content := attributes.get("content") or attributes.get("value"):
            for attribute in KEY_ATTRIBUTES:
                # Microdata belongs to the item around it, which may be a comment or a product.
                if (key := attributes.get(attribute)) and (
                    attribute != "itemprop" or describes_page(node)
                ):
                    for name in key.lower().split()[:8]:
                        values.setdefault(name, []).append(content)
    return values


def describes_page(node: LexborNode) -> bool:
    """Tell whether a microdata property is about the page, and not some other item on it."""
    for above in ancestors(node):
        if kind := above.attrs.get("itemtype"):
            return bool(_OWN_ITEM.search(kind))
    return True
