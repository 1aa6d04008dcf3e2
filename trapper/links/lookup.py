"""A look-up as data: one request, and a function that reads its answer."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from trapper.errors import RowFailure

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser


class Answer:
    """A response, parsed only as far as a reader asks. Whatever is missing reads as empty."""

    def __init__(
        self,
        url: str,
        body: bytes,
        status: int = 200,
        content_type: str = "",
        failure: RowFailure | None = None,
    ) -> None:
        self.url = url
        self.status = status
        self.body = body
        self.content_type = content_type
        self.failure = failure  # what the status means in general, unless it is a success

    @cached_property
    def text(self) -> str:
        from trapper.extract.tree import decode

        return decode(self.body, self.content_type)

    @cached_property
    def tree(self) -> LexborHTMLParser:
        from trapper.extract.tree import parse

        return parse(self.text)

    @cached_property
    def json(self) -> Any:
        return load_json(self.body)

    def field(self, *path: str | int) -> str:
        return text_at(self.json, *path)

    def attribute(self, selector: str, name: str) -> str:
        node = self.tree.css_first(selector)
        return (node.attributes.get(name) or "").strip() if node else ""

    def text_of(self, selector: str) -> str:
        node = self.tree.css_first(selector)
        return node.text().strip() if node else ""

    def meta(self, name: str) -> str:
        return self.attribute(f'meta[property="{name}"], meta[name="{name}"]', "content")

    @property
    def canonical(self) -> str:
        return self.attribute("link[rel=canonical]", "href") or self.meta("og:url")


class Author(NamedTuple):
    """A link that an answer gives for the account. It counts only if it classifies as one."""

    url: str
    id: str = ""


class Lookup(NamedTuple):
    """`read` gives the author, or raises `RowFailure` where the answer says why there is none."""

    url: str
    read: Callable[[Answer], Author]
    # A body makes the request a POST.
    json: Mapping[str, Any] | None = None
    cookie: str = ""
    # What an HTTP status means here, where that is certain enough to skip the other look-ups.
    verdicts: Mapping[int, str] = {}
    # Whether the post may live on its author's own domain.
    own_domains: bool = False


def load_json(text: str | bytes) -> Any:
    import orjson

    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return None


def value_at(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except LookupError, TypeError:
        return None
    return value


def items_at(value: Any, *path: str | int) -> list[Any]:
    found = value_at(value, *path)
    return found if isinstance(found, list) else []


def text_at(value: Any, *path: str | int) -> str:
    found = value_at(value, *path)
    return str(found) if type(found) in (str, int) else ""


def escaped(text: str) -> str:
    return quote(text, safe="", errors="replace")


def named(prefix: str, name: str, id: str = "") -> Author:
    """The author whose address is `prefix` and a name that an answer gave."""
    return Author(prefix + escaped(name) if name else "", id)


def oembed(endpoint: str, url: str) -> Lookup:
    return Lookup(f"{endpoint}{'&' if '?' in endpoint else '?'}url={escaped(url)}", read_oembed)


def read_oembed(answer: Answer) -> Author:
    return Author(answer.field("author_url"))


def read_canonical(answer: Answer) -> Author:
    return Author(answer.canonical)
