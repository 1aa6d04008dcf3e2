"""A folder of our pages that may hold the user's files too.

Each page ends with a seal: a hash of its own name and content. A file without a true seal was made,
renamed or edited by someone else, and is never replaced or removed. Images are named by their hash,
which serves the same end. No list of files is kept, so a run that is cut short leaves none wrong.
"""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from trapper.errors import UsageError
from trapper.tables.atomic import DRAFT, replacing

DIGEST_LENGTH = 32
SEAL = re.compile(rb"\n(?:<!--|/\*) trapper (\w+) (\w*):(\w{32}) (?:-->|\*/)\n\Z")
MAX_SEAL = 120  # bytes
SEALED_SUFFIXES = (".html", ".css", ".xml", ".svg")
IMAGE_NAME = re.compile(r"images/saved-(\w{32})\.(?!svg)\w+")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGEST_LENGTH]


def image_name(filename: str) -> str:
    """Where the site keeps an image that the store has named by its SHA-256."""
    content_hash, _, suffix = filename.rpartition("/")[2].partition(".")
    return f"images/saved-{content_hash[:DIGEST_LENGTH]}.{suffix}"


class PageFolder:
    """Names are relative, with `/`, and at most one of the given subfolders deep."""

    def __init__(self, path: Path, kind: str, subfolders: tuple[str, ...] = ()) -> None:
        self.path = path
        self.left_alone: list[str] = []  # the user's files that stand where ours would go
        self._kind = kind.encode()
        self._subfolders = subfolders
        self._wanted: set[str] = set()
        if path.exists() and not path.is_dir():
            raise UsageError(f"{path} is a file; the pages need a folder")
        self._found = {name for folder in ("", *subfolders) for name in self._list(folder)}
        if "index.html" in self._found and not self._is_ours("index.html"):
            raise UsageError(
                f"{path / 'index.html'} was not written by `trapper {kind}`, or has been edited; "
                "move it, or choose another folder"
            )
        for folder in ("", *subfolders):
            (path / folder).mkdir(parents=True, exist_ok=True)

    def write(self, name: str, text: str, inputs: str = "") -> None:
        """`inputs` is a digest of what the page was made from, for `made_from`."""
        body = text.encode()
        opening, closing = (b"/*", b"*/") if name.endswith(".css") else (b"<!--", b"-->")
        mark = f"{inputs}:{digest(name.encode() + body)}".encode()
        self._put(name, b"%s\n%s trapper %s %s %s\n" % (body, opening, self._kind, mark, closing))

    def write_image(self, name: str, content: bytes) -> None:
        self._put(name, content)

    def made_from(self, name: str, inputs: str) -> bool:
        seal = name in self._found and SEAL.search(self._read(name)[-MAX_SEAL:])
        return bool(seal and seal[2].decode() == inputs)

    def keep_if_made_from(self, name: str, inputs: str) -> bool:
        return self.made_from(name, inputs) and self._is_ours(name) and self.keep([name])

    def keep(self, names: list[str]) -> bool:
        """Keep these files of an earlier run, if they are all there."""
        if not self._found.issuperset(names):
            return False
        self._wanted.update(names)
        return True

    def remove_stale(self) -> None:
        for name in self._found - self._wanted:
            if self._is_ours(name):
                (self.path / name).unlink()
        for folder in self._subfolders:
            with suppress(OSError):  # unless it is empty
                (self.path / folder).rmdir()

    def _put(self, name: str, content: bytes) -> None:
        if name in self._wanted:
            return
        self._wanted.add(name)
        if name in self._found:
            present = self._read(name)
            if present == content:
                return
            # An empty file is what a power cut leaves, and there is nothing in it to lose.
            if not (self._is_ours(name) or (not present and self._is_plain_file(name))):
                self.left_alone.append(name)
                return
        # Not synced: there are tens of thousands, and the next run can make them again.
        with replacing(f"{self.path}/{name}", sync=False) as file:
            file.write(content)

    def _is_ours(self, name: str) -> bool:
        if DRAFT.fullmatch(name.rpartition("/")[2]):  # left by a run that was killed
            return True
        if image := IMAGE_NAME.fullmatch(name):
            return digest(self._read(name)) == image[1]
        content = self._read(name) if name.endswith(SEALED_SUFFIXES) else b""
        seal = SEAL.search(content, max(0, len(content) - MAX_SEAL))
        return bool(
            seal
            and seal[1] == self._kind
            and seal[3].decode() == digest(os.fsencode(name) + content[: seal.start()])
        )

    def _is_plain_file(self, name: str) -> bool:
        path = f"{self.path}/{name}"
        return os.path.isfile(path) and not os.path.islink(path)

    def _read(self, name: str) -> bytes:
        if not self._is_plain_file(name):
            return b""
        with open(f"{self.path}/{name}", "rb") as file:
            return file.read()

    def _list(self, folder: str) -> list[str]:
        try:
            names = os.listdir(self.path / folder)
        except FileNotFoundError:
            return []
        return [f"{folder}/{name}" for name in names] if folder else names
