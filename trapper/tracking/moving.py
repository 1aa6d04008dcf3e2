"""Copying a store to a place that may not be one yet."""

import os

from trapper.errors import UsageError
from trapper.store.copy import Copied, copy_store
from trapper.store.opening import NEEDS_CATALOG
from trapper.store.store import Store
from trapper.tracking.places import is_within


def in_s3(location: str) -> bool:
    return location.lower().startswith("s3:")


def copy_to(source: Store, target: str, catalog: str = "") -> Copied:
    """What is sure to be refused is refused before the target is made."""
    if in_s3(target) and not catalog:
        raise UsageError(NEEDS_CATALOG)
    if is_within(os.path.expanduser(target), source.location):
        raise UsageError("A store cannot be copied into itself.")
    with Store.open(target, catalog, create=True) as opened:
        return copy_store(source, opened)
