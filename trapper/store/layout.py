"""Where format 1 keeps each file. Paths are relative to the store, with forward slashes.

Names are short lower-case ASCII, so that they mean the same on every file system and in S3.
"""

import re
from hashlib import sha256

from trapper.store.identity import digest, key_parts

FORMAT = 1
FORMAT_FILE = "format.json"
CATALOG = "catalog.sqlite"
PAGES = "pages"
MEDIA = "media"
RUNS = "runs"
NOTES = "notes"
REVIEW = "manual_review"
LOCKS = ".locks"
STAGING = ".staging"
COPYING = ".copying"  # there while a copy into the store is unfinished
SOURCE = "source.json"
RECORD = "record.json"
TEXT = "text.txt"
SNIPPET = "snippet.html"
RENDERED = "rendered.html"
CAPTURES = "captures"

_NOT_IN_SLUG = re.compile(r"[^A-Za-z0-9]+")
_NOT_IN_HOST = re.compile(r"[^a-z0-9.-]+")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_FILE_NAME = re.compile(r"[a-z0-9-]{1,40}\.[a-z0-9]{1,10}")
_MEDIA_PATH = re.compile(r"media/([0-9a-f]{2})/(\1[0-9a-f]{62})\.[a-z0-9]{1,10}")
_SOURCE_FOLDER = re.compile(r"pages/[a-z0-9._-]+/[a-z0-9-]+-[0-9a-f]{20}")
_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


def slug(text: str, length: int = 40) -> str:
    return _NOT_IN_SLUG.sub("-", text[:200]).strip("-")[:length].rstrip("-").lower()


def source_folder(url: str) -> str:
    scheme, host, port, rest = key_parts(url)
    name = _NOT_IN_HOST.sub("-", host)[-60:].strip(".-") or "_"
    if _WINDOWS_DEVICE.match(name):
        name = "_" + name
    return f"{PAGES}/{name}/{slug(rest) or 'index'}-{digest(scheme + host + port + rest)[:20]}"


def is_source_folder(path: str) -> bool:
    return bool(_SOURCE_FOLDER.fullmatch(path))


def version_number(name: str) -> int | None:
    return int(name) if _NUMBER.fullmatch(name) else None


def record_path(folder: str, version: int) -> str:
    return f"{folder}/{version}/{RECORD}"


def is_payload_name(name: str) -> bool:
    return name != RECORD and bool(_FILE_NAME.fullmatch(name))


def safe_suffix(suffix: str) -> str:
    return _NOT_IN_SLUG.sub("", suffix)[:10].lower() or "bin"


def file_hash(body: bytes) -> str:
    return sha256(body).hexdigest()


def media_path(body: bytes, suffix: str) -> str:
    name = file_hash(body)
    return f"{MEDIA}/{name[:2]}/{name}.{safe_suffix(suffix)}"


def media_hash(path: str) -> str | None:
    """The hash that an image's path promises, or None if it is not such a path."""
    match = _MEDIA_PATH.fullmatch(path)
    return match[2] if match else None


def note_path(name: str) -> str:
    return f"{NOTES}/{slug(name) or 'note'}-{digest(name)[:8]}"


def is_inside(path: str) -> bool:
    """Whether a path, which may come from an edited record, stays in the store."""
    return not re.search(r"[\\:\0]", path) and not {"", ".", ".."} & set(path.split("/"))
