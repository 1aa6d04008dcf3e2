"""Finding a store's files, index and locks from what the user typed."""

import os
import re
from pathlib import Path

import orjson

from trapper.errors import UsageError
from trapper.store import codec, layout
from trapper.store.catalog import Catalog
from trapper.store.database import Database, Locks
from trapper.store.disk import DiskFiles
from trapper.store.errors import FileTaken, StoreUnwritable
from trapper.store.files import Files
from trapper.store.identity import digest
from trapper.store.sqlite import FileLocks, ScratchDatabase, SqliteDatabase, readable_copy

_LITTER = ("lost+found/", "Thumbs.db", "desktop.ini")
NEEDS_CATALOG = "Writing to a store in S3 needs --catalog postgresql://..., which holds its locks."


def open_files(location: str | Path) -> Files:
    text = str(location)
    if not text or "\0" in text:
        raise UsageError("The store needs a name: a folder or s3://bucket/prefix.")
    # A Path made of "s3://bucket" has lost a slash.
    if match := re.match(r"s3:/+(.*)", text, re.IGNORECASE):
        try:
            from trapper.store.s3 import S3Files
        except ImportError as error:
            raise UsageError("A store in S3 needs trapper's `s3` extra (obstore).") from error
        return S3Files(match[1])
    if match := re.match(r"[A-Za-z][\w+]+://", text):
        raise UsageError(f"A store is a folder or s3://bucket/prefix, not {match[0]}...")
    return DiskFiles(Path(os.path.abspath(os.path.expanduser(text))))


def check_catalog_url(catalog: str) -> None:
    if catalog and not re.match(r"postgres(ql)?(\+\w+)?://", catalog):
        raise UsageError("--catalog must be a URL like postgresql://user@host/database.")


def store_id(files: Files, *, create: bool) -> str:
    """Read format.json, first making a store of an empty place if asked to."""
    content = files.get(layout.FORMAT_FILE)
    if content is None:
        if isinstance(files, DiskFiles) and files.root.is_file():
            raise UsageError(f"{files.location} is a file, not a store.")
        names = [n for n in files.children("") if not n.startswith(".") and n not in _LITTER]
        if names and layout.FORMAT_FILE not in names:
            raise UsageError(
                f"{files.location} is not a trapper store: it has other files and no "
                f"{layout.FORMAT_FILE}. Name a store, or an empty folder for a new one."
            )
        if not names and not create:
            raise UsageError(f"There is no store at {files.location}. `trapper archive` makes one.")
        if not names:
            _create(files)
        content = files.require(layout.FORMAT_FILE)
    try:
        fields = orjson.loads(content)
        number = int(fields["format"])
    except (ValueError, TypeError, KeyError) as error:
        raise UsageError(
            f"{files.location} is not a trapper store, or its {layout.FORMAT_FILE} is damaged."
        ) from error
    if number != layout.FORMAT:
        raise UsageError(
            f"The store {files.location} has format {number}, and this trapper reads only format "
            f"{layout.FORMAT}. Use a newer trapper. The store was not changed."
        )
    return digest(str(fields.get("id") or files.location))[:16]


def _create(files: Files) -> None:
    content = codec.dump_file({"format": layout.FORMAT, "id": os.urandom(16).hex()})
    try:
        files.put({layout.FORMAT_FILE: content}, only_new=[layout.FORMAT_FILE])
    except FileTaken, StoreUnwritable:
        if files.size(layout.FORMAT_FILE) is None:  # or else another shard got there first
            raise


def open_catalog(files: Files, url: str, identity: str) -> tuple[Catalog, Locks | None]:
    """A current index, and the locks unless there is nowhere to keep them."""
    locks: Locks | None = FileLocks(files) if isinstance(files, DiskFiles) else None
    database: Database
    path = None
    if url:
        try:
            from trapper.store.postgres import AdvisoryLocks, PostgresDatabase
        except ImportError as error:
            raise UsageError("--catalog needs trapper's `postgres` extra (psycopg).") from error
        database = PostgresDatabase(url, identity)
        locks = locks or AdvisoryLocks(database)
    elif isinstance(files, DiskFiles):
        database = SqliteDatabase(path := files.root / layout.CATALOG)
    else:
        database = ScratchDatabase()
    catalog = Catalog(database, files, identity)
    try:
        try:
            if not catalog.is_current():
                catalog.rebuild(unless_current=True)
        except StoreUnwritable as error:
            catalog.stand_in(error, readable_copy(path) if path else None)
    except BaseException:
        catalog.database.close()
        raise
    return catalog, locks
