"""A page's JSON-LD blocks, read as one graph."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from trapper.extract.metadata.values import declared_text

Thing = dict[str, Any]

LONGEST_BLOCK = 5_000_000
MOST_THINGS = 2_000
MOST_VALUES = 200

# Only these lead to the page's own subject. Comments, reviews and list items have other authors.
_NESTING = ("@graph", "mainEntity", "mainEntityOfPage", "author", "publisher", "isPartOf")
_ARTICLE = re.compile(r"article|posting|report$|^blogpost$|^recipe$|^question$|^review$|^howto$")
_PAGE = re.compile(r"page$|^creativework$|episode$|^dataset$|^thesis$")
_MEDIA = frozenset({"videoobject", "audioobject"})
_STRING_OR_LAST_COMMA = re.compile(r'("(?>(?:[^"\\]|\\.)*)"?)|,(?=\s*+[\]}])', re.DOTALL)


class Graph:
    def __init__(self, blocks: Iterable[str]) -> None:
        self._by_id: dict[str, Thing] = {}
        self._by_type: dict[str, list[Thing]] = {}
        waiting = deque(thing for block in blocks for thing in _listed(_load(block), MOST_THINGS))
        for _ in range(MOST_THINGS):
            if not waiting:
                break
            if isinstance(thing := waiting.popleft(), dict):
                self._add(thing)
                for key in _NESTING:
                    if key in thing:
                        waiting.extend(_listed(thing[key], MOST_THINGS))
        self.articles = self._matching(_ARTICLE)[:3]
        # The things that stand for the page itself, the most specific first.
        self.works = self.articles + self._matching(_PAGE)[:3]
        self.media = [thing for kind in sorted(_MEDIA) for thing in self.of_type(kind)]

    def of_type(self, kind: str) -> list[Thing]:
        return self._by_type.get(kind, [])[:3]

    def values(self, thing: Thing, key: str, inner: tuple[str, ...] = ("name",)) -> list[str]:
        """Return a property's texts. One that is a thing gives the first `inner` that it has."""
        texts = (self._text(value, inner) for value in _listed(thing.get(key), MOST_VALUES))
        return [text for text in texts if text]

    def each(
        self, things: list[Thing], key: str, inner: tuple[str, ...] = ("name",)
    ) -> Iterator[str]:
        for thing in things:
            if key in thing:
                yield from self.values(thing, key, inner)

    def _text(self, value: object, inner: tuple[str, ...]) -> str:
        if isinstance(value, str) and value in self._by_id and "url" not in inner:
            value = self._by_id[value]
        if isinstance(value, dict):
            reference = value.get("@id")
            target = self._by_id.get(reference, {}) if isinstance(reference, str) else {}
            given = (value.get(key) or target.get(key) for key in (*inner, "@value"))
            value = next(filter(None, given), None)
            if isinstance(value, list):
                names = [name for name in value[:MOST_VALUES] if isinstance(name, str)]
                value = "; ".join(names if "name" in inner else names[:1])
        return declared_text(value) if isinstance(value, str) else ""

    def _add(self, thing: Thing) -> None:
        if isinstance(key := thing.get("@id"), str) and len(thing) > len(self._by_id.get(key, "x")):
            self._by_id[key] = thing
        for kind in _listed(thing.get("@type"), 5):
            if isinstance(kind, str):
                name = kind.rpartition("/")[2].rpartition(":")[2].lower()
                self._by_type.setdefault(name, []).append(thing)

    def _matching(self, pattern: re.Pattern[str]) -> list[Thing]:
        kinds = [kind for kind in self._by_type if pattern.search(kind)]
        kinds.sort(key=lambda kind: kind in ("review", "question", "howto", "recipe"))
        return [thing for kind in kinds for thing in self._by_type[kind]]


def _listed(value: object, most: int) -> list[Any]:
    return value[:most] if isinstance(value, list) else [value]


def _load(block: str) -> object:
    if len(block) > LONGEST_BLOCK:
        return None
    try:
        return orjson.loads(block)
    except orjson.JSONDecodeError:
        pass
    # Templates leave raw line ends, trailing commas, and comment or CDATA wrappers.
    start = re.search(r"\{|\[\s*+\{", block.replace("CDATA[", "      ", 1))
    if not start:
        return None
    repaired = _STRING_OR_LAST_COMMA.sub(lambda match: match[1] or "", block[start.start() :])
    try:
        value = json.JSONDecoder(strict=False).raw_decode(repaired)[0]
        orjson.dumps(value)  # refuses half a surrogate pair, which no file could hold
    except ValueError, RecursionError, orjson.JSONEncodeError:
        return None
    return value
