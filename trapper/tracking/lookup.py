"""From a URL as a user types it to the source that it means."""

import re
from string import punctuation
from urllib.parse import quote, unquote

from trapper.errors import UsageError
from trapper.store.identity import without_credentials
from trapper.store.records import SourceState
from trapper.store.store import Store
from trapper.urls import with_scheme


def find_state(store: Store, typed: str) -> SourceState | None:
    """The scheme may be left out, and a final slash or the spelling of accents may differ.

    Browsers percent-encode a URL that is copied, and Trapper Keeper dropped the slash.
    """
    url = typed.strip()
    spellings = [with_scheme(url)] if "://" in url else [with_scheme(url), f"http://{url}"]
    spellings += [_recoded(spelling) for spelling in spellings]
    spellings += [s[:-1] if s.endswith("/") else f"{s}/" for s in spellings]
    return next(filter(None, map(store.state, dict.fromkeys(spellings))), None)


def require_state(store: Store, typed: str) -> SourceState:
    if (state := find_state(store, typed)) is None:
        raise UsageError(f"{without_credentials(typed)} is not in the store {store.location}")
    return state


def _recoded(url: str) -> str:
    """Letters beyond ASCII in their other spelling."""
    if url.isascii():
        return re.sub(r"(?:%[89A-Fa-f][0-9A-Fa-f])+", lambda match: unquote(match[0]), url)
    return quote(url, safe=punctuation + " ", errors="replace")
