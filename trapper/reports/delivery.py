"""One collection's folder of delivered files, which the user may edit and add to.

A hidden ledger holds the hash of each file as it was delivered. A file that no longer has that
hash, or that the ledger does not know, is the user's.
"""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from trapper.store.identity import digest
from trapper.store.layout import file_hash
from trapper.tables.atomic import replacing
from trapper.tables.cells import csv_bytes
from trapper.tables.names import safe_name

LEDGER = ".delivered.json"
MANIFEST = "manifest.csv"
MANIFEST_COLUMNS = (
    *("file", "url", "title", "author", "pubdate", "saved", "version"),
    *("sha256", "text_hash", "collection"),
)

# "edited": the user's file stays, and we have nothing newer. "withheld": we do.
Delivered = Literal["delivered", "unchanged", "edited", "withheld"]


@dataclass(slots=True)
class Ledger:
    collection: str
    hashes: dict[str, str] = field(default_factory=dict)  # by file name
    citations: dict[str, dict[str, object]] = field(default_factory=dict)


def on_disk(name: str) -> str:
    """File names are UTF-8 even under a locale that cannot spell them."""
    return os.fsdecode(name.encode())


def read_ledger(folder: Path) -> Ledger | None:
    try:
        fields = json.loads((folder / LEDGER).read_bytes())
        citations = {name: dict(facts) for name, facts in fields["citations"].items()}
        return Ledger(fields["collection"], dict(fields["hashes"]), citations)
    except OSError, ValueError, TypeError, KeyError, AttributeError:
        return None  # then every file that differs from ours counts as the user's


def folders_for(root: Path, collections: list[str]) -> dict[str, Path]:
    """A folder each, also where two names differ only in case or punctuation."""
    owners: dict[str, str] = {}
    for name in os.listdir(root) if root.is_dir() else ():
        if ledger := read_ledger(root / name):
            owners[os.fsencode(name).decode(errors="replace").casefold()] = ledger.collection
    folders = {}
    for collection in sorted(collections, key=lambda name: (safe_name(name) != name, name)):
        name = safe_name(collection)
        distinct = f"{name}-{digest(collection)[:8]}"
        if distinct.casefold() in owners or (
            owners.setdefault(name.casefold(), collection) != collection
        ):
            name = distinct
        folders[collection] = root / on_disk(name)
    return folders


class Delivery:
    def __init__(self, folder: Path, collection: str, *, overwrite: bool) -> None:
        self._folder = folder
        self._overwrite = overwrite
        self._ledger = read_ledger(folder) or Ledger(collection)

    def path(self, name: str) -> Path:
        return self._folder / on_disk(name)

    def put(self, name: str, content: bytes, citation: dict[str, object] | None) -> Delivered:
        """A file with a `citation` is listed in the manifest."""
        path, ledger, new_hash = self.path(name), self._ledger, file_hash(content)
        present = path.read_bytes() if path.is_file() else None
        if present != content:
            untouched = present is not None and file_hash(present) == ledger.hashes.get(name)
            if os.path.lexists(path) and not (untouched or self._overwrite):
                return "edited" if ledger.hashes.get(name) == new_hash else "withheld"
            with replacing(path, sync=False) as file:  # the store can deliver it again
                file.write(content)
        ledger.hashes[name] = new_hash
        if citation:
            ledger.citations[name] = citation
        return "unchanged" if present == content else "delivered"

    def write_manifest(self) -> Delivered:
        """It lists the files of earlier runs too, as far as they are still there."""
        ledger = self._ledger
        rows: list[list[object]] = [list(MANIFEST_COLUMNS)]
        for name, citation in sorted(ledger.citations.items()):
            if os.path.isfile(self.path(name)):
                own = {"file": name, "sha256": ledger.hashes.get(name)}
                cells = citation | own | {"collection": ledger.collection}
                rows.append([cells.get(column) for column in MANIFEST_COLUMNS])
        return self.put(MANIFEST, csv_bytes(rows), None) if ledger.citations else "unchanged"

    def close(self) -> None:
        ledger = self._ledger
        if ledger.hashes:
            fields = {name: getattr(ledger, name) for name in Ledger.__slots__}
            with replacing(self.path(LEDGER), sync=False) as file:
                file.write(json.dumps(fields, sort_keys=True).encode())
