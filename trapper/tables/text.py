"""A user's file as lines of text, as often as they are needed."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice, zip_longest
from typing import IO, TextIO

from w3lib.encoding import html_encoding

from trapper.errors import UsageError
from trapper.tables.rows import STANDARD_INPUT
from trapper.tables.scratch import scratch_file
from trapper.terminal import printable

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
MAX_LINE = 5_000_000
TOO_LONG = f"[not read: this line has more than {MAX_LINE} characters]"
BLOCK_BYTES = 8192
SAMPLE_BLOCKS = 100


class InputFile:
    """A file by its path. What can be read only once (`-`, a pipe, gzip) is copied to disk."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.name = STANDARD_INPUT if path == "-" else path
        self.suffix = os.path.splitext(path.lower().removesuffix(".gz"))[1]
        with self.explaining():
            if path == "-":
                self.keep_copy(sys.stdin.buffer)
            elif not os.path.isfile(path):
                with open(path, "rb") as pipe:
                    self.keep_copy(pipe)
            if self.start(2) == b"\x1f\x8b":
                self.unpack()

    def keep_copy(self, stream: IO[bytes]) -> None:
        from shutil import copyfileobj

        self.path = scratch_file(self)
        with open(self.path, "wb") as copy:
            copyfileobj(stream, copy)

    def unpack(self) -> None:
        import gzip
        import zlib

        try:
            with gzip.open(self.path) as packed:
                self.keep_copy(packed)  # type: ignore[arg-type]
        except EOFError, zlib.error:
            raise UsageError(f"{self.name}: the gzip file is damaged or cut off") from None

    def start(self, size: int) -> bytes:
        with open(self.path, "rb") as file:
            return file.read(size)

    @cached_property
    def encoding(self) -> str:
        with open(self.path, "rb") as file:
            blocks = iter(lambda: file.read(BLOCK_BYTES) + file.readline(4 * MAX_LINE), b"")
            sample = b"".join(islice((b for b in blocks if not b.isascii()), SAMPLE_BLOCKS))
        # Without "<", a cell that quotes a page's <meta charset> does not speak for the file.
        encoding = html_encoding(None, sample.replace(b"<", b" "))
        if not encoding.startswith("utf"):
            self.warn_of_guess(encoding)
        return encoding

    def warn_of_guess(self, encoding: str) -> None:
        """A code page is never certain: a UTF-8 file with one damaged byte passes for one."""
        from logging import getLogger

        getLogger(__name__).warning(
            "%s: this is not UTF-8, so the whole file is read as %s. If its letters come out "
            "wrong, mend that line or save the file as UTF-8",
            printable(self.first_place_not_in("utf-8")),
            encoding,
        )

    def first_place_not_in(self, encoding: str) -> str:
        reading = partial(open, self.path, encoding=encoding)
        with reading(errors="replace") as marked, reading(errors="ignore") as unmarked:
            lines = enumerate(zip_longest(marked, unmarked), 1)
            line = next((number for number, (one, other) in lines if one != other), 1)
        return f"{self.name}, line {line}"

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UsageError(f"{self.name}: cannot be read: {error.strerror or error}") from None
        except UnicodeError:
            cause = f"this is not {self.encoding} text, as the file's start is: save it as UTF-8"
            raise UsageError(f"{self.first_place_not_in(self.encoding)}: {cause}") from None

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        with self.explaining(), open(self.path, encoding=self.encoding, newline="") as text:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text

    def lines(self, limit: int = MAX_LINE) -> Iterator[str]:
        """Lines with their ends. TOO_LONG stands for one that is over the limit."""
        with self.open() as text:
            read_line = partial(text.readline, limit + 2)
            for line in iter(read_line, ""):
                if len(line) > limit and len(line.rstrip("\r\n")) > limit:
                    while line and not line.endswith(("\n", "\r")):
                        line = read_line()
                    line = TOO_LONG + "\n"
                yield line
