"""Open a PDF in PDFium, or say why it cannot be opened."""

import ctypes
import logging
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import pypdfium2
from pypdfium2 import raw

from trapper.errors import RowFailure

# Both warn of every oddity in a file, and with no handler the warnings reach the terminal.
for _library in ("pypdfium2", "pdfminer"):
    logging.getLogger(_library).addHandler(logging.NullHandler())

# PDFium is not thread-safe, even across documents.
_LOCK = threading.RLock()
_OBJECT_START = re.compile(rb"\d\s\d{1,5}\sobj\b")
_LAST_OFFSET = re.compile(rb"startxref\s+\d+\s")


class Encrypted(Exception):
    """The file is whole, but it takes a password or a key to read."""


def damaged(why: str) -> RowFailure:
    return RowFailure("damaged_pdf", f"The PDF is damaged: {why}")


@contextmanager
def open_pdf(body: bytes) -> Iterator[pypdfium2.PdfDocument]:
    with _LOCK:
        try:
            document = pypdfium2.PdfDocument(body)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Encrypted from error
            raise damaged("it cannot be opened") from error
        with closing(document):
            yield document


def is_cut_off(body: bytes) -> bool:
    """PDFium would show what it can of such a file, and the loss would pass for an edit."""
    end = body.rfind(b"%%EOF")
    if last_offset := _LAST_OFFSET.match(body, max(body.rfind(b"startxref"), 0)):
        end = max(end, last_offset.end())
    return end < 0 or _OBJECT_START.search(body, end) is not None


def fetch_bytes(getter: Callable[..., int], *arguments: object) -> bytes:
    """Call a PDFium function that fills a buffer: once for the size, and once for the bytes."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, getter.argtypes[-2]), size)  # type: ignore[attr-defined]
    return buffer.raw


def fetch_text(getter: Callable[..., int], *arguments: object) -> str:
    return fetch_bytes(getter, *arguments).decode("utf-16-le", "replace").rstrip("\0")
