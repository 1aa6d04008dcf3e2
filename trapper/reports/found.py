"""The results of a search, as rows and as lines for a terminal."""

from collections.abc import Callable

from trapper.errors import UsageError
from trapper.store.records import Hit
from trapper.store.store import Store
from trapper.terminal import printable
from trapper.tracking.places import require_collection

COLUMNS = ("url", "version", "current", "title", "accessed_on", "passage")
NO_LIMIT = 2**62


def search(
    store: Store, words: str, *, all_versions: bool, collection: str, limit: int
) -> list[Hit]:
    """A `limit` of 0 gives every hit."""
    if not words.strip():
        raise UsageError("give the words to search for")
    require_collection(store, collection)
    return store.search(
        words, all_versions=all_versions, collection=collection, limit=limit or NO_LIMIT
    )


def hit_row(hit: Hit) -> dict[str, object]:
    return {name: getattr(hit, name) for name in COLUMNS}


def hit_text(hit: Hit, stress: Callable[[str], str]) -> str:
    pieces, place = [], 0
    for start, end in hit.matches:
        pieces += [printable(hit.passage[place:start]), stress(printable(hit.passage[start:end]))]
        place = end
    passage = "".join(pieces) + printable(hit.passage[place:])
    version = f"version {hit.version}{'' if hit.current else ' (superseded)'}"
    facts = [" ".join(hit.title.split()), version, f"saved {hit.accessed_on[:10]}"]
    return f"{printable(hit.url)}\n  {printable(', '.join(filter(None, facts)))}\n  {passage}\n"
