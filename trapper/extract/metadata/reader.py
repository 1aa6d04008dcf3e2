"""All the fields of one page."""

import re
from collections.abc import Callable, Iterable, Iterator

from selectolax.lexbor import LexborHTMLParser

from trapper.extract.metadata.authors import find_author
from trapper.extract.metadata.dates import iso_date
from trapper.extract.metadata.overrides import MetaKeys
from trapper.extract.metadata.page import Page
from trapper.extract.metadata.published import page_dates
from trapper.extract.metadata.surroundings import Surroundings
from trapper.extract.metadata.titles import find_title
from trapper.extract.metadata.values import declared_text, tidy, web_url

OPENING_LENGTH = 300
URL_FIELDS = frozenset({"image", "url", "media", "audio", "canonical_url"})
DATE_FIELDS = frozenset({"pubdate", "modified"})

_HANDLE = re.compile(
    r"(?:(?:https?://)?(?:www\.|mobile\.)?(?:twitter|x)\.com/)?@*(\w{1,15})/?(?:\?.*)?", re.ASCII
)
_SENTENCES = re.compile(r".{80,}(?:[.!?…؟।](?=\s)|[。！？])")


def read_metadata(
    tree: LexborHTMLParser,
    url: str | None,
    override: MetaKeys | None = None,
    main_text: Callable[[], str] = str,
) -> dict[str, str]:
    """Return every field, "" where the page does not say. The tree is left as it is.

    `url` is the address after redirects, and `override` comes from `check_meta_keys`.
    `main_text` is called only when the page has no description.
    """
    override = override or {}
    page = Page(tree, url)
    title, headline = find_title(page)
    surroundings = Surroundings(page, headline)
    pubdate, modified = page_dates(page, surroundings)
    canonical = web_url(page.link("canonical"), page.base)
    fields = {
        "title": title,
        "author": find_author(page, surroundings),
        "image": _first_url(page, _images(page)),
        "content": "" if "content" in override else _description(page) or _opening(main_text()),
        "type": next(page.tags("og:type"), "article" if page.graph.articles else ""),
        "twitter_handle": _twitter_handle(page),
        "site_name": page.site_name,
        "url": _first_url(page, page.tags("og:url", "twitter:url")) or canonical or page.url,
        "pubdate": pubdate,
        "media": _first_url(page, _videos(page)),
        "audio": _first_url(page, _sounds(page)),
        "language": page.language,
        "canonical_url": canonical,
        "modified": modified,
        "publisher": page.publisher,
    }
    return fields | {field: _look_up(page, field, keys) for field, keys in override.items()}


def _look_up(page: Page, field: str, keys: dict[str, list[str]]) -> str:
    values = _chosen_tags(page, keys)
    if field in URL_FIELDS:
        return _first_url(page, values)
    if field == "author":
        values = (value for value in values if not web_url(value))
    if field in DATE_FIELDS:
        values = (iso_date(value, page.date_language) for value in values)
    return next(filter(None, values), "")


def _chosen_tags(page: Page, keys: dict[str, list[str]]) -> Iterator[str]:
    for attribute, names in keys.items():
        nodes = page.tree.css("[itemprop]" if attribute == "itemprop" else f"meta[{attribute}]")
        for name in names:
            for node in nodes:
                key = node.attrs.sget(attribute).strip().lower()
                if name == key or name in key.split():
                    given = map(node.attrs.get, ("content", "datetime", "src", "value"))
                    value = next(filter(None, given), "")
                    if node.tag == "link":
                        value = node.attrs.sget("href")
                    yield declared_text(value or node.text())


def _first_url(page: Page, links: Iterable[str]) -> str:
    return next(filter(None, (web_url(link, page.base) for link in links)), "")


def _images(page: Page) -> Iterator[str]:
    yield from page.tags("og:image", "og:image:secure_url", "og:image:url")
    yield from page.tags("twitter:image", "twitter:image:src")
    subjects = page.graph.works + page.graph.of_type("product") + page.graph.media
    for key in ("image", "primaryImageOfPage", "thumbnailUrl"):
        yield from page.graph.each(subjects, key, ("url", "contentUrl"))
    yield from page.tags("image", "thumbnailurl", "thumbnail")
    yield page.link("image_src")


def _videos(page: Page) -> Iterator[str]:
    yield from page.tags("og:video", "og:video:secure_url", "og:video:url")
    yield from page.tags("twitter:player:stream", "twitter:player")
    yield from _media_objects(page, "video")


def _sounds(page: Page) -> Iterator[str]:
    yield from page.tags("og:audio", "og:audio:secure_url", "og:audio:url")
    yield from _media_objects(page, "audio")


def _media_objects(page: Page, kind: str) -> Iterator[str]:
    addresses = ("contentUrl", "embedUrl", "url")
    yield from page.graph.each(page.graph.works, kind, addresses)
    for key in addresses[:2]:
        yield from page.graph.each(page.graph.of_type(kind + "object"), key, addresses)


def _description(page: Page) -> str:
    tags = page.tags(
        "og:description", "twitter:description", "description",
        "dc.description", "dcterms.description", "dcterms.abstract", "citation_abstract",
    )  # fmt: skip
    subjects = page.graph.works + page.graph.of_type("product") + page.graph.media
    return next(tags, "") or next(page.graph.each(subjects, "description"), "")


def _opening(text: str) -> str:
    text = tidy(text)
    if len(text) <= OPENING_LENGTH:
        return text
    if sentences := _SENTENCES.match(text, 0, OPENING_LENGTH):
        return sentences[0]
    start = text[:OPENING_LENGTH]
    return (start.rpartition(" ")[0] if " " in start[-40:] else start[:-1]) + "…"


def _twitter_handle(page: Page) -> str:
    matches = map(_HANDLE.fullmatch, page.tags("twitter:site", "twitter:creator"))
    return next((f"@{match[1]}" for match in matches if match), "")
