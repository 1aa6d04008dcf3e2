"""From a URL as a user types it to the source that it means."""

from trapper.store.records import SourceState
from trapper.store.store import Store
from trapper.urls import with_scheme


def find_state(store: Store, typed: str) -> SourceState | None:
    """The scheme may be left out. Trapper Keeper dropped a final slash that users' lists have."""
    url = typed.strip()
    spellings = [with_scheme(url)] if "://" in url else [with_scheme(url), f"http://{url}"]
    spellings += [spelling[:-1] for spelling in spellings if spelling.endswith("/")]
    return next(filter(None, map(store.state, spellings)), None)
