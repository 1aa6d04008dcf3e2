"""Checks that the store commands share, made before any work is done."""

import os
from pathlib import Path

from trapper.errors import UsageError
from trapper.store.store import Store


def is_within(path: str | Path, folder: str | Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def keep_out_of(store: Store, output: str | Path | None) -> None:
    if output and str(output) != "-" and is_within(output, store.location):
        raise UsageError(f"{output}: this is inside the store {store.location}; write it elsewhere")


def require_collection(store: Store, collection: str) -> None:
    """A mistyped name must not pass for an empty result."""
    if collection and not any(store.states(collection=collection)):
        raise UsageError(f'the store has no collection "{collection}"')
